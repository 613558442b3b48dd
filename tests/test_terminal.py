"""The command as a process: closed streams, signals, and a narrow terminal."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import taylorcert as tc
from taylorcert.cli.main import COMMANDS
from taylorcert.theorems.catalogue import THEOREMS

pty = pytest.importorskip("pty")
TAYLORCERT = [sys.executable, "-m", "taylorcert"]
ROOT = Path(__file__).parents[1]
CHECKER = [sys.executable, "-I", ROOT / "src/taylorcert/checker.py"]
TABLE = ROOT / "proofs/minima.json"


def on_terminal(*arguments, interrupt_at=None, program=TAYLORCERT):
    """The status and all that a terminal of 50 columns was sent."""
    screen, device = pty.openpty()
    process = subprocess.Popen(
        [*program, *map(str, arguments)],
        stdout=device,
        stderr=device,
        env={**os.environ, "COLUMNS": "50", "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(device)
    shown = b""
    with suppress(OSError), open(screen, "rb", buffering=0) as file:
        while chunk := file.read(4096):
            shown += chunk
            if interrupt_at and interrupt_at in shown:
                process.send_signal(signal.SIGINT)
                interrupt_at = None
    return process.wait(), re.sub(r"\x1b\[[\d;?]*\w", "", shown.decode())


@pytest.mark.parametrize(
    "arguments", [["verify", "gradient", "--explain"], ["table", "--digits", 30]]
)
def test_output_fits_a_narrow_terminal(arguments):
    status, shown = on_terminal(*arguments)
    assert status == 0
    assert 30 < max(map(len, shown.splitlines())) <= 50


def test_ctrl_c_during_a_progress_bar_keeps_the_old_file(tmp_path):
    (old := tmp_path / "table.json").write_text("old")
    status, shown = on_terminal(
        "table", "--orders", "2..200000", "-o", old, interrupt_at=b"Certifying"
    )
    assert (status, shown.split()[-1]) == (130, "interrupted")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_ctrl_c_stops_a_sweep_on_threads():
    arguments = "audit", "exp", "numpy:exp", "--dtype", "float32"
    status, shown = on_terminal(*arguments, interrupt_at=b"Sweeping")
    assert (status, shown.split()[-1]) == (130, "interrupted")


def test_the_checker_shows_progress(tmp_path):
    status, shown = on_terminal(TABLE, program=CHECKER)
    assert status == 0
    assert "\rChecking: 31 of 32 rows\r" in shown
    (path := tmp_path / "long.json").write_text(tc.table("19000..20000").render("json"))
    assert on_terminal("check", path, interrupt_at=b"Checking")[0] == 130


def broken(command, how, *numbers):
    """The status and standard error of a command that cannot use the streams of these numbers."""
    if how == "full" and not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")

    def damage():
        for number in numbers:
            if how == "closed":
                os.close(number)
            else:  # The reading end of the pipe is not inherited.
                os.dup2(
                    os.pipe()[1] if how == "pipe" else os.open("/dev/full", os.O_WRONLY), number
                )

    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=damage)
    return done.returncode, done.stderr


PROGRAMS = {
    line.split()[0]: [*TAYLORCERT, *line.split()]
    for line in [
        "--help",
        "verify derivative",
        "prove x^2>=0",
        "table",
        f"check {os.path.relpath(TABLE)}",
        "cite",
        "order --tolerance 0.01 --classes 10",
        "audit exp numpy:exp --dtype float16 --on 0 1",
        "fit --on 0 1 --degree 1",
        "code --order 2",
    ]
} | {"checker": [*CHECKER, TABLE], "proof": [sys.executable, ROOT / "proofs/derivative.py"]}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_closed_stream_is_no_refutation(name):
    assert broken(PROGRAMS[name], "closed", 0, 2) == (0, "")
    assert broken(PROGRAMS[name], "closed", 1) == (2, "error: standard output is closed\n")


@pytest.mark.parametrize("name", ["table", "cite", "--help", "checker", "proof"])
def test_a_closed_pipe_ends_quietly_and_a_full_disk_is_named(name):
    assert broken(PROGRAMS[name], "pipe", 1) == (141, "")
    status, message = broken(PROGRAMS[name], "full", 1)
    assert (status, message.count("\n")) == (2, 1)
    assert "No space left" in message


@pytest.mark.parametrize("program", [[*TAYLORCERT, "check"], CHECKER], ids=["command", "alone"])
@pytest.mark.parametrize("how", ["closed", "pipe", "full"])
def test_bad_input_is_status_2_even_if_that_cannot_be_said(program, how):
    assert broken([*program, "absent.json"], how, 2)[0] == 2
    assert broken([*program, "-"], how, 0)[0] == 2


def test_writing_a_file_needs_no_stream(tmp_path):
    path = tmp_path / "table.json"
    assert broken([*TAYLORCERT, "table", "-o", path], "closed", 0, 1, 2)[0] == 0
    assert path.read_text() == tc.table().render("json")


def test_a_function_is_not_blamed_for_a_print_that_nobody_reads(tmp_path):
    (path := tmp_path / "noisy.py").write_text(
        "import numpy\nexp = lambda x: print(1) or numpy.exp(x)"
    )
    options = "--dtype", "float16", "--on", "0", "1"
    assert broken([*TAYLORCERT, "audit", "exp", f"{path}:exp", *options], "pipe", 2)[0] == 0


def test_sigterm_during_an_audit_of_c_leaves_no_folder(tmp_path):
    (source := tmp_path / "hang.c").write_text("float hang(volatile float x) { while (x == x); }")
    (scratch := tmp_path / "scratch").mkdir()
    command = [*TAYLORCERT, "audit", "exp", f"{source}:hang", "--dtype", "float32"]
    env = {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(command, env=env, start_new_session=True) as process:
        while process.poll() is None and not any(scratch.glob("*/callers*.so")):
            time.sleep(0.05)
        time.sleep(0.5)
        os.killpg(process.pid, signal.SIGTERM)
    assert (process.returncode, list(scratch.glob("taylorcert-*"))) == (-signal.SIGTERM, [])


def test_an_ascii_locale_gets_the_same_bytes():
    command = [*TAYLORCERT, "verify", "derivative"]
    output = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert "f_n′(x)".encode() in output


@pytest.mark.parametrize("command", [*COMMANDS, "audit poly", "audit exp", "audit softmax"])
def test_help_and_an_unknown_option(cli, refusal, command):
    assert cli(*command.split(), "-h").out.startswith(f"Usage: taylorcert {command}")
    assert "--bogus" in refusal(*command.split(), "--bogus")


def test_the_help_lists_every_theorem(cli):
    assert set(THEOREMS) <= set(cli("verify", "--help").out.split())

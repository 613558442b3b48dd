"""The command as a process: pipes, Ctrl-C, and a narrow terminal."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from taylorcert.cli.main import COMMANDS
from taylorcert.theorems.catalogue import THEOREMS

pty = pytest.importorskip("pty")
TAYLORCERT = [sys.executable, "-m", "taylorcert"]


def on_terminal(*arguments, interrupt_at=None):
    """The status and all that a terminal of 50 columns was sent."""
    screen, device = pty.openpty()
    process = subprocess.Popen(
        [*TAYLORCERT, *map(str, arguments)],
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


@pytest.mark.parametrize("command", ["table", "cite", "--help"])
def test_a_closed_pipe_ends_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*TAYLORCERT, command], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_named():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*TAYLORCERT, "table"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"error: No space left on device\n")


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

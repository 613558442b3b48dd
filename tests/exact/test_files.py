import errno
import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from taylorcert import InputError
from taylorcert.files import check_writable, replace_file


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "table.txt"
    path.write_bytes(b"old")
    return path


def test_replacing_keeps_the_mode_and_follows_links(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    replace_file(link, b"new")
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o640)
    assert link.is_symlink()
    assert set(old.parent.iterdir()) == {old, link}


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), InputError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_failure_leaves_the_old_file_and_nothing_else(old, monkeypatch, failure, raised):
    def fail(descriptor):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        replace_file(old, b"new")
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def signalled_while_writing(path, number, handler):
    code = f"""
import os, pathlib, signal
from taylorcert.files import replace_file
signal.signal({number:d}, {handler})
os.fsync = lambda descriptor: os.kill(os.getpid(), {number:d})
replace_file(pathlib.Path({str(path)!r}), b"new")
"""
    status = subprocess.run([sys.executable, "-c", code]).returncode
    return status, [each.read_bytes() for each in path.parent.iterdir()]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_draft_and_does_what_it_would_have_done(old, number):
    assert signalled_while_writing(old, number, "signal.SIG_DFL") == (-number, [b"old"])
    assert signalled_while_writing(old, number, "lambda *_: exit(7)") == (7, [b"old"])
    assert signalled_while_writing(old, number, "signal.SIG_IGN") == (0, [b"new"])  # nohup


def test_a_write_leaves_no_handler_and_works_in_a_thread(old):
    before = signal.getsignal(signal.SIGTERM)
    replace_file(old, b"new")
    assert signal.getsignal(signal.SIGTERM) == before
    with ThreadPoolExecutor(1) as pool:
        pool.submit(replace_file, old, b"newer").result()
    assert old.read_bytes() == b"newer"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        replace_file(pipe, b"new")
        assert reader.read() == b"new"
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (".", "folder"),
        ("no/table", "does not exist"),
        ("table.txt/x", "directory"),
        ("x" * 999, ""),
    ],
    ids=["folder", "no folder", "under a file", "long name"],
)
def test_paths_that_cannot_be_written(old, name, cause):
    with pytest.raises(InputError, match=f"cannot write .*{cause}"):
        check_writable(old.parent / name)


def test_a_read_only_file_is_kept(old, monkeypatch):
    # Not chmod, which does not bind the root user.
    monkeypatch.setattr(os, "access", lambda path, mode: path != old)
    with pytest.raises(InputError, match="read-only"):
        replace_file(old, b"new")
    assert old.read_bytes() == b"old"

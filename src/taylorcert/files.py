"""Writing a file so that a failure never leaves half of it."""

import errno
import os
import shutil
import signal
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from taylorcert.errors import InputError

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def replace_file(path: Path, content: bytes) -> None:
    """Write `content` to `path`, replacing an older file only once the new one is whole."""
    check_writable(path)
    with _refusing(path):
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # A pipe or a device must not be renamed over.
        else:
            _write_then_rename(Path(os.path.realpath(path)), content)


def check_writable(path: Path) -> None:
    """Refuse a path that `replace_file` cannot write, so that a long run can fail at its start."""
    with _refusing(path):
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            mode = None
        if mode is not None and stat.S_ISDIR(mode):
            raise OSError(errno.EISDIR, "it is a folder")
        # A rename would succeed on a read-only file, and undo its owner's protection.
        if mode is not None and not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
        if mode is None or stat.S_ISREG(mode):
            folder = Path(os.path.realpath(path)).parent
            if not folder.is_dir():
                raise OSError(errno.ENOENT, "its folder does not exist")
            if not os.access(folder, os.W_OK):
                raise OSError(errno.EACCES, "its folder is read-only")


@contextmanager
def cleaning_up(remove: Callable[[], object]) -> Iterator[None]:
    """Call `remove` when the block ends, also if SIGTERM or SIGHUP ends the whole process.

    Those skip every `finally`. A signal that the program ignores or handles is left to it, and
    Python lets only the main thread set a handler.
    """
    owner = os.getpid()

    def end(number: int, frame: object) -> None:
        try:
            if os.getpid() == owner:  # A forked child inherits the handler, but not the files.
                remove()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    is_main = threading.current_thread() is threading.main_thread()
    caught = [n for n in _ENDING_SIGNALS if is_main and signal.getsignal(n) == signal.SIG_DFL]
    try:
        for number in caught:
            signal.signal(number, end)
        yield
    finally:
        try:
            remove()
        finally:
            for number in caught:
                signal.signal(number, signal.SIG_DFL)


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has left: that is not bad input.
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _write_then_rename(path: Path, content: bytes) -> None:
    draft = path.with_name(f".taylorcert-{os.urandom(6).hex()}.tmp")
    with cleaning_up(lambda: draft.unlink(missing_ok=True)):
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)

"""The standard streams of a program whose exit status is a verdict.

Python exits with 1 when a stream is closed or a write fails, and 1 means "refuted" here.
"""

import errno
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn, TextIO

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def exit_with(program: Callable[[], int]) -> NoReturn:
    """Run a program, and exit with the status that it returns unless its output was lost."""
    _fill_closed_streams()
    # A Windows pipe defaults to a code page that lacks our mathematical signs.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
    if not sys.stderr.isatty():
        sys.stderr = forgiving_stderr()
    try:
        try:
            status = program()
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        _say("interrupted")
        status = INTERRUPTED
    except OSError as error:
        # Python flushes again at exit, and would print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        cause = "standard output is closed" if error.errno == errno.EBADF else error.strerror
        status = PIPE_CLOSED if isinstance(error, BrokenPipeError) else refuse(cause or str(error))
    sys.exit(status)


def refuse(message: str) -> int:
    """Print the message on one line, and return the status for bad input."""
    _say(f"error: {' '.join(message.split())}")
    return BAD_INPUT


def forgiving_stderr() -> TextIO:
    """A standard error that drops what it cannot write: a lost remark must change no verdict."""
    raw = _Forgiving(2, "w", closefd=False)
    return io.TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True)


class _Forgiving(io.FileIO):
    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


def _say(line: str) -> None:
    with suppress(OSError):  # A terminal can go away.
        print(line, file=sys.stderr)


def _fill_closed_streams() -> None:
    """Or the next file to be opened would take a closed stream's number, and get its output.

    Input and output are opened the wrong way round, so that using them is still an error.
    """
    for name, mode, flags in (
        ("stdin", "r", os.O_WRONLY),
        ("stdout", "w", os.O_RDONLY),
        ("stderr", "w", os.O_WRONLY),
    ):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, flags)  # The lowest free number: the closed one.
            os.set_inheritable(descriptor, True)
            setattr(sys, name, open(descriptor, mode, closefd=False))  # noqa: SIM115

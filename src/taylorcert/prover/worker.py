"""The prover in a process of its own, since nothing else can stop FLINT or SymPy in mid-step.

A worker ends itself at the deadline. One that finishes in time is kept for the next claim.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress

from taylorcert.errors import InputError
from taylorcert.prover.outcome import Outcome

_idle: list["subprocess.Popen[bytes]"] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # Those belong to the parent.


class Stopped(Exception):
    """The worker ended before it had finished."""


def outcomes(claim: str, conditions: str | None, seconds: float) -> Iterator[Outcome]:
    """What `attempts` yields within so many seconds. If there was more to come, raises Stopped."""
    worker = _take()
    assert worker.stdin and worker.stdout
    try:
        pickle.dump((claim, conditions, seconds), worker.stdin)
        worker.stdin.flush()
        while isinstance(message := pickle.load(worker.stdout), Outcome):
            yield message
    except BaseException as error:
        _end(worker)
        if isinstance(error, EOFError | pickle.UnpicklingError | BrokenPipeError):
            raise Stopped from None
        raise
    _idle.append(worker)
    if message is not None:
        raise message


def _take() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        while (worker := _idle.pop()).poll() is not None:
            _end(worker)
        return worker
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        start_new_session=True,  # Ctrl-C is for the caller, who then ends the worker.
    )


def _end(worker: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), worker:
        worker.kill()


@atexit.register
def _end_idle() -> None:
    while _idle:
        _end(_idle.pop())


def _serve() -> None:
    from taylorcert.prover.attempts import attempts

    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stdout.fileno())  # A library's stray output must not reach the caller.

    def reply(message: Outcome | Exception | None) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    while True:
        claim, conditions, seconds = pickle.load(sys.stdin.buffer)
        # This watchdog is a thread in C, which needs no interpreter lock to end the process.
        faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)
        failure: Exception | None = None
        try:
            for outcome in attempts(claim, conditions, seconds):
                reply(outcome)
        except InputError as error:
            failure = InputError(str(error))
        except Exception:
            failure = RuntimeError(f"the prover failed:\n{traceback.format_exc()}")
        faulthandler.cancel_dump_traceback_later()
        reply(failure)


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):  # The caller has gone.
        _serve()

"""The prover in a process of its own, since nothing else can stop FLINT or SymPy in mid-step.

A worker ends itself at the deadline. One that finishes in time is kept for the next claim.
"""

import atexit
import faulthandler
import math
import os
import pickle
import subprocess
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from taylorcert.claims import Verdict
from taylorcert.errors import InputError
from taylorcert.prover.outcome import Outcome

_idle: list["subprocess.Popen[bytes]"] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # Those belong to the parent.


class Job(NamedTuple):
    claim: str
    conditions: str
    seconds: float | None  # With None there is no limit, and no need for a worker.
    explain: bool


class Stopped(Exception):
    """The worker ended before it had finished."""


def _replies(job: Job) -> Iterator[str | Outcome]:
    """The claim as it was read, then what `attempts` yields. If time runs out, raises Stopped."""
    if job.seconds is None:
        yield from _work(job)
        return
    worker = _take()
    assert worker.stdin and worker.stdout
    try:
        pickle.dump(tuple(job), worker.stdin)
        worker.stdin.flush()
        while isinstance(message := pickle.load(worker.stdout), str | Outcome):
            yield message
    except BaseException as error:
        _end(worker)
        if isinstance(error, EOFError | pickle.UnpicklingError | BrokenPipeError):
            raise Stopped from None
        raise
    _idle.append(worker)
    if message is not None:
        raise message


def settle(job: Job) -> tuple[str, Outcome]:
    """The claim as it was read, and the best outcome that there was time for."""
    start = time.monotonic()
    statement, last = "", Outcome(Verdict.UNDECIDED)
    try:
        for reply in _replies(job):
            statement, last = (reply, last) if isinstance(reply, str) else (statement, reply)
    except Stopped:
        if last.verdict is Verdict.UNDECIDED:
            is_late = time.monotonic() - start >= (job.seconds or 0)
            why = (
                f"the timeout of {job.seconds:g} s ran out"
                if is_late
                else "the prover's process died"
            )
            last = Outcome(Verdict.UNDECIDED, "; ".join(filter(None, [why, last.detail])))
    return statement or str(next(_work(job))), last


def _work(job: Job) -> Iterator[str | Outcome]:
    # A caller that has a worker needs none of the mathematics.
    from taylorcert.parsing.problem import read_problem
    from taylorcert.prover.attempts import attempts

    problem = read_problem(job.claim, job.conditions)
    yield str(problem)
    yield from attempts(problem, job.seconds or math.inf, job.explain)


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
    import_module("taylorcert.prover.attempts")  # Before any clock starts.
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stdout.fileno())  # A library's stray output must not reach the caller.

    def send(message: str | Outcome | Exception | None) -> None:
        pipe.write(pickle.dumps(message))
        pipe.flush()

    while True:
        job = Job(*pickle.load(sys.stdin.buffer))
        assert job.seconds
        # This watchdog is a thread in C, which needs no interpreter lock to end the process.
        faulthandler.dump_traceback_later(max(job.seconds, 1e-5), file=nowhere, exit=True)
        failure: Exception | None = None
        try:
            for message in _work(job):
                send(message)
        except InputError as error:
            failure = InputError(str(error))
        except Exception:
            failure = RuntimeError(f"the prover failed:\n{traceback.format_exc()}")
        faulthandler.cancel_dump_traceback_later()
        send(failure)


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):  # The caller has gone.
        _serve()

"""A process that calls the user's function, so that the audit outlives whatever that does.

It also keeps the audit's arithmetic from the function's side effects: loading a library built with
-ffast-math makes a whole process flush subnormals. Arrays cross in shared memory.
"""

import ctypes
import faulthandler
import math
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from taylorcert.audit.subjects.callee import Callee, Failure, Manner
from taylorcert.audit.subjects.loading import describe
from taylorcert.errors import InputError
from taylorcert.streams import forgiving_stderr

_BUFFER = 2**23  # Bytes: half for an input and half for a second array.
_LOADING_SECONDS = 60  # Importing a framework can take far longer than a call.
_FIRST_CALL_SECONDS = 10  # At least: finding the kind of array may import torch and JAX.
_ORPHAN_SECONDS = 3600
_STARTING = threading.Lock()  # Or a worker could inherit another's pipe, and hide its death.

Layout = list[tuple[tuple[int, ...], np.dtype]]


class Death(Failure):
    """The function crashed, hung or ended its process."""


class Recipe(NamedTuple):
    """What a worker does first: load the function, then find out on `probe` how to call it."""

    load: Callable[[], Any]
    prepare: Callable[[Any], Callee]
    probe: np.ndarray


class Worker:
    """`method` is multiprocessing's "fork" or "spawn". `ready` must come before `ask`."""

    def __init__(self, recipe: Recipe, method: str) -> None:
        context: Any = multiprocessing.get_context(method)
        shared = context.RawArray("B", _BUFFER)
        self._memory = np.frombuffer(shared, np.uint8)
        self._probe = recipe.probe
        with _STARTING, _permitting(method), ThreadPoolExecutor(1) as pool:
            self._pipe, theirs = context.Pipe()
            arguments = recipe, theirs, self._pipe, shared
            self._process = context.Process(target=_serve, args=arguments)
            # From a new thread: a forked child would wait for ever on this thread's OpenMP team.
            pool.submit(self._process.start).result()
            theirs.close()

    def ready(self, seconds: float, loading: float = _LOADING_SECONDS) -> None:
        try:
            self._reply(max(seconds, loading), self._probe)
        except Death as death:
            raise InputError(f"cannot load the function: its code {death}") from None
        first_call = max(seconds, min(loading, _FIRST_CALL_SECONDS))
        self.manner: Manner = self._reply(first_call, self._probe)

    def ask(self, request: str, arrays: Sequence[np.ndarray], seconds: float) -> list[np.ndarray]:
        """What the Callee's method of that name gives."""
        with suppress(OSError):  # If the process has ended, the reply says how.
            self._pipe.send((request, _write(arrays, self._memory), seconds))
        return [each.copy() for each in _views(self._reply(seconds, arrays[0]), self._memory)]

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.join()
        self._pipe.close()

    def _reply(self, seconds: float, x: np.ndarray) -> Any:
        kind, value = "silence", ""
        if self._pipe in (ended := wait([self._pipe, self._process.sentinel], seconds)):
            with suppress(EOFError, OSError):
                kind, value = self._pipe.recv()
        if kind == "answer":
            return value
        if kind == "refusal":
            raise InputError(value)
        if kind == "failure":
            raise Failure(value, x)
        self._process.join(1 if ended else 0)
        status = self._process.exitcode
        self.kill()
        raise Death(_fate(status, seconds), x)


def _fate(status: int | None, seconds: float) -> str:
    if status is None:
        return f"hangs: no answer in {seconds:g} s (if it is only slow, raise the timeout)"
    if status < 0:
        return f"crashes: {signal.strsignal(-status)} (signal {-status})"
    return f"ends the process, with exit status {status}"


@contextmanager
def _permitting(method: str) -> Iterator[None]:
    caller, main = multiprocessing.current_process(), sys.modules["__main__"]
    is_daemon, caller.daemon = caller.daemon, False  # A pool's process may not have children.
    if method == "spawn":  # Or the user's whole script would run again.
        sys.modules["__main__"] = ModuleType("__main__")
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*fork")  # `isolation` sees to those dangers.
            yield
    finally:
        caller.daemon, sys.modules["__main__"] = is_daemon, main


def _write(arrays: Sequence[np.ndarray], memory: np.ndarray) -> Layout:
    layout = [(each.shape, each.dtype) for each in arrays]
    for view, each in zip(_views(layout, memory), arrays, strict=True):
        view[...] = each
    return layout


def _views(layout: Layout, memory: np.ndarray) -> list[np.ndarray]:
    halves = memory.reshape(2, -1)
    return [
        half[: math.prod(shape) * dtype.itemsize].view(dtype).reshape(shape)
        for half, (shape, dtype) in zip(halves, layout, strict=False)
    ]


def _serve(recipe: Recipe, pipe: Connection, parents_end: Connection, shared: Any) -> None:
    parents_end.close()  # So that the pipe ends with the parent.
    _detach()
    memory, pid = np.frombuffer(shared, np.uint8), os.getpid()
    flush = ctypes.CDLL(None if os.name == "posix" else "ucrtbase").fflush

    def reply(kind: str, value: Any) -> None:
        with suppress(AttributeError, OSError, ValueError):  # The function may have closed it.
            sys.stdout.flush()
        flush(None)
        _end_after(0)
        pipe.send((kind, value))

    def alone(function: Callable[..., Any], *arguments: Any) -> Any:
        """If the user's code forks and both halves come back, only ours may answer."""
        try:
            return function(*arguments)
        finally:
            if os.getpid() != pid:
                os._exit(0)

    try:
        _end_after(_ORPHAN_SECONDS)
        function = alone(recipe.load)
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(1)  # The cores go to the workers.
        reply("answer", None)
        _end_after(_ORPHAN_SECONDS)
        callee = alone(recipe.prepare, function)
    except Exception as error:
        reply("refusal", str(error) if isinstance(error, InputError) else describe(error))
        return
    reply("answer", callee.manner)
    with suppress(EOFError, OSError):
        while True:
            request, layout, seconds = pipe.recv()
            _end_after(2 * seconds + 10)
            try:
                results = alone(getattr(callee, request), *_views(layout, memory))
                reply("answer", _write(results, memory))
            except Failure as failure:
                reply("failure", str(failure))


def _detach() -> None:
    """Prints go to standard error, and a crash or Ctrl-C ends the process without a fuss."""
    os.dup2(2, 1)
    sys.stdout = sys.stderr = forgiving_stderr()
    faulthandler.disable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # A handler in Python cannot stop a hang in C.
    if sys.platform != "win32":
        import resource

        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _end_after(seconds: float) -> None:
    """So that a hung worker does not spin for ever if its parent is killed. 0 cancels."""
    if sys.platform != "win32":
        signal.alarm(math.ceil(seconds))

"""Choosing the kind of process in which a Python function runs.

A fork is quick and takes any function along. But it copies no threads, and JAX, CUDA and thread
pools do not work without theirs. So a function that fails in a fork of a process with such things
gets a second trial in a new interpreter, before it is blamed.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from importlib.machinery import PathFinder
from types import FrameType
from typing import Any

import numpy as np

from taylorcert.audit.subjects.callee import Callee, Failure
from taylorcert.audit.subjects.worker import Recipe, Worker
from taylorcert.errors import InputError

CAN_FORK = sys.platform == "linux"  # macOS's system libraries do not survive a fork.
_TRIAL_SECONDS = 5
_TRIPPED = 117  # The exit status of a fork that met a library which cannot work there.
_NOT_SENT = "the function cannot be sent to another process"


class Unprotected:
    """Stands in for a Worker, for a function that neither kind of process can take."""

    def __init__(self, recipe: Recipe) -> None:
        self._callee = recipe.prepare(recipe.load())

    def ready(self, seconds: float) -> None:
        self.manner = self._callee.manner

    def ask(self, request: str, arrays: Sequence[np.ndarray], seconds: float) -> list[np.ndarray]:
        return [each.copy() for each in getattr(self._callee, request)(*arrays)]

    def kill(self) -> None:
        """There is no process."""

    close = kill


Start = Callable[[], Worker | Unprotected]


def isolated(recipe: Recipe, seconds: float) -> tuple[Start, Worker | None]:
    """How to start workers, and a ready one if choosing left one over."""
    fork = partial(Worker, recipe, "fork")
    if CAN_FORK and not _has_threads():
        return fork, None
    needs_interpreter = not CAN_FORK
    if CAN_FORK:
        wired = recipe._replace(prepare=partial(_wired, recipe.prepare, _unforkable()))
        try:
            return fork, _tried(Worker(wired, "fork"), recipe, min(seconds, _TRIAL_SECONDS))
        except Failure as failure:
            needs_interpreter = str(failure).endswith(f"status {_TRIPPED}")
        except InputError:
            pass  # If it is no effect of the fork, it will be raised again.
    try:
        sent = recipe._replace(load=partial(_unpickled, _pickled(recipe.load)))
        spawn = partial(Worker, sent, "spawn")
        return spawn, _tried(spawn(), None, seconds)
    except InputError as error:
        if str(error) != _NOT_SENT:
            raise
    return partial(Unprotected, recipe) if needs_interpreter else fork, None


def _tried(worker: Worker, recipe: Recipe | None, seconds: float) -> Worker:
    """The worker, once it is ready and, given the recipe, has answered on the probe."""
    with ExitStack() as on_failure:
        on_failure.callback(worker.close)
        if recipe:
            worker.ready(seconds, loading=seconds)
            worker.ask("call", [recipe.probe], seconds)
        else:
            worker.ready(seconds)
        on_failure.pop_all()
    return worker


def _has_threads() -> bool:
    return threading.active_count() > 1 or not {"jax", "torch", "numba"}.isdisjoint(sys.modules)


def _unforkable() -> set[str]:
    """The loaded libraries that fail in a fork: torch does once it has seen a GPU."""
    torch = sys.modules.get("torch")
    return {"jax", "torch" if torch and torch.cuda.device_count() else "jax"} & sys.modules.keys()


def _wired(prepare: Callable[[Any], Callee], libraries: set[str], function: Any) -> Callee:
    """`prepare`, but the process ends at the first step into one of the libraries."""

    def trip(frame: FrameType, event: str, argument: object) -> None:
        library = str(frame.f_globals.get("__name__")).partition(".")[0]
        if library in libraries and not frame.f_code.co_name.endswith("check__"):  # isinstance
            os._exit(_TRIPPED)

    sys.settrace(trip if libraries else None)
    callee = prepare(function)
    sys.settrace(None)
    if callee.manner.framework in libraries:
        os._exit(_TRIPPED)
    return callee


def _pickled(load: Callable[[], Any]) -> bytes:
    """Code that a new interpreter could not import, such as a test module's, goes by value."""
    import cloudpickle  # type: ignore[import-untyped]

    modules = {
        name: module
        for name, module in sys.modules.copy().items()
        if getattr(module, "__dict__", {}).get("__file__") and module.__name__ == name
    }
    packages = {name.partition(".")[0] for name in modules} - {"taylorcert"}
    hidden = {package for package in packages if PathFinder.find_spec(package) is None}
    with ExitStack() as registered:
        for name in modules.keys() - cloudpickle.list_registry_pickle_by_value():
            if name.partition(".")[0] in hidden:
                cloudpickle.register_pickle_by_value(modules[name])
                registered.callback(cloudpickle.unregister_pickle_by_value, modules[name])
        try:
            return cloudpickle.dumps(load)
        except Exception as error:  # An object's own __reduce__ can raise anything.
            raise InputError(_NOT_SENT) from error


def _unpickled(load: bytes) -> Any:
    try:
        loader = pickle.loads(load)
    except Exception as error:
        raise InputError(_NOT_SENT) from error
    return loader()

"""Whether there is a compiler to use, and taking turns with it safely around a fork."""

import os
import threading
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from types import ModuleType

LOCK = threading.RLock()
"""Held while the compiler is imported or used. A child must not inherit it half way through."""

_loaded: list[ModuleType] = []
_across_fork = ExitStack()


@cache
def compiler() -> ModuleType | None:
    """The module `compiler`, or None if it is switched off, missing or broken."""
    if os.environ.get("TAYLORCERT_PORTABLE", "").lower() not in ("", "0", "false", "no"):
        return None
    with LOCK:
        try:
            module = import_module("taylorcert.kernels.fused.compiler")
            module.compiled_entry()
        except Exception:  # However it fails, the portable kernels give the same results.
            return None
        _loaded.append(module)
    return module


def _before_fork() -> None:
    LOCK.acquire()
    if _loaded:
        _across_fork.enter_context(_loaded[0].llvm_lock())


def _after_fork() -> None:
    _across_fork.close()
    LOCK.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )

"""Proofs, certified constants and safe float code for Taylor softmax."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from taylorcert import cores as _cores  # noqa: F401 - it notes this process, before any fork.
from taylorcert.errors import InputError
from taylorcert.version import __version__

if TYPE_CHECKING:
    from taylorcert.functions import (
        log_softmax,
        log_taylor_softmax,
        softmax,
        taylor_exp,
        taylor_softmax,
    )
    from taylorcert.minima.minimum import minimum
    from taylorcert.tables.rows import table
    from taylorcert.theorems.polynomial import taylor_polynomial
    from taylorcert.theorems.verification import verify

# Loaded on first use, so that training code never imports SymPy and a table never imports NumPy.
_HOME = {
    "log_softmax": "functions",
    "log_taylor_softmax": "functions",
    "softmax": "functions",
    "taylor_exp": "functions",
    "taylor_softmax": "functions",
    "fit": "fitting.fit",
    "order_for": "choosing.order",
    "prove": "prover.prove",
    "minimum": "minima.minimum",
    "table": "tables.rows",
    "taylor_polynomial": "theorems.polynomial",
    "verify": "theorems.verification",
}

__all__ = [
    "InputError",
    "__version__",
    "log_softmax",
    "log_taylor_softmax",
    "minimum",
    "softmax",
    "table",
    "taylor_exp",
    "taylor_polynomial",
    "taylor_softmax",
    "verify",
]


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'taylorcert' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"taylorcert.{_HOME[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__

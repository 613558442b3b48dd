"""Proofs, certified constants and safe float code for Taylor softmax."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from taylorcert import cores as _cores  # noqa: F401 - it notes this process, before any fork.
from taylorcert.errors import InputError
from taylorcert.version import __version__

if TYPE_CHECKING:
    from taylorcert.choosing.order import order_for
    from taylorcert.claims import Claim, Report, Verdict
    from taylorcert.fitting.fit import fit
    from taylorcert.fitting.report import FitReport
    from taylorcert.functions import (
        log_softmax,
        log_taylor_softmax,
        softmax,
        taylor_exp,
        taylor_softmax,
    )
    from taylorcert.minima.minimum import Minimum, minimum
    from taylorcert.prover.prove import prove
    from taylorcert.prover.report import ProofReport
    from taylorcert.tables.rows import Table, table
    from taylorcert.theorems.polynomial import taylor_polynomial
    from taylorcert.theorems.verification import Verification, verify

# Loaded on first use, so that training code never imports SymPy and a table never imports NumPy.
_HOME = {
    "taylor_softmax": "functions",
    "log_taylor_softmax": "functions",
    "taylor_exp": "functions",
    "softmax": "functions",
    "log_softmax": "functions",
    "order_for": "choosing.order",
    "verify": "theorems.verification",
    "prove": "prover.prove",
    "taylor_polynomial": "theorems.polynomial",
    "minimum": "minima.minimum",
    "table": "tables.rows",
    "fit": "fitting.fit",
    "Report": "claims",
    "Claim": "claims",
    "Verdict": "claims",
    "Verification": "theorems.verification",
    "ProofReport": "prover.report",
    "Minimum": "minima.minimum",
    "Table": "tables.rows",
    "FitReport": "fitting.report",
}

__all__ = [
    "Claim",
    "FitReport",
    "InputError",
    "Minimum",
    "ProofReport",
    "Report",
    "Table",
    "Verdict",
    "Verification",
    "__version__",
    "fit",
    "log_softmax",
    "log_taylor_softmax",
    "minimum",
    "order_for",
    "prove",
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

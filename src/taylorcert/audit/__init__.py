"""The checks of `verify`, run on your own polynomial, exp routine or softmax."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from taylorcert.audit.exp_code.report import ExpReport, exp
    from taylorcert.audit.poly.bound import Bound
    from taylorcert.audit.poly.checks import polynomial
    from taylorcert.audit.poly.report import PolynomialReport
    from taylorcert.audit.softmax_code.report import SoftmaxReport, softmax

# Loaded on first use, so that bounding a polynomial never imports NumPy.
_HOME = {
    "Bound": "poly.bound",
    "ExpReport": "exp_code.report",
    "PolynomialReport": "poly.report",
    "SoftmaxReport": "softmax_code.report",
    "exp": "exp_code.report",
    "polynomial": "poly.checks",
    "softmax": "softmax_code.report",
}

__all__ = [
    "Bound",
    "ExpReport",
    "PolynomialReport",
    "SoftmaxReport",
    "exp",
    "polynomial",
    "softmax",
]


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME[name]}"), name)


def __dir__() -> list[str]:
    return __all__

"""The checks of `verify`, run on your own polynomial, exp routine or softmax."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from taylorcert.audit.exp_code.report import exp
    from taylorcert.audit.poly.report import polynomial
    from taylorcert.audit.softmax_code.report import softmax

# Loaded on first use, so that bounding a polynomial never imports NumPy or numba.
_HOME = {"exp": "exp_code", "polynomial": "poly", "softmax": "softmax_code"}

__all__ = ["exp", "polynomial", "softmax"]


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME[name]}.report"), name)


def __dir__() -> list[str]:
    return __all__

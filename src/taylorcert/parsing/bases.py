"""From coefficients in some basis to an exact polynomial."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from flint import fmpq, fmpq_poly, fmpz

from taylorcert.errors import InputError
from taylorcert.parsing.constants import read_constant
from taylorcert.parsing.expansion import MAX_DEGREE, check_size, checked

Domain = tuple[fmpq, fmpq]
UNIT: Domain = fmpq(-1), fmpq(1)

# (a, b, c) with B_(k+1) = (a·t + b)·B_k - c·B_(k-1) and B_0 = 1. The names are NumPy's.
_RECURRENCES: dict[str, Callable[[int], tuple[Any, Any, Any]]] = {
    "polynomial": lambda k: (1, 0, 0),
    "chebyshev": lambda k: (2 if k else 1, 0, 1),
    "legendre": lambda k: (fmpq(2 * k + 1, k + 1), 0, fmpq(k, k + 1)),
    "laguerre": lambda k: (fmpq(-1, k + 1), fmpq(2 * k + 1, k + 1), fmpq(k, k + 1)),
    "hermite": lambda k: (2, 0, 2 * k),
    "hermitee": lambda k: (1, 0, k),
}


def in_basis(
    coefficients: Sequence[fmpq],
    basis: str = "polynomial",
    domain: Domain = UNIT,
    window: Domain = UNIT,
) -> fmpq_poly:
    """Σ c_k·B_k(t), where t crosses the window while x crosses the domain.

    >>> in_basis([fmpq(0), fmpq(0), fmpq(1)], "chebyshev", (fmpq(0), fmpq(1)))
    8*x^2 + (-8)*x + 1
    """
    denominator = fmpz(1)
    for coefficient in coefficients:
        denominator = denominator.lcm(coefficient.q)
        check_size(len(coefficients) - 1, denominator.bit_length())
    if basis == "polynomial" and domain == window:
        return checked(fmpq_poly(list(coefficients)))
    if domain[0] == domain[1]:
        raise InputError("the domain of a series must be more than one point")
    scale = (window[1] - window[0]) / (domain[1] - domain[0])
    t = fmpq_poly([window[0] - scale * domain[0], scale])
    total, previous, current = fmpq_poly(), fmpq_poly(), fmpq_poly([1])
    for k, coefficient in enumerate(coefficients):
        if k:
            a, b, c = _RECURRENCES[basis](k - 1)
            previous, current = current, checked((a * t + b) * current - c * previous)
        total += coefficient * current
    return checked(total)


def from_numpy(source: Any) -> fmpq_poly | None:
    """The exact value of a numpy.poly1d or of a series from numpy.polynomial, and else None."""
    kinds = [c.__name__.lower() for c in type(source).__mro__ if c.__module__.startswith("numpy")]
    if "poly1d" in kinds:
        return in_basis(_numbers(source.coeffs[::-1]))
    if not kinds or kinds[0] not in _RECURRENCES:
        return None
    (a, b), (c, d) = _numbers(source.domain), _numbers(source.window)
    return in_basis(_numbers(source.coef), kinds[0], (a, b), (c, d))


def _numbers(array: Any) -> list[fmpq]:
    return [read_constant(each) for each in islice(array, MAX_DEGREE + 2)]

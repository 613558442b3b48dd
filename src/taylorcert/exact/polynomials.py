"""Polynomials as lists of ascending coefficients."""

from collections.abc import Sequence
from typing import Any


def horner(ascending: Sequence[Any], x: Any) -> Any:
    """The polynomial at x, which is of any type that has * and +. Arrays are updated in place.

    A constant is returned as it is, whatever the shape of x.

    >>> horner([6, 6, 3, 1], 2)
    38
    """
    if len(ascending) == 1:
        return ascending[0]
    value = x * ascending[-1]
    for k in range(len(ascending) - 2, 0, -1):
        value += ascending[k]
        value *= x
    value += ascending[0]
    return value


def scaled_taylor_coefficients(n: int) -> list[int]:
    """The coefficients n!/k! of n!·f_n, in ascending order.

    >>> scaled_taylor_coefficients(3)
    [6, 6, 3, 1]
    """
    coefficients = [1]
    for k in range(n, 0, -1):
        coefficients.append(coefficients[-1] * k)
    return coefficients[::-1]

"""The arithmetic of our own exp and log, once their arguments have been taken apart.

With `full` they serve float64 results. Without, they are shorter, for narrower results.
"""

from taylorcert.exact.polynomials import horner
from taylorcert.kernels.constants import INVERSE_FACTORIAL, LN2_HIGH, LN2_LOW
from taylorcert.kernels.jobs import Array

LN2 = LN2_HIGH + LN2_LOW
LEAST_EXPONENT, GREATEST_EXPONENT = -750.0, 500.0  # What exp takes. Further left it is 0.


def exp_series(full: bool) -> list[float]:
    return [INVERSE_FACTORIAL[j] for j in range(14 if full else 9)]


def log_series(full: bool) -> list[float]:
    """Of 2·atanh(s)/s, in powers of s²."""
    return [2 / (2 * j + 1) for j in range(11 if full else 6)]


def exp_remainder(x: Array, k: Array, full: bool) -> Array:
    """x − k·log 2, where k is the integer nearest x/log 2."""
    return (x - k * LN2_HIGH) - k * LN2_LOW if full else x - k * LN2


def exp_of_remainder(r: Array, full: bool) -> Array:
    return horner(exp_series(full), r)


def log_of_parts(m: Array, k: Array, full: bool) -> Array:
    """log(2ᵏ·m), for m from √½ to √2."""
    s = (m - 1.0) / (m + 1.0)
    series = s * horner(log_series(full), s * s)
    return k * LN2_HIGH + (k * LN2_LOW + series) if full else k * LN2 + series

"""The errors of our own exp and log, found by running them on numbers that carry an error."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import ceil, factorial, floor

from flint import arb

from taylorcert.balls.precision import to_ball
from taylorcert.exact.floats import FLOAT64
from taylorcert.kernels import elementary
from taylorcert.kernels.constants import LN2_HIGH, LN2_LOW
from taylorcert.rounding_errors.pieces import need

_U = 2.0**-FLOAT64.precision
_PIECES = 16


@dataclass
class _Computed:
    """The result of exact operations lies in `value`, and that of float64 ones within `error`."""

    value: arb
    error: arb

    def __add__(self, term: "_Computed | float") -> "_Computed":
        other = _like(term)
        return _rounded(self.value + other.value, self.error + other.error)

    def __sub__(self, term: "_Computed | float") -> "_Computed":
        other = _like(term)
        return _rounded(self.value - other.value, self.error + other.error)

    def __mul__(self, factor: "_Computed | float") -> "_Computed":
        other = _like(factor)
        error = self.error * (other.value.abs_upper() + other.error)
        return _rounded(self.value * other.value, error + other.error * self.value.abs_upper())

    def __truediv__(self, divisor: "_Computed") -> "_Computed":
        quotient, least = self.value / divisor.value, divisor.value.abs_lower() - divisor.error
        need(least > 0, "a divisor is not 0")
        return _rounded(quotient, (self.error + divisor.error * quotient.abs_upper()) / least)


def _like(value: "_Computed | float") -> _Computed:
    return value if isinstance(value, _Computed) else _Computed(arb(value), arb(0))


def _rounded(value: arb, error: arb) -> _Computed:
    if error.is_zero() and value.is_exact() and value.bits() <= FLOAT64.precision:
        return _Computed(value, error)
    return _Computed(value, error + (value.abs_upper() + error) * _U + 2.0**FLOAT64.min_exponent)


def _pieces(low: arb, high: arb) -> list[arb]:
    ends = [low + (high - low) * k / _PIECES for k in range(_PIECES + 1)]
    return [a.union(b) for a, b in pairwise(ends)]


def _log2_error(full: bool) -> arb:
    return abs((arb(LN2_HIGH) + LN2_LOW if full else arb(elementary.LN2)) - arb.const_log2())


def exp_error(full: bool) -> arb:
    """The relative error of `boosted_exp`, with a correction of at most an ulp of its argument."""
    log2 = arb.const_log2()
    correction = _Computed(arb(0, -elementary.LEAST_EXPONENT * 2 * _U), arb(0))
    # k is x/log 2 rounded to an integer, after two roundings of a number below 2¹¹.
    reach, shift = log2 * (0.5 + 2.0**-40), arb(0)
    first, last = (
        x / elementary.LN2 for x in (elementary.LEAST_EXPONENT, elementary.GREATEST_EXPONENT)
    )
    for k in range(floor(first), ceil(last) + 1):
        x = _Computed((k * log2 - reach).union(k * log2 + reach), arb(0))
        remainder = elementary.exp_remainder(x, _like(float(k)), full) + correction
        shift = shift.max(remainder.error + abs(k) * _log2_error(full))
    reach += shift + correction.value.abs_upper()

    series, worst = elementary.exp_series(full), arb(0)
    method = reach ** len(series) / factorial(len(series)) * reach.exp()
    for j, coefficient in enumerate(series):
        method += abs(coefficient - to_ball(Fraction(1, factorial(j)))) * reach**j
    for r in _pieces(-reach, reach):
        value = elementary.exp_of_remainder(_Computed(r, arb(0)), full)
        worst = worst.max((value.error + method) / r.lower().exp())
    return (1 + worst) * shift.exp() - 1


def log_error(full: bool) -> arb:
    """The error of `log` at any positive normal double, relative to max(1, |log x|)."""
    high = arb(2).sqrt() * (1 + 4 * _U)
    s, series = (high - 1) / (high + 1), elementary.log_series(full)
    method = 2 * s ** (2 * len(series) + 1) / ((2 * len(series) + 1) * (1 - s * s))
    for j, coefficient in enumerate(series):
        method += abs(coefficient - to_ball(Fraction(2, 2 * j + 1))) * s ** (2 * j + 1)
    worst = arb(0)
    for first, last in pairwise([0, 1, 2, 3, 4, 6, 8, 12, 16, *(2**j for j in range(5, 11)), 1025]):
        size = (first * arb.const_log2() - high.log()).max(arb(1))
        for k in (arb(first).union(arb(last - 1)), arb(-first).union(arb(1 - last))):
            for m in _pieces(1 / high, high):
                value = elementary.log_of_parts(_Computed(m, arb(0)), _Computed(k, arb(0)), full)
                worst = worst.max((value.error + method + last * _log2_error(full)) / size)
    return worst

"""exp and log on SIMD values: libm takes one number at a time.

With `full` they are good to about an ulp of float64. Without, to 2⁻³⁰, for narrower results.
"""

import math

from taylorcert.exact.polynomials import horner
from taylorcert.kernels.constants import INVERSE_FACTORIAL, LN2_HIGH, LN2_LOW
from taylorcert.kernels.fused.simd import DOUBLE, INT64, Operand, Value, where

_LN2 = LN2_HIGH + LN2_LOW
_ROUNDER = 1.5 * 2.0**52  # Adding this leaves the nearest integer in the low bits.
_BIAS, _FRACTION_BITS = 1023, 52
_SQRT_HALF_BITS = (_BIAS - 2 << _FRACTION_BITS) + int(math.sqrt(2) * 2**_FRACTION_BITS)

EXP_BOOST = 2.0**128
"""`boosted_exp` is this many times exp, so that it is normal wherever exp is not 0."""


def boosted_exp(x: Value, full: bool, correction: Operand = None) -> Value:
    """EXP_BOOST·exp(x + correction) for x ≤ 500 and a tiny correction. NaN stays NaN."""
    shifted = x * (1 / _LN2) + (_ROUNDER + _BIAS + math.log2(EXP_BOOST))
    k = shifted - (_ROUNDER + _BIAS + math.log2(EXP_BOOST))
    r = (x - k * LN2_HIGH) - k * LN2_LOW if full else x - k * _LN2
    if correction is not None:
        r = r + correction
    power = (shifted.cast("bitcast", INT64) << _FRACTION_BITS).cast("bitcast", DOUBLE)
    taylor = horner([INVERSE_FACTORIAL[j] for j in range(14 if full else 9)], r)
    return where(x < -750.0, 0.0, taylor * power)


def log(x: Value, full: bool) -> Value:
    """The logarithm of a positive normal double. NaN stays NaN."""
    # x = 2ᵏ·m with m in [√½, √2), and log m = 2·atanh((m − 1)/(m + 1)).
    bits = x.cast("bitcast", INT64)
    biased = (bits + ((_BIAS << _FRACTION_BITS) - _SQRT_HALF_BITS)) >> _FRACTION_BITS
    m = x * ((2 * _BIAS - biased) << _FRACTION_BITS).cast("bitcast", DOUBLE)
    as_float = (biased | (_BIAS + _FRACTION_BITS << _FRACTION_BITS)).cast("bitcast", DOUBLE)
    k = as_float - (2.0**_FRACTION_BITS + _BIAS)
    s = (m - 1.0) / (m + 1.0)
    series = s * horner([2 / (2 * j + 1) for j in range(11 if full else 6)], s * s)
    return k * LN2_HIGH + (k * LN2_LOW + series) if full else k * _LN2 + series

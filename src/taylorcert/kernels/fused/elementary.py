"""exp and log on SIMD values: libm takes one number at a time. Here are the steps on bits."""

import math

from taylorcert.kernels.elementary import (
    LEAST_EXPONENT,
    LN2,
    exp_of_remainder,
    exp_remainder,
    log_of_parts,
)
from taylorcert.kernels.fused.simd import DOUBLE, INT64, Operand, Value, where

_BIAS, _FRACTION_BITS = 1023, 52
_SQRT_HALF_BITS = (_BIAS - 2 << _FRACTION_BITS) + int(math.sqrt(2) * 2**_FRACTION_BITS)

EXP_BOOST = 2.0**128
"""`boosted_exp` is this many times exp, so that it is normal wherever exp is not 0."""

# Adding this leaves the nearest integer, as the exponent of a boosted power, in the low bits.
_ROUNDER = 1.5 * 2.0**52 + _BIAS + math.log2(EXP_BOOST)


def boosted_exp(x: Value, full: bool, correction: Operand = None) -> Value:
    """EXP_BOOST·exp(x + correction), for a tiny correction. NaN stays NaN."""
    shifted = x * (1 / LN2) + _ROUNDER
    r = exp_remainder(x, shifted - _ROUNDER, full)
    power = (shifted.cast("bitcast", INT64) << _FRACTION_BITS).cast("bitcast", DOUBLE)
    value = exp_of_remainder(r if correction is None else r + correction, full) * power
    return where(x < LEAST_EXPONENT, 0.0, value)


def log(x: Value, full: bool) -> Value:
    """The logarithm of a positive normal double. NaN stays NaN."""
    bits = x.cast("bitcast", INT64)
    biased = (bits + ((_BIAS << _FRACTION_BITS) - _SQRT_HALF_BITS)) >> _FRACTION_BITS
    m = x * ((2 * _BIAS - biased) << _FRACTION_BITS).cast("bitcast", DOUBLE)
    as_float = (biased | (_BIAS + _FRACTION_BITS << _FRACTION_BITS)).cast("bitcast", DOUBLE)
    return log_of_parts(m, as_float - (2.0**_FRACTION_BITS + _BIAS), full)

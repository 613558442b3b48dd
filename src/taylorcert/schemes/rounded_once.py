"""The operations that NumPy would round more than once, on one-dimensional arrays."""

import math
from fractions import Fraction

import numpy as np

from taylorcert.exact.floats import float_format
from taylorcert.kernels.arithmetic import two_sum


def fma(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """a·b + c, by rounding to odd (Boldo and Melquiond, 2008)."""
    if a.dtype == np.float64:
        return _fma_float64(*np.broadcast_arrays(a, b, c))
    # In float64 the product is exact, and the sum rounds far below the last place of the result.
    product, addend = np.broadcast_arrays(
        np.multiply(a, b, dtype=np.float64, casting="unsafe"), c.astype(np.float64)
    )
    result, close = _round_unless_close(product + addend, a.dtype, 1)
    result[close] = _sum_to_odd(product[close], addend[close])
    return result


def _sum_to_odd(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """a + b with its last bit set if it is inexact, so that it rounds correctly a second time."""
    total, lost = two_sum(a, b)
    even = total.view(np.int64) & 1 == 0
    return np.where(even & (lost != 0), np.nextafter(total, lost * np.inf), total)


def power(x: np.ndarray, k: int) -> np.ndarray:
    """xᵏ, for k ≥ 1."""
    if x.dtype == np.float64:
        return _power_float64(x, k)
    fmt, wide = float_format(x.dtype), x.astype(np.float64)
    product = wide.copy()
    for bit in f"{k:b}"[1:]:
        product *= product
        if bit == "1":
            product *= wide
    if k * fmt.precision <= 53:
        return product.astype(x.dtype)
    result, close = _round_unless_close(product, x.dtype, k)
    for i in close:
        result[i] = math.copysign(fmt.round(Fraction(wide.item(i)) ** k), product[i])
    return result


def _round_unless_close(
    wide: np.ndarray, dtype: np.dtype, roundings: int
) -> tuple[np.ndarray, np.ndarray]:
    """Round float64 values, and list those where their earlier roundings might matter."""
    margin = (roundings + 2) * 2.0**-52
    inner, outer = (
        np.multiply(wide, factor, out=np.empty(wide.shape, dtype), casting="unsafe")
        for factor in (1 - margin, 1 + margin)
    )
    bits = f"int{8 * dtype.itemsize}"
    return inner, np.flatnonzero(inner.view(bits) != outer.view(bits))


def _halves(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two parts of 26 bits, whose products are exact (Veltkamp)."""
    large = x * (2.0**27 + 1)
    high = large - (large - x)
    return high, x - high


def _fma_float64(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    product, (a_high, a_low), (b_high, b_low) = a * b, _halves(a), _halves(b)
    rest = ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low
    total, lost = two_sum(product, c)
    result = total + _sum_to_odd(lost, rest)
    moderate = [(np.abs(each) > 2.0**-300) & (np.abs(each) < 2.0**300) for each in (a, b, c)]
    if (others := np.flatnonzero(~np.logical_and.reduce(moderate))).size:
        result[others] = _fma_by_integers(a[others], b[others], c[others])
    return result


def _fma_by_integers(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    # This is right wherever a factor is zero or an operand is not finite.
    finite = np.isfinite(a) & np.isfinite(b)
    result = np.where(finite & ~np.isfinite(c), c, a * b + c)
    exact = finite & np.isfinite(c) & (a != 0) & (b != 0)
    ratios = (map(float.as_integer_ratio, each[exact].tolist()) for each in (a, b, c))
    result[exact] = [
        _divide(p * r * bottom + top * q * s, q * s * bottom)
        for (p, q), (r, s), (top, bottom) in zip(*ratios, strict=True)
    ]
    return result


def _power_float64(x: np.ndarray, k: int) -> np.ndarray:
    result = x**k
    in_range = np.abs(k * np.log2(np.abs(x))) < 1100  # Else the result is 0 or infinite.
    ratios = map(float.as_integer_ratio, x[in_range].tolist())
    result[in_range] = [_divide(p**k, 1 << (q.bit_length() - 1) * k) for p, q in ratios]
    return result


def _divide(numerator: int, denominator: int) -> float:
    """Python divides integers with one rounding."""
    try:
        return numerator / denominator
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf

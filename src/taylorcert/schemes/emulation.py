"""A polynomial evaluated in a float format, bit for bit, by each of the usual schemes."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import count

import numpy as np

from taylorcert.balls.intervals import Interval
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FloatFormat
from taylorcert.progress import Progress, silent
from taylorcert.sweeps.floatline import SAMPLES, Inputs, floats, numpy_dtype, ordinals
from taylorcert.sweeps.references import ExactPolynomial, ExponentialReference
from taylorcert.sweeps.sweep import Sweep, sweep

# In float64, fma and powers go through integers, so long polynomials get fewer samples.
_MAX_FLOAT64_STEPS = 2**20


def sweep_polynomial(
    coefficients: Sequence[Fraction],
    fmt: FloatFormat,
    scheme: str,
    interval: Interval,
    approximates: str | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Sweep the polynomial with these ascending coefficients as `scheme` evaluates it in `fmt`.

    Errors are against exp or exp2 if `approximates` names one, else against the exact polynomial.
    """
    exact = list(coefficients) or [Fraction(0)]
    evaluate = Emulation(exact, fmt, scheme)
    reference = (
        ExponentialReference(approximates, fmt) if approximates else ExactPolynomial(exact, fmt)
    )
    samples = min(SAMPLES, _MAX_FLOAT64_STEPS // len(exact))
    inputs = Inputs.between(fmt, *interval.float_range(fmt), samples=samples)
    return sweep(evaluate, inputs, reference, progress=progress)


class Emulation:
    """Evaluates on arrays of the format, with the coefficients rounded to it first.

    >>> from taylorcert.exact.floats import FLOAT16
    >>> f2 = Emulation([Fraction(1), Fraction(1), Fraction(1, 2)], FLOAT16, "power-sum")
    >>> f2(np.array([2, 256], np.float16)).tolist()
    [5.0, inf]
    """

    def __init__(self, coefficients: Sequence[Fraction], fmt: FloatFormat, scheme: str) -> None:
        if scheme not in SCHEMES:
            raise InputError(f"unknown scheme {quoted(scheme)}: choose from {', '.join(SCHEMES)}")
        self._fmt = fmt
        self._scheme = SCHEMES[scheme]
        self._coefficients = np.array([fmt.round(c) for c in coefficients], numpy_dtype(fmt))
        with np.errstate(all="ignore"):
            self._constant_below = self._where_constant()

    def __call__(self, x: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            if float(x.min()) > -self._constant_below and float(x.max()) < self._constant_below:
                return np.full_like(x, self._coefficients[0])
            return self._scheme(self._coefficients, x, self._fmt)

    def _where_constant(self) -> float:
        """A magnitude below which the result is the constant term, as it is for 2 floats in 5.

        Rounding is monotone, so the scheme run on absolute values bounds whatever is added to the
        constant term, and an eighth of an ulp cannot move it.
        """
        fmt, constant = self._fmt, abs(float(self._coefficients[0]))
        if not 2.0 ** (fmt.min_exponent + 4) <= constant < math.inf:
            return 0.0
        harmless = fmt.ulp(Fraction(constant)) / 8
        tail = np.abs(self._coefficients)
        tail[0] = 0

        def matters(ordinal: int) -> bool:
            x = floats(np.array([ordinal]), fmt)
            return not float(self._scheme(tail, x, fmt)[0]) <= harmless

        first = bisect_left(range(int(ordinals(1.0, fmt))), True, key=matters)
        return float(floats(np.array([first]), fmt)[0])


# NumPy adds and multiplies 16-bit floats in float32 and rounds again. That is harmless, because
# float32 has at least 2p + 2 bits.


def _horner(coefficients: np.ndarray, x: np.ndarray, fmt: FloatFormat) -> np.ndarray:
    value = np.full_like(x, coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        value *= x
        value += coefficient
    return value


def _horner_fma(coefficients: np.ndarray, x: np.ndarray, fmt: FloatFormat) -> np.ndarray:
    value, wide = np.full_like(x, coefficients[-1]), x.astype(np.float64)
    fma = _fma if fmt.bits <= 32 else _fma_float64
    for coefficient in coefficients[-2::-1]:
        value = fma(value, wide, float(coefficient))
    return value


def _power_sum(coefficients: np.ndarray, x: np.ndarray, fmt: FloatFormat) -> np.ndarray:
    value = np.full_like(x, coefficients[0])
    powers = _powers(x, fmt) if fmt.bits <= 32 else _powers_float64(x)
    for coefficient, power in zip(coefficients[1:], powers, strict=False):
        value += coefficient * power
    return value


SCHEMES: dict[str, Callable[[np.ndarray, np.ndarray, FloatFormat], np.ndarray]] = {
    "horner": _horner,
    "horner-fma": _horner_fma,
    "power-sum": _power_sum,
}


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


def _fma(a: np.ndarray, x: np.ndarray, c: float) -> np.ndarray:
    """a·x + c rounded once, to the dtype of `a`. In float64 only the product is exact."""
    product = a.astype(np.float64)
    product *= x
    result, close = _round_unless_close(product + c, a.dtype, 1)
    # Round to odd in float64, which rounds correctly from there (Boldo and Melquiond, 2008).
    product = product[close]
    total = product + c
    part = total - product
    lost = (product - (total - part)) + (c - part)
    even = total.view(np.int64) & 1 == 0
    result[close] = np.where(even & (lost != 0), np.nextafter(total, lost * np.inf), total)
    return result


def _powers(x: np.ndarray, fmt: FloatFormat) -> Iterator[np.ndarray]:
    """x, x², x³ and so on, each rounded once."""
    wide = x.astype(np.float64)
    power = np.ones_like(wide)
    for k in count(1):
        power *= wide
        if k * fmt.precision <= 53:
            yield power.astype(x.dtype)
            continue
        result, close = _round_unless_close(power, x.dtype, k)
        for i in close:
            result[i] = math.copysign(fmt.round(Fraction(wide.item(i)) ** k), power[i])
        yield result


def _fma_float64(a: np.ndarray, x: np.ndarray, c: float) -> np.ndarray:
    # Right wherever an operand is zero or not finite, unless the product alone overflows.
    result = a * x + c
    exact = np.isfinite(a) & (a != 0) & (x != 0)
    if not math.isfinite(c):
        return np.where(exact, c, result)
    top, bottom = c.as_integer_ratio()
    ratios = (map(float.as_integer_ratio, factor[exact].tolist()) for factor in (a, x))
    result[exact] = [
        _divide(p * r * bottom + top * q * s, q * s * bottom)
        for (p, q), (r, s) in zip(*ratios, strict=True)
    ]
    return result


def _powers_float64(x: np.ndarray) -> Iterator[np.ndarray]:
    for k in count(1):
        result = x**k
        in_range = np.abs(k * np.log2(np.abs(x))) < 1100  # Else the result is 0 or infinite.
        ratios = map(float.as_integer_ratio, x[in_range].tolist())
        result[in_range] = [_divide(p**k, 1 << (q.bit_length() - 1) * k) for p, q in ratios]
        yield result


def _divide(numerator: int, denominator: int) -> float:
    """Python divides integers with one rounding."""
    try:
        return numerator / denominator
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf

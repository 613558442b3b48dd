"""What a sweep compares with, and the references e^x and 2^x.

Each gives a quick float64 bound on the error of many results, with its own rounding accounted
for, and a ball for the few that might be the worst. No library's exp is trusted.
"""

import math
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from enum import Enum
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import arb, ctx

from taylorcert.balls.precision import decide, round_to_float, to_ball, working_precision
from taylorcert.exact.floats import FloatFormat
from taylorcert.exact.polynomials import horner
from taylorcert.signs.functions import exponential

BITS = 256
_MAX_BITS = 2**14
ROUNDING = 2.0**-50  # Covers the last few float64 operations of an error bound, relatively.
SIZE_ERROR = 2.0**-46
SETTLED = 1e-7  # Bounds on an error that are this close, relatively, need no more work.


class Zone(Enum):
    """Where the true value lies. A polynomial's values all count as normal."""

    UNDERFLOW = "below the normal numbers"
    NORMAL = "normal"
    OVERFLOW = "rounds to infinity"


class Reference(ABC):
    name: str
    fmt: FloatFormat
    cuts: Sequence[float] = ()  # Ascending. A sweep starts a new piece at each.
    flushed_below = -math.inf  # Left of this cut, a result of zero is no error.

    def zone(self, x: float) -> Zone:
        return Zone.NORMAL

    @abstractmethod
    def ball(self, x: float) -> arb:
        """The true value, at the working precision."""

    @abstractmethod
    def is_plain(self, low: float, high: float) -> bool:
        """Whether this piece is monotone with one ulp, so that equal results err most at an end."""

    @abstractmethod
    def _estimate(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]: ...

    def error_bounds(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
        """For finite results `y` on one piece: a ceiling on each error, and a floor on the worst.

        Both are in ulps, and hold to within a factor of 1 + ROUNDING.
        """
        if self.fmt.bits <= 32:
            return self._estimate(x.astype(np.float64), y.astype(np.float64))
        bounds = np.array(
            [self.error(*point) for point in zip(x.tolist(), y.tolist(), strict=True)]
        )
        return bounds[:, 1], bounds[:, 0].max()

    def sizes(self, x: np.ndarray) -> np.ndarray | None:
        """On one normal piece, the true values in ulps, to within a factor of 1 + SIZE_ERROR.

        None where the value can vanish, so that a relative error says little.
        """
        return None

    def error(self, x: float, y: float) -> tuple[float, float]:
        """Floats that enclose |y - true value| in ulps of the true value, by ball arithmetic."""

        def attempt() -> tuple[float, float] | None:
            true = self.ball(x)
            fine, coarse = self._ulp_exponents(true)
            distance = abs(y - true)
            low = distance.lower() * arb((1, -coarse))
            high = distance.upper() * arb((1, -fine))
            if ctx.prec >= _MAX_BITS or high - low < 2.0**-60 * (1 + low):
                return max(_float_below(low), 0.0), -_float_below(-high)
            return None

        return decide(attempt, BITS, _MAX_BITS)

    def _ulp_exponents(self, true: arb) -> tuple[int, int]:
        """The least and greatest log2 of the ulp over a ball."""
        return self._ulp_exponent(true.abs_lower()), self._ulp_exponent(true.abs_upper())

    def _ulp_exponent(self, magnitude: arb) -> int:
        mantissa, exponent = magnitude.man_exp()
        binade = int(exponent) + mantissa.bit_length() - 1 if mantissa else self.fmt.min_exponent
        return max(binade, self.fmt.min_exponent) - self.fmt.precision + 1


def _float_below(point: arb) -> float:
    nearest = float(point)
    return nearest if arb(nearest) <= point else math.nextafter(nearest, -math.inf)


class ExponentialReference(Reference):
    """e^x or 2^x, cut wherever it reaches a power of two, so that each piece has one ulp.

    With `flush`, zero is a right result wherever the value is below that many smallest normals.
    """

    _NEGLIGIBLE = 64  # Below 2^-64 ulp the value counts as zero.

    def __init__(self, approximates: str, fmt: FloatFormat, flush: Fraction | None = None) -> None:
        target = exponential(approximates)
        self.name, self.fmt = target.formula, fmt
        self._natural, self._log_base = target.is_natural, target.rate
        self._lowest = fmt.min_exponent - fmt.precision + 1 - self._NEGLIGIBLE
        self._anchor = lru_cache(1024)(self._scaled_value)
        two = Fraction(2)
        self.binades = [self.reaches(two**e) for e in range(self._lowest, fmt.max_exponent + 1)]
        self.normal_from = self.reaches(two**fmt.min_exponent)
        largest = Fraction(fmt.largest)
        self.overflow_from = self.reaches(largest + fmt.ulp(largest) / 2)
        self.cuts = [*self.binades, self.overflow_from]
        if flush:
            self.flushed_below = self.reaches(flush * two**fmt.min_exponent)
            self.cuts = sorted([*self.cuts, self.flushed_below])
        with working_precision(BITS):
            self._series = [float(self._log_base() ** k / math.factorial(k)) for k in range(20)]

    def reaches(self, value: Fraction) -> float:
        """The first float at which the function is at least `value`."""
        exponent = value.numerator.bit_length() - value.denominator.bit_length()
        with working_precision(BITS):
            # Split so that the logarithm is exact wherever it is rational.
            x = exponent + to_ball(value / Fraction(2) ** exponent).log() / arb.const_log2()
            if self._natural:
                x *= arb.const_log2()
            first = round_to_float(x, self.fmt, "up")
        assert first is not None
        return first

    def rounded(self, x: float) -> float:
        """The correctly rounded value."""
        with working_precision(BITS):
            value = round_to_float(self.ball(x), self.fmt)
        assert value is not None
        return value

    def zone(self, x: float) -> Zone:
        if x < self.normal_from:
            return Zone.UNDERFLOW
        return Zone.NORMAL if x < self.overflow_from else Zone.OVERFLOW

    def ball(self, x: float) -> arb:
        if x < -(2**20):  # Spares Arb an exponent with hundreds of digits.
            return arb(0, (1, -(2**20)))
        if self._natural:
            return arb(x).exp()
        return arb((1, int(x))) if x == int(x) else (x * self._log_base()).exp()

    def is_plain(self, low: float, high: float) -> bool:
        return True

    def sizes(self, x: np.ndarray) -> np.ndarray:
        low, high = float(x[0]), float(x[-1])
        ulp_exponent = self._binade(low) - self.fmt.precision + 1
        return np.broadcast_to(self._taylor(x.astype(np.float64), low, high, ulp_exponent), x.shape)

    def _binade(self, x: float) -> int:
        return self._lowest + bisect_right(self.binades, x) - 1

    def _scaled_value(self, x: float, ulp_exponent: int) -> float:
        with working_precision(BITS):
            return float(self.ball(x) * arb((1, -ulp_exponent)))

    def _estimate(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
        low, high = float(x[0]), float(x[-1])
        binade = self._binade(low)
        ulp_exponent = max(binade, self.fmt.min_exponent) - self.fmt.precision + 1
        y *= 2.0**-ulp_exponent
        if binade >= self._lowest:
            y -= self._taylor(x, low, high, ulp_exponent)
        # In ulps the true value is below 2^precision, and _taylor is within 8 * 2^-53 of that.
        slack = 2.0 ** (self.fmt.precision - 49)
        ceilings = np.abs(y, out=y)
        ceilings += slack
        return ceilings, ceilings.max() - 2 * slack

    def _taylor(self, x: np.ndarray, low: float, high: float, ulp_exponent: int) -> np.ndarray:
        """The values in ulps, by the series about a point where Arb gives the value.

        A piece spans one binade, so the series' argument r is below 0.35. Term k meets at most
        3k + 4 roundings, which sum to (3r + 4)·e^r < 7.2 units of 2^-53; truncation adds 0.2.
        """
        centre = round((low + high) * 128) / 256
        radius = max(centre - low, high - centre)
        terms = next(k for k, c in enumerate(self._series) if c * radius**k < 2.0**-56)
        anchor = self._anchor(centre, ulp_exponent)
        x -= centre
        return horner([anchor * c for c in self._series[:terms]], x)

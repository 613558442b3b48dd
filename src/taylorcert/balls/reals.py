"""Real numbers known to any precision, and questions about them answered by raising it."""

from collections.abc import Callable
from typing import Protocol

from flint import arb, fmpq, fmpq_poly

from taylorcert.balls.precision import decide, endpoints

ACCURATE_BITS = 44  # A little over 13 digits.


class Real(Protocol):
    @property
    def exact(self) -> fmpq | None:
        """The value, where it is known to be rational."""

    def ball(self) -> arb:
        """An enclosure, which shrinks to the value as the working precision grows."""


class Rational:
    def __init__(self, value: fmpq | int) -> None:
        self.exact = fmpq(value)

    def ball(self) -> arb:
        return arb(self.exact)


class Computed:
    """A number given by a formula in ball arithmetic."""

    def __init__(self, formula: Callable[[], arb], exact: fmpq | None = None) -> None:
        self._formula, self.exact = formula, exact

    def ball(self) -> arb:
        return self._formula() if self.exact is None else arb(self.exact)


def height(value: fmpq_poly) -> int:
    """The bits of the largest numerator or of the common denominator."""
    return int(max(value.numer().height_bits(), value.denom().bit_length()))


def log2_estimate(value: fmpq) -> int:
    """log2|value| to within 1, and exactly for a power of two."""
    return int(value.p.bit_length() - value.q.bit_length())


def is_accurate(ball: arb) -> bool:
    return bool(ball.is_finite() and ball.rel_accuracy_bits() >= ACCURATE_BITS)


def accurately(value: Real) -> arb:
    """A narrow ball around a finite number. Zero must be `exact`."""
    return decide(lambda: ball if is_accurate(ball := value.ball()) else None)


def ball_sign(ball: arb) -> int | None:
    """The sign that all points of the ball share, if they do."""
    return 1 if ball > 0 else -1 if ball < 0 else 0 if ball.is_zero() else None


def compare(left: Real, right: Real) -> int:
    """The sign of left - right. Equal numbers must both be `exact`."""
    if left.exact is not None and right.exact is not None:
        return int(left.exact > right.exact) - int(left.exact < right.exact)
    return decide(lambda: ball_sign(left.ball() - right.ball()))


def sign(value: Real) -> int:
    return compare(value, Rational(0))


def rational_between(left: Real, right: Real) -> Rational:
    """A short decimal strictly between two numbers, left < right, which may be infinite."""

    def attempt() -> fmpq | None:
        low, high = left.ball(), right.ball()
        if not low < high:
            return None
        if low < 0 < high:
            return fmpq(0)
        if high <= 0:
            return -_short_decimal(high.neg(exact=True), low.neg(exact=True))
        return _short_decimal(low, high) if low >= 0 else None

    return Rational(decide(attempt))


def _short_decimal(low: arb, high: arb) -> fmpq:
    """A short decimal between two balls, 0 ≤ low < high, and not far above `low`."""
    start = endpoints(low)[1]
    stop = 10 * start + 10
    if high.is_finite():
        stop = min(stop, endpoints(high)[0])
    unit = fmpq(10) ** (log2_estimate(stop - start) * 30103 // 100000 + 2)
    while (found := ((start / unit).floor() + 1) * unit) >= stop:
        unit /= 10
    return found

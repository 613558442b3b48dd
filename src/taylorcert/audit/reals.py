"""Real numbers known to any precision, and questions about them answered by raising it."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Protocol, TypeVar

from flint import arb

from taylorcert.minima.precision import endpoints, to_ball, working_precision

PRECISIONS = tuple(128 << doublings for doublings in range(9))

_Answer = TypeVar("_Answer")


class Undecided(Exception):
    """A limit on precision or work was reached. The message says which."""


class Real(Protocol):
    @property
    def exact(self) -> Fraction | None:
        """The value, where it is known to be rational."""

    def ball(self) -> arb:
        """An enclosure, which shrinks to the value as the working precision grows."""


class Rational:
    def __init__(self, value: Fraction | int) -> None:
        self.exact = Fraction(value)

    def ball(self) -> arb:
        return to_ball(self.exact)


def decide(attempt: Callable[[], _Answer | None]) -> _Answer:
    """The first answer that `attempt` gives as the working precision doubles."""
    for bits in PRECISIONS:
        with working_precision(bits):
            answer = attempt()
        if answer is not None:
            return answer
    raise Undecided(f"{PRECISIONS[-1]:,} bits of precision were not enough")


def ball_sign(ball: arb) -> int | None:
    """The sign that all points of the ball share, if they do."""
    return 1 if ball > 0 else -1 if ball < 0 else 0 if ball.is_zero() else None


def compare(left: Real, right: Real) -> int:
    """The sign of left - right. Equal numbers must both be `exact`."""
    if left.exact is not None and right.exact is not None:
        return (left.exact > right.exact) - (left.exact < right.exact)
    return decide(lambda: ball_sign(left.ball() - right.ball()))


def rationals_near(value: Real) -> Iterator[Fraction]:
    """Ever longer decimals on both sides of a finite value, closing in on it."""
    for bits in PRECISIONS:
        with working_precision(bits):
            centre, _ = endpoints(value.ball().mid())
        size = centre.numerator.bit_length() - centre.denominator.bit_length()
        for digits in range(20) if bits == PRECISIONS[0] else [bits // 4]:
            unit = Fraction(10) ** (max(size * 3 // 10, 0) - digits)
            below = centre // unit * unit
            yield from sorted((below, below + unit), key=lambda x: abs(x - centre))


def rational_between(left: Real, right: Real) -> Fraction:
    """A short decimal strictly between two different numbers, which may be infinite."""

    def attempt() -> Fraction | None:
        low, high = left.ball(), right.ball()
        if not low < high:
            return None
        if low < 0 and high > 0:
            return Fraction(0)
        if high.mid() <= 0:
            found = _short_decimal(-high, -low)
            return None if found is None else -found
        return _short_decimal(low, high)

    return decide(attempt)


def _short_decimal(low: arb, high: arb) -> Fraction | None:
    """The least of the shortest positive decimals between two balls, if there is room for one."""
    start = max(endpoints(low)[1], Fraction(0))
    stop = endpoints(high)[0] if high.is_finite() else 10 * start + 10
    stop = min(stop, 10 * start + 10)
    if start >= stop:
        return None
    width = stop - start
    size = width.numerator.bit_length() - width.denominator.bit_length()
    unit = Fraction(10) ** (size * 30103 // 100000 + 2)
    while (found := (start // unit + 1) * unit) >= stop:
        unit /= 10
    return found

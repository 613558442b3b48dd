"""The few points where a function can be least or greatest, and enclosures of those values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cmp_to_key, reduce
from typing import NamedTuple

from flint import arb, fmpq_poly

from taylorcert.balls.notation import decimal_text, equation
from taylorcert.balls.precision import decimal_bounds
from taylorcert.balls.reals import Computed, Real, compare, decide, is_accurate
from taylorcert.parsing.interval import End, Interval
from taylorcert.signs.functions import Exponential, Polynomial
from taylorcert.signs.roots import distinct_roots, simple_roots

DIGITS = 12


class Candidate(NamedTuple):
    """A point, and a function's value or limit there."""

    x: Real
    value: Real


@dataclass(frozen=True)
class Bound:
    """An extreme value, certified to lie in [lower, upper], and a point where it is reached."""

    lower: Decimal
    upper: Decimal
    where: str

    def pair(self) -> list[str]:
        return [decimal_text(self.lower), decimal_text(self.upper)]

    def __str__(self) -> str:
        lower, upper = self.pair()
        return f"{lower if lower == upper else f'[{lower}, {upper}]'} {self.where}"


def is_infinite(x: Real) -> bool:
    return isinstance(x, End) and bool(x.infinite)


def position(x: Real) -> str:
    return f"x = {x}" if isinstance(x, End) else equation("x", x)


def where(x: Real) -> str:
    return f"as x → {x}" if is_infinite(x) else f"at {position(x)}"


def unbounded(end: End, sign: int = 1) -> Bound:
    infinity = Decimal("inf" if sign > 0 else "-inf")
    return Bound(infinity, infinity, where(end))


def ascending(points: Iterable[Real]) -> list[Real]:
    return sorted(points, key=cmp_to_key(compare))


def stationary_points(
    p: fmpq_poly, divisor: Exponential | None, interval: Interval
) -> tuple[list[Real], list[Real]]:
    """Where p/divisor has slope 0 strictly inside the interval: (with p ≠ 0, with p = 0).

    The slope has the sign of p′ - rate·p. The second list, the multiple roots of p, is apart
    because no ball can show that a value is exactly 0.
    """
    if p.degree() <= 0:
        return [], []
    common = p.gcd(p.derivative())
    slope, rest = p.derivative() // common, p // common
    if divisor is None or divisor.is_natural:
        turns = distinct_roots(slope if divisor is None else slope - rest, interval)
    else:
        # The parts are coprime and log 2 is transcendental, so no root is multiple or rational.
        turns = simple_roots(Polynomial(slope, -rest), interval)
    return turns, distinct_roots(common, interval)


def greatest(values: Sequence[Real]) -> Real:
    return Computed(lambda: reduce(arb.max, (value.ball() for value in values)))


def least(values: Sequence[Real]) -> Real:
    return Computed(lambda: reduce(arb.min, (value.ball() for value in values)))


def maximum(candidates: Sequence[Candidate], sign: int = 1) -> Bound:
    """The greatest of the values, or with a sign of -1 the least. A 0 must be `exact`."""

    def attempt() -> tuple[Candidate, arb] | None:
        balls = [sign * candidate.value.ball() for candidate in candidates]
        top = reduce(arb.max, balls)
        if not is_accurate(top):
            return None
        return candidates[max(range(len(balls)), key=lambda i: balls[i].lower())], sign * top

    best, ball = decide(attempt)
    return Bound(*decimal_bounds(ball, DIGITS), where(best.x))

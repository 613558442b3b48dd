"""The few points where a function can be least or greatest, and enclosures of those values."""

import math
from collections.abc import Iterable, Sequence
from functools import cmp_to_key, reduce
from typing import NamedTuple

from flint import arb, fmpq_poly

from taylorcert.balls.intervals import End, Interval
from taylorcert.balls.precision import decide
from taylorcert.balls.reals import Computed, Real, compare, is_accurate
from taylorcert.signs.functions import Exponential, Polynomial
from taylorcert.signs.roots import distinct_roots, simple_roots


class Candidate(NamedTuple):
    """A point, and a function's value or limit there."""

    x: Real
    value: Real


class Extremum(NamedTuple):
    """A point, and a narrow ball around the extreme value there. Either may be infinite."""

    x: Real
    value: arb


def unbounded(end: End, sign: int = 1) -> Extremum:
    return Extremum(end, arb(sign * math.inf))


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
    slope, rest = p.derivative() / common, p / common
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


def maximum(candidates: Sequence[Candidate], sign: int = 1) -> Extremum:
    """The greatest of the values, or with a sign of -1 the least. A 0 must be `exact`."""

    def attempt() -> Extremum | None:
        balls = [sign * candidate.value.ball() for candidate in candidates]
        top = reduce(arb.max, balls)
        if not is_accurate(top):
            return None
        best = max(range(len(balls)), key=lambda i: balls[i].lower())
        return Extremum(candidates[best].x, sign * top)

    return decide(attempt)

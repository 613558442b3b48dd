"""Tables of signs: of a polynomial, and by Rolle's theorem of a function whose turns are known.

`prove` and `audit poly` both read their verdicts and their counterexamples off such tables.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

from flint import arb, ctx, fmpq_poly

from taylorcert.balls.effort import Undecided
from taylorcert.balls.intervals import End, Interval, is_infinite
from taylorcert.balls.precision import decide
from taylorcert.balls.reals import Rational, Real, ball_sign, rational_between, sign
from taylorcert.signs.extrema import ascending
from taylorcert.signs.functions import Polynomial
from taylorcert.signs.partition import Cell, Partition
from taylorcert.signs.roots import Root, distinct_roots

Signs = Partition[int]

_ZERO = Rational(0)


class Analytic(Protocol):
    """A function on the real line."""

    def __call__(self, x: arb) -> arb: ...

    def slope(self, x: arb) -> arb: ...

    def at(self, x: Real) -> Real:
        """The value at a finite point. It must be `exact` if it is 0."""

    def sign_towards(self, direction: int) -> int:
        """The sign, never 0, that the function keeps far enough to the right (1) or left (-1)."""


def sign_at(function: Analytic, x: Real) -> int:
    if isinstance(x, End) and x.infinite:
        return function.sign_towards(x.infinite)
    return sign(function.at(x))


def polynomial_signs(
    p: fmpq_poly, interval: Interval, roots: Sequence[Real] | None = None
) -> Signs:
    """The sign of p all over the interval. Its `distinct_roots` may be passed, if they are known.

    >>> from taylorcert.balls.intervals import WHOLE_LINE
    >>> [sign for _, sign in polynomial_signs(fmpq_poly([0, 0, -2, 1]), WHOLE_LINE)]
    [-1, 0, -1, 0, 1]
    """
    function = Polynomial(p)
    if p.degree() <= 0 or interval.is_point:
        return Partition.constant(sign_at(function, interval.low), interval)
    points = [
        interval.low,
        *(distinct_roots(p, interval) if roots is None else roots),
        interval.high,
    ]
    values = [0] * (2 * len(points) - 1)
    values[0], values[-1] = sign_at(function, interval.low), sign_at(function, interval.high)
    for i in range(1, len(values), 2):
        # A stretch has the sign of a neighbouring point that is no root.
        values[i] = (
            values[i - 1]
            or values[i + 1]
            or sign_at(function, rational_between(points[i // 2], points[i // 2 + 1]))
        )
    return Partition(points, values)


def rolle_signs(function: Analytic, turns: Sequence[Real], interval: Interval) -> Signs:
    """The sign of a function, given ascending points that cut the interval into stretches.

    On each, the function times some factor of constant sign must be strictly monotone. It then
    has one zero there if its signs at the two ends are opposite, and otherwise none.
    """
    if interval.is_point:
        return Partition.constant(sign_at(function, interval.low), interval)
    nodes = [(x, sign_at(function, x)) for x in (interval.low, *turns, interval.high)]
    points: list[Real] = [interval.low]
    values = [nodes[0][1]]
    for (low, left), (high, right) in pairwise(nodes):
        assert left or right, "a strictly monotone function has no two zeros"
        if left * right < 0:
            points.append(_zero_between(function, low, high, left))
            values += [left, 0]
        points.append(high)
        values += [right or left, right]
    return Partition(points, values).simplified()


def with_zero(points: Sequence[Real], interval: Interval) -> list[Real]:
    """Distinct inner points in ascending order, with 0 among them if it lies inside.

    0 is the one algebraic point where e^x is algebraic. As a node, a zero there is met exactly.
    """
    is_inside = _ZERO in interval and 0 not in (interval.low.exact, interval.high.exact)
    return ascending([x for x in points if x.exact != 0] + [_ZERO] * is_inside)


def zeros(signs: Signs) -> list[Real]:
    """The inner points of a table of signs."""
    return list(signs.points[1:-1])


def simplest_point(cells: Sequence[Cell]) -> tuple[Cell, Real]:
    """A cell and a point of it that is short to write. It is irrational only if all are."""

    def length(found: tuple[Cell, Real]) -> tuple[bool, bool, int, bool]:
        x = found[1]
        if x.exact is None:
            return True, not isinstance(x, End), 0, False
        return False, False, len(str(abs(x.exact))), bool(x.exact < 0)

    points = [(cell, cell.low) for cell in cells if cell.is_point]
    if not any(length(each) <= (False, False, 8, True) for each in points):
        for cell in cells:
            try:
                points += [] if cell.is_point else [(cell, cell.sample())]
            except Undecided:  # The stretch is too short to write a point of.
                if not points:
                    raise
    return min(points, key=length)


def _zero_between(function: Analytic, low: Real, high: Real, sign_on_left: int) -> Root:
    def beside(x: Real) -> arb:
        """An exact ball with no zero between it and x."""
        return decide(lambda: x.ball().mid() if ball_sign(function(x.ball())) else None)

    def beyond(start: arb, direction: int) -> arb:
        """An exact ball past the zero."""
        wanted = -direction * sign_on_left

        def attempt() -> arb | None:
            for doublings in range(ctx.prec // 2):
                x = (start + direction * arb((1, doublings)) * (1 + abs(start))).mid()
                if ball_sign(function(x)) == wanted:
                    return x
            return None

        return decide(attempt)

    start = None if is_infinite(low) else beside(low)
    stop = None if is_infinite(high) else beside(high)
    if start is None:
        start = beyond(arb(0) if stop is None else stop, -1)
    if stop is None:
        stop = beyond(start, 1)
    return Root(function, function.slope, start, stop, sign_on_left)

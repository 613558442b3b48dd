"""How far a polynomial is from e^x or 2^x. No search: the extremes lie at isolated roots."""

from collections.abc import Callable
from decimal import Decimal
from functools import cached_property
from itertools import chain, count, pairwise

from flint import arb, fmpq, fmpq_poly

from taylorcert.audit.poly.bound import DIGITS, position
from taylorcert.audit.poly.refutation import Refutation
from taylorcert.balls.intervals import End, Interval, is_infinite
from taylorcert.balls.notation import exact_text, point_text, rounded_text
from taylorcert.balls.precision import decide, decimal_bounds
from taylorcert.balls.reals import (
    Computed,
    Rational,
    Real,
    accurately,
    ball_sign,
    compare,
    rational_between,
    rational_near,
    sign,
)
from taylorcert.errors import InputError
from taylorcert.signs.extrema import (
    Candidate,
    Extremum,
    ascending,
    greatest,
    least,
    maximum,
    stationary_points,
    unbounded,
)
from taylorcert.signs.functions import Exponential, Polynomial
from taylorcert.signs.roots import Root

MAX_END = 10**15  # Past this, the exponent of e^x no longer fits in a Decimal.


class Approximation:
    """A polynomial that stands in for an exponential on an interval."""

    def __init__(self, p: fmpq_poly, target: Exponential, interval: Interval) -> None:
        self._p, self._target, self._interval = Polynomial(p), target, interval
        self._ends = [end for end in (interval.low, interval.high) if not end.infinite]
        for end in self._ends:
            if compare(end, Rational(MAX_END)) > 0 or compare(end, Rational(-MAX_END)) < 0:
                raise InputError("error bounds need ends within ±1e15: write inf or -inf beyond")
        # Towards -inf the exponential vanishes faster than any polynomial but 0.
        self._ratio_is_unbounded = bool(interval.low.infinite) and not p.is_zero()

    def relative_error(self) -> Extremum:
        """The supremum of |p/target - 1|."""
        if self._ratio_is_unbounded:
            return unbounded(self._interval.low)
        return maximum([Candidate(x, _distance(ratio, Rational(1))) for x, ratio in self._ratios])

    def softmax_error(self) -> Decimal | None:
        """An upper bound on the relative error of any probability, if all weights are positive.

        Weights off by factors in [low, high] put a probability off by at most high/low.
        """
        if len(self._ends) < 2:
            return None
        ratios = [ratio for _, ratio in self._ratios]
        if any(sign(ratio) <= 0 for ratio in ratios):
            return None
        if self._interval.is_point:
            return Decimal(0)
        spread = Computed(lambda: greatest(ratios).ball() / least(ratios).ball() - 1)
        return decimal_bounds(accurately(spread), DIGITS)[1]

    def refute_max_error(self, limit: fmpq) -> Refutation | None:
        def exceeds(ratio: Real) -> bool:
            return (
                compare(ratio, Rational(1 + limit)) > 0 or compare(ratio, Rational(1 - limit)) < 0
            )

        if self._ratio_is_unbounded:
            suspects: list[Real] = [self._interval.low]
        else:
            suspects = [x for x, ratio in self._ratios if exceeds(ratio)]
        if not suspects:
            return None
        suspect = min(suspects, key=lambda x: (is_infinite(x), x.exact is None))
        x = self._point_near(suspect, lambda x: x in self._interval and exceeds(self._ratio(x)))
        error = rounded_text(_distance(self._ratio(x), Rational(1)))
        detail = f"the error is above {exact_text(limit)} at {position(x)}"
        return Refutation(detail, {"x": point_text(x), "relative error": error})

    def absolute_error(self) -> Extremum:
        """The supremum of |p - target|."""
        low, high = self._interval.low, self._interval.high
        if high.infinite:
            return unbounded(high)
        if low.infinite and self._p.degree > 0:
            return unbounded(low)
        candidates = [
            Candidate(x, _distance(self._p.at(x), self._target.at(x)))
            for x in self._ends + self._parallel_points()
        ]
        if low.infinite:
            candidates.append(Candidate(low, Rational(abs(self._p.rational[0]))))
        return maximum(candidates)

    @cached_property
    def _ratios(self) -> list[Candidate]:
        """p/target at every point where it can be extreme, unless it is unbounded."""
        turns, touches = stationary_points(self._p.rational, self._target, self._interval)
        vanishing = touches + [
            end for end in (self._interval.high, self._interval.low) if end.infinite
        ]
        candidates = [Candidate(x, self._ratio(x)) for x in self._ends + turns]
        return candidates + [Candidate(x, Rational(0)) for x in vanishing]

    def _ratio(self, x: Real) -> Real:
        top, bottom = self._p.at(x), self._target.at(x)
        if top.exact == 0:
            return top
        if top.exact is not None and bottom.exact is not None:
            return Rational(top.exact / bottom.exact)
        return Computed(lambda: top.ball() * self._target(-x.ball()))

    def _parallel_points(self) -> list[Real]:
        """The points inside the interval where p and the target have the same slope.

        There p′/target equals the rate. That quotient is strictly monotone between its stationary
        points, which are roots of a polynomial, so each such stretch holds at most one solution.
        """
        if self._p.degree <= 0 or self._interval.is_point:
            return []
        slope, target = self._p.derivative, self._target
        turns, touches = stationary_points(slope.rational, target, self._interval)
        cuts = turns + touches
        # 0 is the one algebraic point where the slopes can be equal. As a cut it is met exactly.
        zero = Rational(0)
        if zero in self._interval and all(x.exact != 0 for x in cuts + self._ends):
            cuts.append(zero)

        def gap(x: arb) -> arb:
            return slope(x) - target.rate() * target(x)

        def gap_slope(x: arb) -> arb:
            return slope.derivative(x) - target.rate() ** 2 * target(x)

        def side(x: Real) -> tuple[Real, int, arb]:
            """The gap's sign at x, and an exact ball with no zero of the gap between it and x."""
            exact = slope.at(x).exact
            vanishes = target.is_natural and exact is not None and exact == target.at(x).exact

            def attempt() -> tuple[Real, int, arb] | None:
                found = 0 if vanishes else ball_sign(gap(x.ball()))
                return None if found is None else (x, found, x.ball().mid())

            return decide(attempt)

        sides = [side(x) for x in (self._interval.low, *ascending(cuts), self._interval.high)]
        return [x for x, found, _ in sides[1:-1] if found == 0] + [
            Root(gap, gap_slope, low, high, left)
            for (_, left, low), (_, right, high) in pairwise(sides)
            if left * right < 0
        ]

    def _point_near(self, goal: Real, is_wanted: Callable[[Real], bool]) -> Real:
        """A wanted point that can be written down, as simple as may be."""
        if is_infinite(goal):
            start = rational_between(self._interval.low, self._interval.high)
            outward = -1 if goal is self._interval.low else 1
            powers = (Rational(outward * fmpq(10) ** k) for k in count())
            return next(filter(is_wanted, chain([start], powers)))
        if isinstance(goal, End) or (goal.exact is not None and goal.exact.height_bits() < 64):
            return goal
        return rational_near(goal, is_wanted)


def _distance(left: Real, right: Real) -> Real:
    if left.exact is not None and right.exact is not None:
        return Rational(abs(left.exact - right.exact))
    return Computed(lambda: abs(left.ball() - right.ball()))

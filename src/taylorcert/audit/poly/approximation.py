"""How far a polynomial is from e^x or 2^x. No search: the extremes lie at isolated roots."""

from decimal import Decimal
from functools import cached_property

from flint import fmpq, fmpq_poly

from taylorcert.audit.poly.bound import DIGITS, position
from taylorcert.audit.poly.refutation import Refutation, once
from taylorcert.balls.intervals import Interval
from taylorcert.balls.notation import exact_text, point_text, rounded_text
from taylorcert.balls.precision import Digits, decimal_bounds
from taylorcert.balls.reals import (
    Computed,
    Rational,
    Real,
    accurately,
    compare,
    sign,
)
from taylorcert.errors import InputError
from taylorcert.signs.difference import Difference
from taylorcert.signs.extrema import (
    Candidate,
    Extremum,
    greatest,
    least,
    maximum,
    stationary_points,
    unbounded,
)
from taylorcert.signs.functions import Exponential, Polynomial
from taylorcert.signs.tables import simplest_point, zeros

MAX_END = 10**15  # Past this, the exponent of e^x no longer fits in a Decimal.


class Approximation:
    """A polynomial that stands in for an exponential on an interval."""

    def __init__(self, p: fmpq_poly, target: Exponential, interval: Interval) -> None:
        self._p, self._target, self._interval = Polynomial(p), target, interval
        self._ends = [end for end in (interval.low, interval.high) if not end.infinite]
        for end in self._ends:
            if compare(end, Rational(MAX_END)) > 0 or compare(end, Rational(-MAX_END)) < 0:
                raise InputError("error bounds need ends within ±1e15: write inf or -inf beyond")
        self._stationary = once(lambda: stationary_points(p, target, interval))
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
            return Digits(0)
        spread = Computed(lambda: greatest(ratios).ball() / least(ratios).ball() - 1)
        return decimal_bounds(accurately(spread), DIGITS)[1]

    def refute_max_error(self, limit: fmpq) -> Refutation | None:
        """p must stay between (1 - limit) and (1 + limit) times the target."""
        p, (turns, touches) = self._p.rational, self._stationary()
        cells = [
            cell
            for side in (1, -1)
            for cell, sign in Difference.of(p, 1 + side * limit, self._target).signs(
                turns + touches, self._interval
            )
            if sign == side
        ]
        if not cells:
            return None
        _, x = simplest_point(cells)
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
        turns, touches = self._stationary()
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
        """The points inside the interval where p and the target have the same slope."""
        p = self._p.rational
        turns, touches = stationary_points(p.derivative(), self._target, self._interval)
        return zeros(Difference.of_slopes(p, self._target).signs(turns + touches, self._interval))


def _distance(left: Real, right: Real) -> Real:
    if left.exact is not None and right.exact is not None:
        return Rational(abs(left.exact - right.exact))
    return Computed(lambda: abs(left.ball() - right.ball()))

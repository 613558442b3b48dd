"""The shape of a polynomial on an interval: `positive`, `monotone` and the minimum."""

from contextlib import suppress

from flint import fmpq_poly

from taylorcert.audit.poly.bound import position
from taylorcert.audit.poly.refutation import Refutation, once
from taylorcert.balls.effort import Undecided
from taylorcert.balls.intervals import Interval
from taylorcert.balls.notation import equation, point_text, rounded_text, value_text
from taylorcert.balls.reals import Rational, Real, rational_between, sign
from taylorcert.signs.extrema import (
    Candidate,
    Extremum,
    ascending,
    maximum,
    stationary_points,
    unbounded,
)
from taylorcert.signs.functions import Polynomial
from taylorcert.signs.partition import Partition
from taylorcert.signs.roots import as_rational, distinct_roots
from taylorcert.signs.tables import polynomial_signs, simplest_point


class Shape:
    """Each check returns its refutation, or None when the claim is proved."""

    def __init__(self, p: fmpq_poly, interval: Interval) -> None:
        self._p, self._interval = p, interval
        self._function = Polynomial(p)
        self._finite_ends = [end for end in (interval.low, interval.high) if not end.infinite]
        self._stationary = once(lambda: stationary_points(p, None, interval))

    def refute_positive(self) -> Refutation | None:
        # A glance first: it is quick, and works even where roots are too close to separate.
        glance = [cell.sample() for cell, _ in Partition.constant(0, self._interval)]
        if negative := [x for x in glance if sign(self._function.at(x)) < 0]:
            return self._negative(
                min(negative, key=lambda x: (x.exact is None, len(point_text(x))))
            )
        signs = polynomial_signs(self._p, self._interval)
        if cells := signs.where(lambda sign: sign < 0):
            return self._negative(simplest_point(cells)[1])
        roots = [as_rational(cell.sample(), self._p) for cell in signs.where(lambda sign: not sign)]
        if exact := [point_text(x) for x in roots if x.exact is not None]:
            return Refutation(f"p touches zero at x = {exact[0]}", {"x": exact[0], "p(x)": "0"})
        if not roots:
            return None
        if self._p.is_zero():
            return Refutation("p is zero", {"x": point_text(roots[0]), "p(x)": "0"})
        detail = "p touches zero at an irrational root, shown rounded"
        return Refutation(detail, {"x": rounded_text(roots[0]), "p(x)": "0"})

    def refute_monotone(self) -> Refutation | None:
        turns, touches = self._stationary()
        slope = self._p.derivative()
        signs = polynomial_signs(slope, self._interval, ascending(turns + touches))
        falls = [cell for cell in signs.where(lambda sign: sign < 0) if not cell.is_point]
        if not falls:
            return None
        cell, first = simplest_point(falls)
        second = rational_between(first, cell.high)
        start, stop = (position(as_rational(x, slope)) for x in cell)
        change = Rational(self._p(second.exact) - self._p(first.exact))
        return Refutation(
            f"p falls from {start} to {stop}{self._comeback()}",
            {
                "x1": point_text(first),
                "x2": point_text(second),
                "p(x2) - p(x1)": value_text(change),
            },
        )

    def minimum(self) -> Extremum:
        for end in (self._interval.low, self._interval.high):
            if end.infinite and self._p.degree() > 0 > self._function.sign_towards(end.infinite):
                return unbounded(end, -1)
        turns, touches = self._stationary()
        candidates = [Candidate(x, Rational(0)) for x in touches]
        candidates += [Candidate(x, self._function.at(x)) for x in self._finite_ends + turns]
        return maximum(candidates or [Candidate(Rational(0), Rational(self._p[0]))], sign=-1)

    def _negative(self, x: Real) -> Refutation:
        example = {"x": point_text(x), "p(x)": value_text(self._function.at(x))}
        return Refutation(f"p is negative at x = {point_text(x)}", example)

    def _comeback(self) -> str:
        """Where a lower logit gets the very weight of the highest one, if that happens."""
        top = self._interval.high
        if top.exact is None:
            return ""
        level = self._p(top.exact)
        with suppress(Undecided):  # Only a remark is lost.
            if roots := distinct_roots(self._p - level, self._interval):
                x = as_rational(roots[-1], self._p - level)
                height = equation(f"p({top})", Rational(level))
                return f"; at {position(x)} it is back at {height}"
        return ""

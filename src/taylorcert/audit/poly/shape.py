"""The shape of a polynomial on an interval: `positive`, `monotone` and the minimum."""

from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from flint import fmpq_poly

from taylorcert.audit.poly.bound import position
from taylorcert.audit.poly.refutation import Refutation
from taylorcert.balls.effort import Undecided
from taylorcert.balls.intervals import Interval
from taylorcert.balls.notation import equation, exact_text, point_text, rounded_text, value_text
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
from taylorcert.signs.roots import as_rational, distinct_roots


class Shape:
    """Each check returns its refutation, or None when the claim is proved."""

    def __init__(self, p: fmpq_poly, interval: Interval) -> None:
        self._p, self._interval = p, interval
        self._function = Polynomial(p)
        self._finite_ends = [end for end in (interval.low, interval.high) if not end.infinite]

    @cached_property
    def _stationary(self) -> tuple[list[Real], list[Real]]:
        return stationary_points(self._p, None, self._interval)

    def refute_positive(self) -> Refutation | None:
        # A glance first: it is quick, and works even where roots are too close to separate.
        if found := self._find_sign(-1, []):
            return found
        roots = distinct_roots(self._p, self._interval)
        if found := (roots and self._find_sign(-1, roots)) or self._find_sign(0, []):
            return found
        if not roots:
            return None
        for root in (as_rational(each, self._p) for each in roots):
            if root.exact is not None:
                text = exact_text(root.exact)
                return Refutation(f"p touches zero at x = {text}", {"x": text, "p(x)": "0"})
        detail = "p touches zero at an irrational root, shown rounded"
        return Refutation(detail, {"x": rounded_text(roots[0]), "p(x)": "0"})

    def refute_monotone(self) -> Refutation | None:
        turns, touches = self._stationary
        slope = self._p.derivative()
        falls = [
            each for each in self._stretches(ascending(turns + touches)) if slope(each[1].exact) < 0
        ]
        if not falls:
            return None
        left, first, right = min(falls, key=lambda each: len(point_text(each[1])))
        second = rational_between(first, right)
        start, stop = (position(as_rational(x, slope)) for x in (left, right))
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
        p = self._p
        for end in (self._interval.low, self._interval.high):
            if p.degree() > 0 and p.leading_coefficient() * end.infinite ** p.degree() < 0:
                return unbounded(end, -1)
        turns, touches = self._stationary
        points = self._finite_ends + turns
        candidates = [Candidate(x, Rational(0)) for x in touches]
        candidates += [Candidate(x, self._function.at(x)) for x in points]
        return maximum(candidates or [Candidate(Rational(0), Rational(p[0]))], sign=-1)

    def _find_sign(self, wanted: int, cuts: list[Real]) -> Refutation | None:
        """Look for a negative or zero value at the ends and between the cuts."""
        samples = [x for _, x, _ in self._stretches(cuts)] + self._finite_ends
        found = [x for x in samples if sign(self._function.at(x)) == wanted]
        if not found:
            return None
        x = min(found, key=lambda x: (x.exact is None, len(point_text(x))))
        return Refutation(
            f"p is {'negative' if wanted else 'zero'} at x = {point_text(x)}",
            {"x": point_text(x), "p(x)": value_text(self._function.at(x))},
        )

    def _stretches(self, cuts: list[Real]) -> list[tuple[Real, Rational, Real]]:
        """(start, a point inside, stop) for each open piece that the cuts leave."""
        if self._interval.is_point:
            return []
        points = [self._interval.low, *cuts, self._interval.high]
        return [(left, rational_between(left, right), right) for left, right in pairwise(points)]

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

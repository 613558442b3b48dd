"""A fit as a linear programme with infinitely many rows, and the few rows that matter.

The unknowns are the coefficients c and the error t, which is to be least. Every point x gives
conditions that are linear in them, such as p(x)/e^x - 1 ≤ t or -p′(x) ≤ 0. Everything here runs
inside `working_precision(problem.bits)`.
"""

import math
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

from flint import arb, arb_mat, arb_poly

from taylorcert.balls.precision import working_precision
from taylorcert.fitting.request import EVERYWHERE, EXACT_AT_ZERO, MONOTONE, POSITIVE, SEAMS, Request
from taylorcert.fitting.turns import chebyshev_points, outside_points, turning_points

ERROR, RANGE = "error", "range"
ZERO, ONE = arb(0), arb(1)

_POINTS_PER_LOBE = 5


class Row(NamedTuple):
    """The condition terms·(c, t) ≤ limit. The search keeps `margin` away from the limit."""

    kind: str  # ERROR, RANGE or the name of a constraint.
    where: float  # The point x. For a RANGE, the power whose coefficient it bounds.
    side: int  # 1 for a bound from above, -1 for one from below.
    terms: list[arb]
    limit: arb
    margin: arb = ZERO
    x: arb | None = None  # The point itself, of which `where` is the nearest double.


def range_row(power: int, side: int, bound: float, degree: int) -> Row:
    terms = [ZERO] * (degree + 2)
    terms[power] = arb(side)
    return Row(RANGE, power, side, terms, arb(side * bound))


def excesses(rows: Sequence[Row], point: arb_mat) -> list[arb]:
    """By how much the column (c, t) is past each row's limit."""
    values = (arb_mat([row.terms for row in rows]) * point).entries()
    return [value - row.limit for value, row in zip(values, rows, strict=True)]


class Problem:
    """A request at one degree."""

    def __init__(self, request: Request, degree: int) -> None:
        self.request, self.degree = request, degree
        ends = request.interval.low, request.interval.high
        with working_precision(128):
            self.low, self.high = (float(end.ball()) for end in ends)
        self._reach = max(-self.low, self.high)
        self.bits = self._bits_needed()
        with working_precision(self.bits):
            self._ends = [end.ball() for end in ends]
            self._rate = request.target.rate()
            self._grid = self.points(_POINTS_PER_LOBE * (degree + 2))
        # How far above 0 the search keeps p and its slope. It is set once the error is known.
        self._margin = self._end_margin = ZERO
        self.work = 0  # What the search has spent, in units of about one pivot in doubles.

    def _bits_needed(self) -> int:
        """A heuristic: twice the bits that cancel among the powers of x and across the weights."""
        width, terms = self.high - self.low, self.degree + 1
        per_term = math.log2(4 * self._reach / width) + max(math.log2(4 * terms / width), 0) / 2
        return 128 + 2 * math.ceil(terms * per_term + 1.5 * max(width, self._reach))

    def charge(self, work: int) -> None:
        """Count work done in balls, which costs more as the precision grows."""
        self.work += work + work * self.bits // 1000

    def points(self, count: int) -> list[arb]:
        """Chebyshev points of the interval, its exact ends among them."""
        inside = chebyshev_points(self.low, self.high, count)[1:-1]
        return [self._ends[0], *map(arb, inside), self._ends[1]]

    def covers(self, row: Row) -> bool:
        """Whether the row's point is certainly one at which its condition is asked for."""
        constraints, (low, high) = self.request.constraints, self._ends
        if row.kind == POSITIVE and EVERYWHERE in constraints:
            return True
        is_inside = row.x is None or row.x is low or row.x is high or low <= row.x <= high
        return bool(is_inside and row.kind in (ERROR, *constraints))

    def set_margin(self, error: arb) -> None:
        """Choose a margin that costs a negligible share of `error`."""
        target = self.request.target
        least = error if self.request.absolute else error * target(self._ends[0])
        if EXACT_AT_ZERO in self.request.constraints:
            least = least.min(ONE)
        self._margin = (least / 2**22).mid()

    def cushioned(self, factor: int) -> "Problem":
        """The same problem with so many times the margin, which the slope keeps at the ends too."""
        other = copy(self)
        other._margin = other._end_margin = self._margin * factor
        return other

    def error_row(self, x: arb, side: int) -> Row:
        if self.request.absolute:
            first, limit = arb(side), side * self.request.target(x)
        else:
            first, limit = side * self.request.target(-x), arb(side)
        return Row(ERROR, float(x), side, [*self._powers(first, x), -ONE], limit, ZERO, x)

    @cached_property
    def grid_rows(self) -> list[Row]:
        """The upper bound on the error at each point of a grid."""
        return [self.error_row(x, 1) for x in self._grid]

    @cached_property
    def coarse_rows(self) -> list[Row]:
        """Just enough error rows to tell any two polynomials apart."""
        return [self.error_row(x, 1) for x in self.points(self.degree + 2)]

    def error_of(self, coefficients: Sequence[float]) -> arb:
        rows = self.critical_rows([*map(arb, coefficients)], constrained=False)
        point = arb_mat(self.degree + 2, 1, [*coefficients, 0])
        return max(excess.mid() for excess in excesses(rows, point))

    def critical_rows(self, coefficients: Sequence[arb], constrained: bool = True) -> list[Row]:
        """The rows at the points where this polynomial comes nearest to failing."""
        self.charge(6 + self.degree + self.degree**2 // 12)
        p = arb_poly(list(coefficients))
        slope = p.derivative()
        constraints = self.request.constraints if constrained else ()
        rows = self._error_rows(p, slope)
        if MONOTONE in constraints and self.degree:
            rows += map(self._slope_row, self._minima(slope, self._fine_grid))
        if EVERYWHERE in constraints:
            rows += map(self._value_row, self._minima(p, self._whole_line))
        elif POSITIVE in constraints:
            rises = MONOTONE in constraints
            rows += map(
                self._value_row, self._ends[:1] if rises else self._minima(p, self._fine_grid)
            )
        if SEAMS in constraints:
            rows.append(self._seam_row)
        return rows

    def _error_rows(self, p: arb_poly, slope: arb_poly) -> list[Row]:
        target, rate = self.request.target, self._rate
        if self.request.absolute:
            bend = slope.derivative()
            turns = turning_points(
                lambda x: slope(x) - rate * target(x),
                lambda x: bend(x) - rate * rate * target(x),
                self._grid,
            )
        else:
            tilt = slope - p * rate  # It has the sign of the slope of p/target.
            turns = turning_points(tilt, tilt.derivative(), self._grid)
        turns += [(x, 1 if p(x) > target(x) else -1) for x in self._ends]
        return [self.error_row(x, side) for x, side in turns]

    def _minima(self, p: arb_poly, grid: list[arb]) -> list[arb]:
        slope = p.derivative()
        turns = turning_points(slope, slope.derivative(), grid)
        return [grid[0], *(x for x, side in turns if side < 0), grid[-1]]

    def _value_row(self, x: arb) -> Row:
        # Far outside the interval the row is scaled down, or it would swamp all others.
        scale = arb(max(abs(float(x)) / self._reach, 1)) ** -self.degree
        terms = [*self._powers(-scale, x), ZERO]
        return Row(POSITIVE, float(x), -1, terms, ZERO, self._margin, x)

    def _slope_row(self, x: arb) -> Row:
        terms = [k * power for k, power in enumerate(self._powers(-ONE, x)[:-1], 1)]
        # An end stays where it is, so there the slope may be exactly 0.
        margin = self._end_margin if any(x is end for end in self._ends) else self._margin
        return Row(MONOTONE, float(x), -1, [ZERO, *terms, ZERO], ZERO, margin, x)

    @cached_property
    def _seam_row(self) -> Row:
        """p(b) - 2·p(a) ≤ 0."""
        start, stop = self._powers(arb(2), self._ends[0]), self._powers(ONE, self._ends[1])
        return Row(SEAMS, 0, 1, [*(b - a for a, b in zip(start, stop, strict=True)), ZERO], ZERO)

    @cached_property
    def _whole_line(self) -> list[arb]:
        steps = outside_points(self.high - self.low, self._reach, self.degree)
        left = [arb(self.low - step) for step in reversed(steps)]
        return [*left, *self._fine_grid, *(arb(self.high + step) for step in steps)]

    @cached_property
    def _fine_grid(self) -> list[arb]:
        """On a wide interval p lies flat along 0, where its turns may come close together."""
        return self.points(4 * len(self._grid)) if self.high - self.low > 8 else self._grid

    def _powers(self, first: arb, x: arb) -> list[arb]:
        powers = [first]
        for _ in range(self.degree):
            powers.append(first := first * x)
        return powers

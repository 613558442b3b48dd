"""The best polynomial with real coefficients: Remez's exchange, widened to constraints.

It is the dual simplex method, with new rows taken from wherever the last polynomial was worst.
At every step the error is a lower bound on the best one, and it only rises.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from flint import arb, arb_mat, ctx

from taylorcert.fitting.conditions import ERROR, RANGE, ZERO, Problem, Row, excesses, range_row
from taylorcert.fitting.spacing import Box

_MAX_ROUNDS = 60


@dataclass(frozen=True)
class Vertex:
    """The point (c, t) at which as many rows as there are unknowns are tight."""

    rows: list[Row]
    inverse: arb_mat

    @classmethod
    def of(cls, rows: list[Row]) -> "Vertex":
        size = len(rows)
        identity = arb_mat(size, size, 1)
        return cls(rows, arb_mat([row.terms for row in rows]).solve(identity, algorithm="approx"))

    @cached_property
    def point(self) -> arb_mat:
        limits = arb_mat(len(self.rows), 1, [row.limit - row.margin for row in self.rows])
        return (self.inverse * limits).mid()

    @cached_property
    def coefficients(self) -> list[arb]:
        return list(self.point.entries()[:-1])

    @cached_property
    def error(self) -> arb:
        return self.point[len(self.rows) - 1, 0]

    @cached_property
    def prices(self) -> list[arb]:
        """What a unit of slack in each row adds to the error. None is negative."""
        last = len(self.rows) - 1
        return [-self.inverse[last, i] for i in range(last + 1)]

    def within(self, box: Box) -> list[float]:
        """The coefficients as doubles, which rounding error cannot take out of the box."""
        pairs = zip(self.coefficients, box, strict=True)
        return [min(max(float(value), low), high) for value, (low, high) in pairs]

    def exchange(self, row: Row) -> "Vertex | None":
        """Bring in a row that fails here. None if it contradicts the tight ones."""
        weights = (arb_mat([row.terms]) * self.inverse).mid().entries()
        noise = max(map(abs, weights)) * _noise()
        ratios = [
            ((self.prices[i] / weight).mid(), i)
            for i, weight in enumerate(weights)
            if weight > noise
        ]
        if not ratios:
            return None
        _, leaving = min(ratios)
        size, pivot = len(weights), weights[leaving]
        weights[leaving] -= 1
        column = arb_mat(size, 1, [self.inverse[k, leaving] / pivot for k in range(size)])
        inverse = (self.inverse - column * arb_mat([weights])).mid()
        return Vertex([*self.rows[:leaving], row, *self.rows[leaving + 1 :]], inverse)

    def slide(self, rows: Sequence[Row]) -> "Vertex":
        """Remez's step: move every tight row to the nearest new one, if that makes progress."""
        moved = list(self.rows)
        for new in rows:
            alike = [
                (abs(old.where - new.where), i)
                for i, old in enumerate(self.rows)
                if old.kind == new.kind and old.side == new.side
            ]
            if alike:
                distance, i = min(alike)
                if moved[i] is self.rows[i] or distance < abs(moved[i].where - self.rows[i].where):
                    moved[i] = new
        try:
            vertex = Vertex.of(moved)
        except ZeroDivisionError:
            return self
        return vertex if min(vertex.prices) >= 0 and vertex.error >= self.error else self


def first_vertex(problem: Problem) -> Vertex:
    """The error alternates on Chebyshev points, and p is below the exponential at the right end."""
    points = problem.points(problem.degree + 2)[::-1]
    return Vertex.of([problem.error_row(x, 1 if k % 2 else -1) for k, x in enumerate(points)])


def relax(
    problem: Problem,
    vertex: Vertex,
    box: Box | None,
    accuracy: float,
    ceiling: arb | None = None,
) -> Vertex | None:
    """The optimum, starting from `vertex`. None if there is none with an error under `ceiling`.

    Without a box, the constraints are left out too.
    """
    rows: list[Row] = []
    for _ in range(_MAX_ROUNDS):
        for _ in range(4 * len(vertex.rows)):
            row = (box and _outside(box, vertex)) or _worst(rows, vertex, accuracy)
            if not row:
                break
            problem.charge(3 + problem.degree**2 // 16)
            following = vertex.exchange(row)
            if following is None or (ceiling is not None and following.error >= ceiling):
                return None
            vertex = following
        rows = problem.critical_rows(vertex.coefficients, constrained=box is not None)
        if _worst(rows, vertex, accuracy) is None:
            break
        problem.charge(4 + problem.degree**2 // 8)
        vertex = vertex.slide(rows)
    return vertex


def _outside(box: Box, vertex: Vertex) -> Row | None:
    """A bound of the box that the vertex breaks."""
    tight = {(row.where, row.side, float(row.limit)) for row in vertex.rows if row.kind == RANGE}
    for power, (value, (low, high)) in enumerate(zip(vertex.coefficients, box, strict=True)):
        side, bound = (1, high) if value > high else (-1, low)
        if (
            side * (value - bound) > ZERO
            and not {
                (power, side, side * bound),
                (power, -side, -side * bound),
            }
            & tight
        ):
            return range_row(power, side, bound, len(box) - 1)
    return None


def _worst(rows: Sequence[Row], vertex: Vertex, accuracy: float) -> Row | None:
    """The row that fails by the most, measured by what is tolerated of its kind."""
    if not rows:
        return None
    size = abs(vertex.error)
    tolerated = size * accuracy
    worst, most = None, arb(1)
    for row, excess in zip(rows, excesses(rows, vertex.point), strict=True):
        if row.kind == ERROR:
            share = excess / tolerated
        elif row.margin > ZERO:
            share = 2 * excess / row.margin + 2
        else:
            share = excess / (size * _noise())
        if share > most:
            worst, most = row, share
    return worst


def _noise() -> arb:
    """A relative size below which a number is taken for rounding error."""
    return arb(2) ** -(ctx.prec // 2)

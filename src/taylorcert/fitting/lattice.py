"""The polynomials whose coefficients are multiples of given units, searched near a real optimum.

They form a lattice. LLL gives it a basis of short polynomials, and in that basis, centred on the
real optimum, doubles are precise enough whatever the degree and the interval.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from flint import arb, arb_mat, fmpz, fmpz_mat

from taylorcert.fitting.beam import near_points
from taylorcert.fitting.conditions import RANGE, ZERO, Problem, Row, range_row
from taylorcert.fitting.enumeration import Programme
from taylorcert.fitting.relaxation import Vertex
from taylorcert.fitting.spacing import Box, reach

_GUARD_BITS = 8
_POINTS_PER_TERM = 16
_MAX_NEAR = 6


class Lattice:
    """The multiples of `units` in the box, as far as they are floats.

    `scale` is a guess at what rounding will add to the error. A short polynomial also has small
    coefficients: `freedom` says how many whole significands count as much as the scale.
    """

    def __init__(
        self,
        problem: Problem,
        vertex: Vertex,
        units: list[float],
        box: Box,
        scale: arb,
        freedom: float = 1,
    ) -> None:
        problem.charge(30 + problem.degree**2 + problem.degree**3 // 24)
        self._problem, self._vertex, self._units, self._scale = problem, vertex, units, scale
        tops = [reach(step, problem.request.format) for step in units]
        self._box = [(max(a, -top), min(b, top)) for (a, b), top in zip(box, tops, strict=True)]
        self._free = free = [k for k, (low, high) in enumerate(box) if low < high]
        steps = arb_mat(len(box) + 1, len(free))
        for j, k in enumerate(free):
            steps[k, j] = units[k]

        significand = 2**problem.request.format.precision * len(box) * freedom
        resolution = scale / significand / 2**_GUARD_BITS
        reduced = self._embedding(steps, resolution).lll()
        self._basis = fmpz_mat(
            [[each >> _GUARD_BITS for each in row[: len(free)]] for row in reduced.tolist()]
        )
        squares = reduced * reduced.transpose()
        lengths = [(arb(squares[j, j]).sqrt() * resolution).mid() for j in range(len(free))]

        # The programme's unknowns count these lengths, and like t they are divided by the scale.
        change = [
            [*(entry / length for entry, length in zip(row, lengths, strict=True)), ZERO]
            for row in (steps * arb_mat(self._basis.transpose())).tolist()
        ]
        change[-1][-1] = arb(1)
        self._change = arb_mat(change)
        real = arb_mat([[vertex.coefficients[k] / units[k] for k in free]])
        centre = (real * arb_mat(self._basis.inv())).entries()
        self._origin = [*map(_nearest, centre)]
        centre = [float(each - whole) for each, whole in zip(centre, self._origin, strict=True)]
        self._programme = Programme(problem, centre, [float(each / scale) for each in lengths])

        # Least squares pulls the error towards the optimum's, and the coefficients towards 0.
        to_double = resolution / scale
        basis = _doubles(arb_mat(reduced) * to_double).T
        target = np.zeros(len(basis))
        target[: len(free)] = -_doubles(real * (to_double * 2**_GUARD_BITS))
        self._near = near_points(basis, np.array(centre), target, _POINTS_PER_TERM * len(box))
        self._tight = self._in_doubles(
            [row for row in vertex.rows if row.kind != RANGE or row.where in free]
        )
        self._programme.add(*self._tight)
        above, limits = self._in_doubles(problem.grid_rows)
        # The lower bound on the error mirrors the upper one, and together they leave 2t of room.
        below = np.column_stack([-above[:, :-1], above[:, -1]])
        self._programme.add(above, limits)
        self._programme.add(below, -2 * float(vertex.error / scale) * above[:, -1] - limits)

    def _embedding(self, steps: arb_mat, resolution: arb) -> fmpz_mat:
        """For each step, a row of integers: the step itself, and then what it does to the error."""
        vertex, scale = self._vertex, self._scale
        # Near the optimum the tight rows set the error, at their prices. Further out all rows do.
        share = (scale / (scale + vertex.error) / len(vertex.rows)).mid()
        priced = [*zip(vertex.rows, vertex.prices, strict=True)]
        priced += [(row, share) for row in self._problem.coarse_rows]
        weights = [price / resolution for _, price in priced]
        images = (arb_mat([row.terms for row, _ in priced]) * steps).transpose().tolist()
        return fmpz_mat(
            [
                [2**_GUARD_BITS * (i == j) for i in range(len(images))]
                + [_nearest(value * weight) for value, weight in zip(image, weights, strict=True)]
                for j, image in enumerate(images)
            ]
        )

    @property
    def is_exhausted(self) -> bool:
        return self._programme.is_exhausted

    def add(self, rows: Sequence[Row]) -> None:
        self._programme.add(*self._in_doubles(rows))

    def lower_ceiling(self, error: arb) -> None:
        self._programme.ceiling = float((error - self._vertex.error) / self._scale)

    def nearest(self) -> Iterator[list[float]]:
        """The few floats nearest the optimum, whether or not they meet the constraints."""
        for offsets in self._near[:_MAX_NEAR]:
            yield from self._if_in_box(offsets)

    def guide(self) -> list[float] | None:
        """A good point that need not be a float or meet the constraints."""
        if not len(self._near):
            return None
        errors, _ = self._programme.judge(self._near)
        return self._coefficients(self._near[errors.argmin()])

    def points(self, work: int) -> Iterator[list[float]]:
        """Coefficients that may beat the ceiling, as far as the rows added so far can tell."""
        problem, programme, near = self._problem, self._programme, self._near
        stop = problem.work + work
        bounds = [(k, side, self._box[k][side > 0]) for k in self._free for side in (1, -1)]
        self.add([range_row(*bound, problem.degree) for bound in bounds])
        for _ in range(_MAX_NEAR):
            errors, valid = programme.judge(near)
            hopeful = valid & (errors < programme.ceiling)
            if not hopeful.any():
                break
            near = near[hopeful][errors[hopeful].argsort(kind="stable")]
            yield from self._if_in_box(near[0])
            near = near[1:]
        with suppress(np.linalg.LinAlgError):
            for offsets in programme.solutions(self._tight[0], stop):
                yield from self._if_in_box(offsets)

    def _if_in_box(self, offsets: Sequence[float] | np.ndarray) -> Iterator[list[float]]:
        """The programme has a tolerance, and a coefficient just outside may not be a float."""
        coefficients = self._coefficients(offsets)
        if all(low <= c <= high for c, (low, high) in zip(coefficients, self._box, strict=True)):
            yield coefficients

    def _coefficients(self, offsets: Sequence[float] | np.ndarray) -> list[float]:
        point = [whole + int(offset) for whole, offset in zip(self._origin, offsets, strict=True)]
        multiples = (fmpz_mat([point]) * self._basis).entries()
        coefficients = [float(low) for low, _ in self._box]
        for k, multiple in zip(self._free, multiples, strict=True):
            coefficients[k] = float(arb(multiple) * self._units[k])
        return coefficients

    def _in_doubles(self, rows: Sequence[Row]) -> tuple[np.ndarray, np.ndarray]:
        terms = arb_mat([row.terms for row in rows])
        values = (terms * self._vertex.point).entries()
        limits = [
            float((row.limit - row.margin - value) / self._scale)
            for row, value in zip(rows, values, strict=True)
        ]
        matrix = _doubles(terms * self._change)
        sizes = np.maximum(np.abs(matrix).max(axis=1), 1e-300)
        return matrix / sizes[:, None], limits / sizes


def _doubles(matrix: arb_mat) -> np.ndarray:
    return np.array([*map(float, matrix.entries())]).reshape(matrix.nrows(), -1)


def _nearest(value: arb) -> fmpz:
    return (value + 0.5).mid().floor().unique_fmpz()

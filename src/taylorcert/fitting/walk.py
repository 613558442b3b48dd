"""A heuristic for formats that are coarse for the degree: let the spacings follow the results.

There the rounding of a few coefficients sets the error, and the best use of the others is to make
up for it. That takes them far from the real optimum, across many powers of two. So each step finds
a good lattice point, float or not, and takes the spacings of its coefficients for the next lattice.
"""

from collections.abc import Sequence

from flint import arb

from taylorcert.fitting.candidates import Record
from taylorcert.fitting.conditions import Problem
from taylorcert.fitting.lattice import Lattice
from taylorcert.fitting.relaxation import Vertex
from taylorcert.fitting.spacing import Box, unit

# How freely the coefficients may grow at each step: a leap, and then steps that settle.
_TRIPS = ((64, 1, 1), (4096, 4, 1, 1))
_HEADROOM = 1.2  # For a coefficient that is still on the move.
_WORTH_GOING_ON = 0.97


class Walk:
    def __init__(
        self, problem: Problem, record: Record, box: Box, optimum: Vertex, per_lattice: int
    ) -> None:
        self._problem, self._record, self._box, self._optimum = problem, record, box, optimum
        self._per_lattice = per_lattice
        self._real = optimum.within(box)
        rows = problem.coarse_rows
        self._sizes = [max(abs(row.terms[k]).mid() for row in rows) for k in range(len(box))]

    def improve(self, work: int) -> None:
        """Make trips from the best polynomial so far, while they pay."""
        problem, record = self._problem, self._record
        stop = problem.work + work
        while True:
            before = record.ceiling
            for freedoms in _TRIPS:
                if problem.work >= stop:
                    return
                self.trip(record.found[-1].coefficients, record.ceiling, freedoms)
            if not record.ceiling < before * _WORTH_GOING_ON:
                return

    def trip(self, values: Sequence[float], error: arb, freedoms: Sequence[float] = (1, 1)) -> None:
        """Start from these coefficients, expecting about this error."""
        problem, record, least = self._problem, self._record, self._optimum.error
        for freedom in freedoms:
            gap = (error - least).max(least / 1024).mid()
            units = [self._unit(k, value, gap) for k, value in enumerate(values)]
            lattice = Lattice(problem, self._optimum, units, self._box, gap, freedom)
            if (guide := lattice.guide()) is None:
                return
            values, reached = guide, problem.error_of(guide)
            if not reached.is_finite():
                return
            is_promising = freedom == 1 and reached < 1.5 * record.ceiling
            record.search(lattice, self._per_lattice if is_promising else 0)
            error = min(reached, record.ceiling)

    def _unit(self, power: int, value: float, gap: arb) -> float:
        fmt = self._problem.request.format
        has_moved = abs(value - self._real[power]) > abs(value) / 8
        # A unit whose whole effect is small beside the gap costs nothing, and gives room.
        harmless = float(gap / 4 / self._sizes[power]) * 2 ** (fmt.precision - 1)
        return unit(max(abs(value) * (_HEADROOM if has_moved else 1), harmless), fmt)

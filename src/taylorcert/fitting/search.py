"""The search at one degree. Its limits are counts of work, never times, so it repeats exactly."""

from functools import cached_property

import numpy as np
from flint import arb

from taylorcert.balls.precision import working_precision
from taylorcert.fitting.boxes import Boxes
from taylorcert.fitting.candidates import ACCURACY, Record
from taylorcert.fitting.conditions import Problem
from taylorcert.fitting.lattice import Lattice
from taylorcert.fitting.relaxation import first_vertex, relax
from taylorcert.fitting.request import EXACT_AT_ZERO, Request
from taylorcert.fitting.spacing import Box, narrowed, neighbours, unit
from taylorcert.fitting.walk import Walk

# The work for the boxes, before the walk and after it. Found by trial.
_FIRST_WORK, _LAST_WORK = 2500, 1500
_CUSHIONS = (2**4, 2**8, 2**12, 2**16, 2**20)


class Search:
    """`free` is the real optimum without the constraints, and `constrained` the one with them."""

    def __init__(self, request: Request, degree: int) -> None:
        self.problem = problem = Problem(request, degree)
        largest = request.format.largest
        self._box: Box = ((-largest, largest),) * (degree + 1)
        if EXACT_AT_ZERO in request.constraints:
            self._box = narrowed(self._box, 0, 1, 1)
        with working_precision(problem.bits):
            first = first_vertex(problem)
            self.free = relax(problem, first, None, ACCURACY) or first
            problem.set_margin(self.free.error)
            self.constrained = relax(problem, self.free, self._box, ACCURACY) or self.free

    @cached_property
    def record(self) -> Record:
        """The polynomials with float coefficients. Asking for them runs the search."""
        problem, optimum = self.problem, self.constrained
        terms = problem.degree + 1
        per_lattice = 100 + 40 * terms
        with working_precision(problem.bits), np.errstate(all="ignore"):
            record = Record(problem, self._constant())
            boxes = Boxes(problem, record, self._box, optimum)
            boxes.run(_FIRST_WORK, 4 * per_lattice)  # That usually settles it.
            if not boxes.is_complete and any(row.margin > 0 for row in optimum.rows):
                self._cushion(record)
            if boxes.is_open and record.ceiling > 2 * optimum.error:
                self._walk(record, per_lattice)
            boxes.run(_LAST_WORK, per_lattice)
        record.is_complete = boxes.is_complete
        return record

    def _cushion(self, record: Record) -> None:
        """Where p or its slope grazes 0, rounding tends to cross it. Round from further away."""
        vertex, fmt = self.constrained, self.problem.request.format
        for factor in _CUSHIONS:
            cushioned = self.problem.cushioned(factor)
            optimum = relax(cushioned, vertex, self._box, factor * 2.0**-24, record.ceiling)
            if optimum is None:
                return
            vertex = optimum
            units = [unit(value, fmt) for value in vertex.within(self._box)]
            lattice = Lattice(self.problem, vertex, units, self._box, vertex.error, 2**22 / factor)
            for coefficients in lattice.nearest():
                record.offer(coefficients)

    def _walk(self, record: Record, per_lattice: int) -> None:
        problem, optimum = self.problem, self.constrained
        walk = Walk(problem, record, self._box, optimum, per_lattice)
        walk.trip(optimum.within(self._box), record.ceiling)
        # At a point such as -16, p and its derivatives are multiples of their finest terms. A
        # lower degree with tiny terms above it can reach values in between.
        for spare in (n for n in (1, 4, 8) if 2 * n < problem.degree):
            lower = Search(problem.request, problem.degree - spare).constrained
            if lower.error < record.ceiling / 2:
                walk.trip(lower.within(self._box[:-spare]) + [0.0] * spare, record.ceiling / 4)
        walk.improve(30 * (problem.degree + 1) ** 2)

    def _constant(self) -> list[float]:
        """A positive constant meets every constraint, so there is always an answer."""
        problem = self.problem
        fmt, (low, high) = problem.request.format, self._box[0]
        least = float(problem.request.target(arb(problem.low)))
        value, _ = neighbours(min(max(least, low, 2.0**fmt.min_exponent), high), fmt)
        return [value] + [0.0] * problem.degree

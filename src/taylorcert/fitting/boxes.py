"""Branch and bound over boxes of coefficients, with a lattice in each.

Floats are evenly spaced only between two powers of two. So a box is searched with the spacings at
its real optimum, and what those leave out becomes further boxes.
"""

import heapq
import math
from collections.abc import Iterator
from itertools import count

from flint import arb

from taylorcert.fitting.candidates import ACCURACY, Record
from taylorcert.fitting.conditions import RANGE, ZERO, Problem
from taylorcert.fitting.lattice import Lattice
from taylorcert.fitting.relaxation import Vertex, relax
from taylorcert.fitting.spacing import Box, binade, narrowed, neighbours, unit


class Boxes:
    """The boxes that are still open, the one with the least bound first."""

    def __init__(self, problem: Problem, record: Record, box: Box, optimum: Vertex) -> None:
        self._problem, self._record = problem, record
        self._order = count()
        self._open = [(optimum.error, next(self._order), box, optimum, True)]
        self._root = optimum
        self._cut_short = False

    @property
    def is_open(self) -> bool:
        return bool(self._open and self._open[0][0] < self._record.ceiling)

    @property
    def is_complete(self) -> bool:
        """Whether every polynomial has been tried or ruled out, as far as doubles can tell."""
        return not (self.is_open or self._cut_short)

    def run(self, work: int, per_lattice: int) -> None:
        stop = self._problem.work + work
        while self.is_open and self._problem.work < stop:
            _, _, box, vertex, is_solved = heapq.heappop(self._open)
            if is_solved:
                for rise, part in self._explore(box, vertex, per_lattice):
                    self._push((vertex.error + rise).mid(), part, vertex, False)
                continue
            # The optimum only steers and prunes, so it need be no finer than the room that is left.
            ceiling = self._record.ceiling
            accuracy = min(float(ceiling / vertex.error - 1), 1) / 16
            if optimum := relax(self._problem, vertex, box, accuracy, ceiling):
                self._push(optimum.error, box, optimum, True)

    def _push(self, bound: arb, box: Box, vertex: Vertex, is_solved: bool) -> None:
        if bound < self._record.ceiling:
            heapq.heappush(self._open, (bound, next(self._order), box, vertex, is_solved))

    def _explore(self, box: Box, vertex: Vertex, work: int) -> Iterator[tuple[arb, Box]]:
        """Search a part of the box. Yield the other parts, with the least that each adds."""
        fmt, record = self._problem.request.format, self._record
        values = vertex.within(box)
        rates = _rates(vertex, box)

        def rise(k: int, to: float) -> arb:
            shift = to - vertex.coefficients[k]
            rate = rates[k][shift > 0]
            return (abs(shift) * rate).mid() if rate.is_finite() else rate

        free = [k for k, (low, high) in enumerate(box) if low < high]
        around = {k: neighbours(values[k], fmt) for k in free}
        costs = {k: min(rise(k, a), rise(k, b)) for k, (a, b) in around.items() if a < b}
        hardest = max(costs, key=costs.__getitem__, default=None)
        if hardest is None:
            record.offer(values)
        elif costs[hardest] > vertex.error / 4 and vertex is not self._root:
            # Rounding this one moves the others so far that their spacings are not known yet.
            (low, high), (below, above) = box[hardest], around[hardest]
            yield rise(hardest, below), narrowed(box, hardest, low, below)
            yield rise(hardest, above), narrowed(box, hardest, above, high)
            return

        if free:
            units = [unit(value, fmt) for value in values]
            finest = min((min(rates[k]) * units[k] / 4).mid() for k in free)
            scale = max((vertex.error * ACCURACY).mid(), finest, *costs.values())
            lattice = Lattice(self._problem, vertex, units, box, min(scale, record.ceiling))
            record.search(lattice, work)
            self._cut_short |= not lattice.is_exhausted
        for k in free:
            (low, high), (first, last) = box[k], binade(values[k], fmt)
            if low < first:
                below, _ = neighbours(math.nextafter(first, -math.inf), fmt)
                yield rise(k, below), narrowed(box, k, low, below)
            if last < high:
                _, above = neighbours(math.nextafter(last, math.inf), fmt)
                yield rise(k, above), narrowed(box, k, above, high)
            box = narrowed(box, k, max(low, first), min(high, last))


def _rates(vertex: Vertex, box: Box) -> list[list[arb]]:
    """For each coefficient, the least that the error rises per unit that it falls, and grows."""
    loose = [
        (i, price.max(ZERO).mid())
        for i, (row, price) in enumerate(zip(vertex.rows, vertex.prices, strict=True))
        if row.kind != RANGE or box[int(row.where)][0] < box[int(row.where)][1]
    ]
    rates, never = [], arb("inf")
    for entries in vertex.inverse.tolist()[:-1]:
        both = [never, never]
        for i, price in loose:
            if not entries[i].is_zero():
                grows = entries[i] < ZERO
                both[grows] = min(both[grows], abs(price / entries[i]).mid())
        rates.append(both)
    return rates

"""The best valid polynomials that a search has met so far."""

from typing import NamedTuple

from flint import arb, arb_mat

from taylorcert.fitting.conditions import ERROR, POSITIVE, ZERO, Problem, Row, excesses
from taylorcert.fitting.lattice import Lattice

ACCURACY = 2.0**-44  # Errors this close count as equal: the audit gives 12 digits.


class Candidate(NamedTuple):
    error: arb  # An estimate.
    coefficients: list[float]


class Record:
    """`found` lists ever better candidates. Only errors under `ceiling` are still of interest."""

    def __init__(self, problem: Problem, valid: list[float]) -> None:
        self._problem = problem
        self.found: list[Candidate] = []
        self._keep(Candidate(problem.error_of(valid), valid))
        self.is_complete = False  # Whether the search has ruled out all better ones.

    def offer(self, coefficients: list[float]) -> list[Row]:
        """Keep a polynomial if it is the best so far. Return the rows where it is worst."""
        balls = [*map(arb, coefficients)]
        rows = self._problem.critical_rows(balls)
        point = arb_mat(len(balls) + 1, 1, [*balls, ZERO])
        error = ZERO
        for row, excess in zip(rows, excesses(rows, point), strict=True):
            if row.kind == ERROR:
                error = max(error, excess.mid())
            elif excess > (-row.margin / 2 if row.kind == POSITIVE else ZERO):
                error = arb("inf")
        if error < self.ceiling:
            self._keep(Candidate(error, coefficients))
        return rows

    def _keep(self, candidate: Candidate) -> None:
        self.found.append(candidate)
        self.ceiling = (candidate.error * (1 - ACCURACY)).mid()

    def search(self, lattice: Lattice, work: int) -> None:
        """Offer the lattice's points, and teach it the rows at which each one is worst."""
        lattice.lower_ceiling(self.ceiling)
        for coefficients in lattice.points(work):
            lattice.add(self.offer(coefficients))
            lattice.lower_ceiling(self.ceiling)

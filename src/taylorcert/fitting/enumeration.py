"""A small integer programme in doubles, solved by branch and bound with the dual simplex method.

The unknowns are (y, t), and t is to be least subject to rows·(y, t) ≤ limits. Each y[j] must be
(z[j] - centre[j])·spacing[j] for an integer z[j]. They are fixed from the last to the first.
"""

import heapq
import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np

_TOLERANCE = 1e-10
_LEAST_PIVOT = 1e-11


class Meter(Protocol):
    work: int  # Each pivot adds 1.


class Corner(NamedTuple):
    """A point where as many rows as there are unknowns are tight."""

    inverse: np.ndarray  # The transposed inverse of those rows.
    point: np.ndarray
    loose: np.ndarray  # 1 for a row that may leave, and 0 for an equation.
    checked: int = 0  # How many of the programme's rows it is known to meet.


# A bound on t, a serial number, the parent, the integers fixed so far, and the next one's range.
_Branch = tuple[float, int, Corner, tuple[int, ...], float, float]


class Programme:
    def __init__(self, meter: Meter, centre: list[float], spacing: list[float]) -> None:
        self._centre, self._spacing = centre, spacing
        self._rows, self._limits = np.empty((0, len(centre) + 1)), np.empty(0)
        self.ceiling = math.inf  # Only points with t below this are wanted.
        self._meter = meter
        self.is_exhausted = False

    def add(self, rows: np.ndarray, limits: np.ndarray) -> None:
        """Add rows of unit length. That may be done between two points of `solutions`."""
        self._rows = np.concatenate([self._rows, rows])
        self._limits = np.concatenate([self._limits, limits])

    def judge(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row of integers, the least t, and whether it meets the rows that lack t."""
        excesses = self._rows[:, :-1] @ ((points - self._centre) * self._spacing).T
        excesses -= self._limits[:, None]
        has_t = self._rows[:, -1] < 0
        errors = (excesses[has_t] / -self._rows[has_t, -1:]).max(axis=0)
        return errors, (excesses[~has_t] <= _TOLERANCE * (1 + abs(errors))).all(axis=0)

    def solutions(self, tight: np.ndarray, stop: int) -> Iterator[list[int]]:
        """Integer points under the ceiling, which the caller lowers as it accepts them.

        Each dive starts from the most promising open branch and takes the nearest integers.
        """
        start = Corner(np.linalg.inv(tight.T), np.zeros(len(tight)), np.ones(len(tight)))
        order, top = count(), len(self._centre) - 1
        branches: list[_Branch] = [(0.0, next(order), start, (), -math.inf, math.inf)]
        while branches:
            if self._meter.work >= stop:
                return
            bound, _, parent, fixed, low, high = heapq.heappop(branches)
            corner = self._settle(parent) if bound < self.ceiling else None
            while corner is not None and len(fixed) <= top:
                j = top - len(fixed)
                real = self._centre[j] + corner.point.item(j) / self._spacing[j]
                if not math.isfinite(real):
                    corner = None
                    break
                z = int(min(max(round(real), low), high))
                child = self._fix(corner, j, (z - self._centre[j]) * self._spacing[j])
                for side, first, last in ((-1, low, z - 1), (1, z + 1, high)):
                    bound = self._bound(corner, j, (z + side - real) * self._spacing[j])
                    if side * (z - real) >= 0:  # t is convex in z, so past the child it is no less.
                        bound = math.inf if child is None else max(bound, child.point.item(-1))
                    if first <= last and bound < self.ceiling:
                        heapq.heappush(branches, (bound, next(order), corner, fixed, first, last))
                corner, fixed, low, high = child, (z, *fixed), -math.inf, math.inf
            if corner is not None:
                yield list(fixed)
        self.is_exhausted = True

    def _bound(self, corner: Corner, j: int, shift: float) -> float:
        """A lower bound on t once y[j] has moved by `shift`."""
        weights = corner.inverse[:, j] * (-math.copysign(1, shift)) * corner.loose
        return corner.point.item(-1) + abs(shift) * _ratios(corner, weights).min()

    def _fix(self, corner: Corner, j: int, value: float) -> Corner | None:
        """The optimum with y[j] = value."""
        excess = corner.point.item(j) - value
        for side in (1, -1) if abs(excess) <= _TOLERANCE * _size(corner) else (np.sign(excess),):
            moved = self._pivot(corner, side * corner.inverse[:, j], side * excess, loose=0)
            if moved is not None:
                return self._settle(moved)
        return None

    def _settle(self, corner: Corner) -> Corner | None:
        """Pivot until no row fails. None if that takes t to the ceiling."""
        for _ in range(8 * len(corner.point)):
            if not corner.point.item(-1) < self.ceiling:
                return None
            if corner.checked == len(self._limits):
                return corner
            excesses = self._rows.dot(corner.point)
            excesses -= self._limits
            worst = excesses.argmax()
            excess = excesses.item(worst)
            if excess <= _TOLERANCE * _size(corner):
                return Corner(corner.inverse, corner.point, corner.loose, len(self._limits))
            moved = self._pivot(corner, corner.inverse.dot(self._rows[worst]), excess, loose=1)
            if moved is None:
                return None
            corner = moved
        return None

    def _pivot(
        self, corner: Corner, weights: np.ndarray, excess: float, loose: int
    ) -> Corner | None:
        """Bring in the row that is this combination of the tight ones, and fails by `excess`."""
        self._meter.work += 1
        ratios = _ratios(corner, weights * corner.loose)
        leaving = ratios.argmin()
        if not corner.point.item(-1) + excess * ratios.item(leaving) < self.ceiling:
            return None
        direction = corner.inverse[leaving] / weights[leaving]
        inverse = corner.inverse - weights[:, None] * direction
        inverse[leaving] = direction
        flags = corner.loose
        if not loose:
            flags = flags.copy()
            flags[leaving] = 0
        return Corner(inverse, corner.point - excess * direction, flags)


def _ratios(corner: Corner, weights: np.ndarray) -> np.ndarray:
    """For each tight row, how fast t rises if that one leaves; infinite if it cannot."""
    return np.where(weights > _LEAST_PIVOT, np.abs(corner.inverse[:, -1]) / weights, np.inf)


def _size(corner: Corner) -> float:
    return 1 + abs(corner.point.item(-1))

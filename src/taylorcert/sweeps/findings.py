"""What is found in a stretch of results, in a form that adds up in constant memory."""

from bisect import bisect_right
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from taylorcert.sweeps.floatline import ordinals
from taylorcert.sweeps.references import ROUNDING, SIZE_ERROR, Reference, Zone

MAX_SUSPECTS = 4096


class Point(NamedTuple):
    x: float
    y: float


class Outcome(Enum):
    NEGATIVE = "negative"
    ZERO = "zero"
    INFINITE = "+inf"
    MINUS_INFINITE = "-inf"
    NAN = "NaN"
    FLUSHED = "flushed"  # A zero that the reference allows.
    FINITE = "finite"  # Counted only where the true value overflows.


@dataclass(frozen=True)
class Tally:
    """How many results are of some kind, and the one whose input is nearest zero."""

    count: int = 0
    witness: Point | None = None

    def __add__(self, other: "Tally") -> "Tally":
        witnesses = filter(None, (self.witness, other.witness))
        nearest = min(witnesses, key=lambda point: (abs(point.x), -point.x), default=None)
        return Tally(self.count + other.count, nearest)

    def __bool__(self) -> bool:
        return self.count > 0


class Descent(NamedTuple):
    """A step down between successive inputs, by `ulps` floats."""

    ulps: int
    before: Point
    after: Point


class Relative(NamedTuple):
    """No relative error exceeds `ceiling`, and the one at `point` comes nearest."""

    ceiling: float
    point: Point


@dataclass(frozen=True)
class Suspects:
    """The results that might have the worst error: rows of x, y and a ceiling on the error."""

    rows: np.ndarray
    floor: float  # The worst error is at least this.
    rest: float = 0.0  # A ceiling on the suspects for which there was no room.

    def __add__(self, other: "Suspects") -> "Suspects":
        rows = np.concatenate([self.rows, other.rows])
        return Suspects(rows, max(self.floor, other.floor), max(self.rest, other.rest)).pruned()

    def pruned(self) -> "Suspects":
        rows = self.rows[_may_reach(self.rows[:, 2], self.floor)]
        if len(rows) <= MAX_SUSPECTS:
            return Suspects(rows, self.floor, self.rest)
        rows = rows[np.argpartition(-rows[:, 2], MAX_SUSPECTS)]
        return Suspects(rows[:MAX_SUSPECTS], self.floor, max(self.rest, rows[MAX_SUSPECTS, 2]))


def _may_reach(ceilings: np.ndarray, floor: float) -> np.ndarray:
    return np.flatnonzero(ceilings >= floor * (1 - 4 * ROUNDING))


@dataclass
class Findings:
    """Add stretches in ascending order: a descent can lie between two of them."""

    reference: Reference
    count: int = 0
    first: Point | None = None
    last: Point | None = None
    tallies: dict[tuple[Zone, Outcome], Tally] = field(default_factory=dict)
    suspects: dict[Zone, Suspects] = field(default_factory=dict)
    descents: int = 0
    descent: Descent | None = None  # The deepest.
    relative: Relative | None = None  # Where the true value is normal.

    def scan(self, x: np.ndarray, y: np.ndarray) -> None:
        """Add the results `y` at the ascending inputs `x`."""
        cuts = self.reference.cuts
        inside = cuts[bisect_right(cuts, float(x[0])) : bisect_right(cuts, float(x[-1]))]
        starts = np.searchsorted(x.astype(np.float64), inside).tolist() if inside else []
        for start, stop in pairwise([0, *starts, len(x)]):
            if start < stop:
                self._scan_piece(x[start:stop], y[start:stop])

    def absorb(self, later: "Findings") -> None:
        assert later.first and later.last
        self._extend(later.count, later.first, later.last)
        for key, tally in later.tallies.items():
            self._add_tally(key, tally)
        for zone, suspects in later.suspects.items():
            self._add_suspects(zone, suspects)
        if later.descent:
            self._add_descents(later.descents, later.descent)
        if later.relative:
            self._add_relative(later.relative)

    def _scan_piece(self, x: np.ndarray, y: np.ndarray) -> None:
        first, last = Point(float(x[0]), float(y[0])), Point(float(x[-1]), float(y[-1]))
        self._extend(len(x), first, last)
        # Most floats are so small or so large that neighbours share a result. Then the two ends of
        # each run stand for it.
        weights = None
        ends = _ends_of_long_runs(y)
        if ends is not None and self.reference.is_plain(first.x, last.x):
            x, y, weights = x[ends], y[ends], np.append(ends[1:] - ends[:-1], 1)
        self._find_descents(x, y)
        zone = self.reference.zone(first.x)
        if zone is Zone.OVERFLOW or not (y.min() > 0 and y.max() < np.inf):
            measured = self._tally_outcomes(zone, x, y, weights)
            x, y = x[measured], y[measured]
        if zone is not Zone.OVERFLOW and len(x):
            ceilings, floor = self.reference.error_bounds(x, y)
            kept = _may_reach(ceilings, floor)
            rows = np.array([x[kept], y[kept], ceilings[kept]], np.float64).T
            self._add_suspects(zone, Suspects(rows, floor))
            if zone is Zone.NORMAL:
                self._find_relative(x, y, ceilings, floor)

    def _find_relative(self, x: np.ndarray, y: np.ndarray, ulps: np.ndarray, floor: float) -> None:
        ends = self.reference.sizes(x[[0, -1]])
        if ends is None or (self.relative and ulps.max() < 0.99 * self.relative.ceiling * ends[0]):
            return
        # The sizes rise, so only errors near the largest in ulps can be the largest relatively.
        kept = np.flatnonzero(ulps >= 0.99 * floor * (ends[0] / ends[1]))
        errors = ulps[kept] / self.reference.sizes(x[kept])
        at = kept[errors.argmax()]
        ceiling = float(errors.max()) * (1 + 2 * SIZE_ERROR)
        self._add_relative(Relative(ceiling, Point(float(x[at]), float(y[at]))))

    def _add_relative(self, found: Relative) -> None:
        self.relative = max(self.relative or found, found)

    def _extend(self, count: int, first: Point, last: Point) -> None:
        if self.last and first.y < self.last.y:
            self._find_descents(*np.array([self.last, first]).T)
        self.count += count
        self.first, self.last = self.first or first, last

    def _find_descents(self, x: np.ndarray, y: np.ndarray) -> None:
        at = (y[1:] < y[:-1]).nonzero()[0]
        if not len(at):
            return
        above, below = (ordinals(y[i], self.reference.fmt).view(np.uint64) for i in (at, at + 1))
        drops = above - below  # Unsigned, because float64 can drop by more than 2^63.
        deepest = at[drops == drops.max()]
        i = deepest[np.abs(x[deepest]).argmin()]
        before, after = (Point(float(x[j]), float(y[j])) for j in (i, i + 1))
        self._add_descents(len(at), Descent(int(drops.max()), before, after))

    def _tally_outcomes(
        self, zone: Zone, x: np.ndarray, y: np.ndarray, weights: np.ndarray | None
    ) -> np.ndarray:
        """Returns which results have an error to measure."""
        finite, flushes = np.isfinite(y), float(x[0]) < self.reference.flushed_below
        zero = y == 0
        kinds = {Outcome.NEGATIVE: (y < 0) & finite}
        kinds[Outcome.FLUSHED if flushes else Outcome.ZERO] = zero
        if not finite.all():
            kinds[Outcome.INFINITE], kinds[Outcome.MINUS_INFINITE] = y == np.inf, y == -np.inf
            kinds[Outcome.NAN] = np.isnan(y)
        if zone is Zone.OVERFLOW:
            kinds[Outcome.FINITE] = finite
        for kind, mask in kinds.items():
            at = mask.nonzero()[0]
            if len(at):
                i = at[np.abs(x[at]).argmin()]
                count = len(at) if weights is None else int(weights[at].sum())
                self._add_tally((zone, kind), Tally(count, Point(float(x[i]), float(y[i]))))
        return finite & ~zero if flushes else finite

    def _add_tally(self, key: tuple[Zone, Outcome], tally: Tally) -> None:
        self.tallies[key] = self.tallies.get(key, Tally()) + tally

    def _add_suspects(self, zone: Zone, suspects: Suspects) -> None:
        known = self.suspects.get(zone)
        self.suspects[zone] = known + suspects if known else suspects.pruned()

    def _add_descents(self, count: int, descent: Descent) -> None:
        self.descents += count
        both = (self.descent or descent, descent)
        self.descent = max(both, key=lambda each: (each.ulps, -abs(each.before.x)))


def _ends_of_long_runs(y: np.ndarray) -> np.ndarray | None:
    """The first and last index of each run of equal results, unless the runs are short."""
    bits = y.view(f"int{8 * y.itemsize}")
    changed = bits[1:] != bits[:-1]
    changes = np.count_nonzero(changed)
    if 8 * (changes + 1) > len(y):
        return None
    if not changes:
        return np.array([0, len(y) - 1])
    ends = np.empty(len(y), bool)
    ends[0] = ends[-1] = True
    np.logical_or(changed[:-1], changed[1:], out=ends[1:-1])
    return ends.nonzero()[0]

"""A tile of an array, so that each kernel is written once for every layout.

A tile is one row, or one row to each lane. A length that is no multiple of
the lanes ends with a vector that overlaps the one before it, so nothing reads past an array.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from taylorcert.kernels.arithmetic import two_sum
from taylorcert.kernels.fused.memory import Memory
from taylorcert.kernels.fused.simd import (
    DOUBLE,
    INT64,
    Value,
    Variable,
    counting,
    maximum,
    minimum,
    when,
    where,
)
from taylorcert.kernels.fused.variant import Variant


class Step(NamedTuple):
    """One vector of a tile."""

    offset: Value
    first_class: Value
    fresh: Value | None = None  # In an overlapping vector, the lanes not yet seen.


class Place(NamedTuple):
    """Where a tile lies in the arrays."""

    start: Value
    classes: Value
    stride: Value  # From one class to the next.
    row: Value  # The number of its first row.


class Tile:
    def __init__(
        self, variant: Variant, arrays: dict[str, Memory], place: Place, irregular: Variable
    ) -> None:
        self.form, self.arrays, self.dtype = variant.form, arrays, arrays["x"].dtype
        self.lanes = variant.layout.lanes
        self.across = variant.layout.kind in ("across", "short")  # Each lane has its own row.
        self.full = self.dtype == "float64"  # No spare precision.
        self._start, self._classes, self._inner, self._row = place
        self._irregular = irregular

    def steps(self) -> Iterator[Step]:
        """Emit a loop over the tile. The caller's loop body is emitted once for each yield."""
        zero = self._start.filled(0)
        if self.across:
            with counting(zero, self._classes) as k:
                yield Step(self._start + k * self._inner, k)
        else:
            last, spare = self._classes - self.lanes, self._classes % self.lanes
            with counting(zero, last + 1, self.lanes) as k:
                yield Step(self._start + k, k)
            with when(spare > 0):
                yield Step(self._start + last, last, self._lane_numbers() >= self.lanes - spare)

    def step_holding(self, label: Value) -> Step:
        """In a tile of one row, a vector with this class in it. In bounds even for a bad label."""
        first = maximum(minimum(label, self._classes - self.lanes), label.filled(0))
        return Step(self._start + first, first)

    def load(self, name: str, step: Step) -> Value:
        return self.arrays[name].load(step.offset, self.lanes)

    def store(self, name: str, step: Step, value: Value) -> None:
        self.arrays[name].store(step.offset, value)
        if not self.across:  # Passes alternate, so each fetches for the next to keep memory busy.
            self.arrays["x"].prefetch(step.offset + self._classes, to_write=False)

    def load_by_class(self, name: str, step: Step) -> Value:
        return self.arrays[name].load(step.first_class, 1 if self.across else self.lanes)

    def load_by_row(self, name: str) -> Value:
        return self.arrays[name].load(self._row, self.lanes if self.across else 1)

    def store_by_row(self, name: str, value: Value) -> None:
        self.arrays[name].store(self._row, value)

    def number(self, name: str) -> Value:
        """An argument that is an array of one element."""
        return self.arrays[name].load(self._start.filled(0), 1)

    def is_class(self, step: Step, label: Value) -> Value:
        if self.across:
            return label.equals(step.first_class)
        return self._lane_numbers().equals(label - step.first_class)

    def remembering(
        self, compute: Callable[[Step], Value]
    ) -> tuple[Callable[[Step], Value], Callable[[Step], Value]]:
        """`compute` for a first pass, and a cheaper way to the same value for later ones."""
        scratch = self.arrays.get("scratch")

        def slot(step: Step) -> Value:
            if self.across:
                return step.first_class * self.lanes
            # An overlapping vector gets a whole slot: a load that spans two stores would stall.
            return step.first_class if step.fresh is None else self._classes & -self.lanes

        def first(step: Step) -> Value:
            value = compute(step)
            if scratch:
                scratch.store(slot(step), value)
            if "out" in self.arrays and not self.across:
                self.arrays["out"].prefetch(step.offset, to_write=True)
            return value

        def again(step: Step) -> Value:
            return scratch.load(slot(step), self.lanes) if scratch else compute(step)

        return first, again

    def variable(self, initial: float) -> Variable:
        return Variable(self._start.vector([initial] * self.lanes, DOUBLE))

    def largest(self, of: Callable[[Step], Value]) -> Value:
        peak = self.variable(-float("inf"))
        for step in self.steps():
            peak.value = maximum(of(step), peak.value)
        return peak.value if self.across else peak.value.fold(maximum, -float("inf"))

    def report(self, irregular: Value) -> None:
        """Tell the caller that some row needs the portable kernels."""
        self._irregular.value |= irregular.any()

    def _lane_numbers(self) -> Value:
        return self._start.vector(range(self.lanes), INT64)


class Sum:
    """A sum along the rows of a tile; compensated for float64, which has no wider type."""

    def __init__(self, tile: Tile, compensated: bool = False) -> None:
        self._along_lanes = not tile.across
        self._sum = tile.variable(-0.0)  # Adding -0 changes nothing, so the compiler can drop it.
        self._error = tile.variable(-0.0) if compensated and tile.full else None

    def add(self, step: Step, term: Value) -> None:
        if step.fresh is not None:
            term = where(step.fresh, term, 0.0)
        if self._error is None:
            self._sum.value += term
        else:
            self._sum.value, error = two_sum(self._sum.value, term)
            self._error.value += error

    def result(self) -> Value:
        total = self._sum.value
        if self._error is None:
            return total.fold(Value.__add__, -0.0) if self._along_lanes else total
        error = self._error.value
        while self._along_lanes and total.lanes > 1:
            total, new_error = two_sum(*total.halves(-0.0))
            low, high = error.halves(-0.0)
            error = low + high + new_error
        return total + error

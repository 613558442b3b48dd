"""Walking an array a tile at a time, so that each kernel is written once for every layout.

A tile is one row, or in the "across" layout one row to each lane. A length that is no multiple of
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


class Tile:
    def __init__(
        self,
        variant: Variant,
        arrays: dict[str, Memory],
        shape: tuple[Value, Value],
        position: tuple[Value, Value],
        irregular: Variable,
    ) -> None:
        self.form, self.arrays, self.dtype = variant.form, arrays, arrays["x"].dtype
        self.kind, self.lanes = variant.layout
        self.full = self.dtype == "float64"  # No spare precision.
        self._classes, self._inner = shape
        outer, column = position
        self._start = outer * self._classes * self._inner + column
        self._row = outer * self._inner + column
        self._irregular = irregular

    def steps(self) -> Iterator[Step]:
        """Emit a loop over the tile. The caller's loop body is emitted once for each yield."""
        zero = self._start.filled(0)
        if self.kind == "short":
            yield Step(self._start, zero)
        elif self.kind == "across":
            with counting(zero, self._classes) as k:
                yield Step(self._start + k * self._inner, k)
        else:
            last, spare = self._classes - self.lanes, self._classes % self.lanes
            with counting(zero, last + 1, self.lanes) as k:
                yield Step(self._start + k, k)
            with when(spare > 0):
                yield Step(self._start + last, last, self._lane_numbers() >= self.lanes - spare)

    def load(self, name: str, step: Step) -> Value:
        return self.arrays[name].load(step.offset, self.lanes)

    def store(self, name: str, step: Step, value: Value) -> None:
        self.arrays[name].store(step.offset, value)

    def load_by_class(self, name: str, step: Step) -> Value:
        return self.arrays[name].load(step.first_class, 1 if self.kind == "across" else self.lanes)

    def load_by_row(self, name: str) -> Value:
        return self.arrays[name].load(self._row, self.lanes if self.kind == "across" else 1)

    def store_by_row(self, name: str, value: Value) -> None:
        self.arrays[name].store(self._row, value)

    def number(self, name: str) -> Value:
        """An argument that is an array of one element."""
        return self.arrays[name].load(self._start.filled(0), 1)

    def is_class(self, step: Step, label: Value) -> Value:
        if self.kind == "across":
            return label.equals(step.first_class)
        return self._lane_numbers().equals(label - step.first_class)

    def remembering(
        self, compute: Callable[[Step], Value]
    ) -> tuple[Callable[[Step], Value], Callable[[Step], Value]]:
        """`compute` for a first pass, and a cheaper way to the same value for later ones."""
        if self.kind != "short" and "scratch" not in self.arrays:
            return compute, compute
        held = self.variable(0.0)

        def slot(step: Step) -> Value:
            return step.first_class * (self.lanes if self.kind == "across" else 1)

        def first(step: Step) -> Value:
            held.value = value = compute(step)
            if self.kind != "short":
                self.arrays["scratch"].store(slot(step), value)
            return value

        def again(step: Step) -> Value:
            if self.kind == "short":
                return held.value
            return self.arrays["scratch"].load(slot(step), self.lanes)

        return first, again

    def variable(self, initial: float) -> Variable:
        return Variable(self._start.vector([initial] * self.lanes, DOUBLE))

    def largest(self, of: Callable[[Step], Value]) -> Value:
        peak = self.variable(-float("inf"))
        for step in self.steps():
            peak.value = maximum(of(step), peak.value)
        return peak.value if self.kind == "across" else peak.value.fold(maximum, -float("inf"))

    def report(self, irregular: Value) -> None:
        """Tell the caller that some row needs the portable kernels."""
        self._irregular.value |= irregular.any()

    def _lane_numbers(self) -> Value:
        return self._start.vector(range(self.lanes), INT64)


class Sum:
    """A sum along the rows of a tile; compensated for float64, which has no wider type."""

    def __init__(self, tile: Tile, compensated: bool = False) -> None:
        self._along_lanes = tile.kind != "across"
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


def positions(
    variant: Variant, first: Value, stop: Value, inner: Value
) -> Iterator[tuple[Value, Value]]:
    """Emit a loop over the tiles numbered first to stop, yielding (outer index, first column)."""
    kind, lanes = variant.layout
    if kind != "across":
        with counting(first, stop) as outer:
            yield outer, outer.filled(0)
        return
    per_outer = (inner + (lanes - 1)) // lanes
    outer_index, column = Variable(first // per_outer), Variable(first % per_outer * lanes)
    with counting(first, stop):
        yield outer_index.value, minimum(column.value, inner - lanes)
        wraps = column.value + lanes >= inner
        outer_index.value += wraps.cast("zext", INT64)
        column.value = where(wraps, 0, column.value + lanes)

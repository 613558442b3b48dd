"""Rows as a tile of memory, so that a kernel emits machine code for any layout.

A tile is one row, or one row to each lane. A length that is no multiple of the lanes ends with a
vector that overlaps the one before it, so nothing reads past an array.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from taylorcert.kernels.fused import cpu, elementary, simd
from taylorcert.kernels.fused.memory import Memory
from taylorcert.kernels.fused.reductions import Reduction
from taylorcert.kernels.fused.simd import (
    DOUBLE,
    FLOAT,
    INT64,
    Value,
    Variable,
    align,
    counting,
    when,
    where,
)
from taylorcert.kernels.fused.variant import MOST_PARTIALS, Variant
from taylorcert.kernels.jobs import BY_CLASS, SINGLE
from taylorcert.kernels.rows import ACCURATE_SUM, MAX, SUM, Pass, Rows
from taylorcert.kernels.weights import LARGEST_REGULAR_TOTAL


class Vector(NamedTuple):
    """A step: consecutive lanes from `offset`, or with `label` one entry of each row."""

    offset: Value
    first_class: Value
    fresh: Value | None = None  # In an overlapping vector, the lanes not yet seen.
    label: Value | None = None


class Place(NamedTuple):
    """Where a tile lies in the arrays."""

    start: Value
    classes: Value
    stride: Value  # From one class to the next.
    row: Value  # The number of its first row.
    segment: Value | None = None


class Shared(NamedTuple):
    """What all the tiles of a thread have in common."""

    variant: Variant
    numbers: dict[str, Value]
    pass_number: Value  # The only pass that a split kernel makes in this launch.
    irregular: Variable


class Tile(Rows):
    xp, bits, regular, exp_boost = simd, 64, True, elementary.EXP_BOOST

    def __init__(self, shared: Shared, arrays: dict[str, Memory], place: Place) -> None:
        self._shared, self._arrays, self._place = shared, arrays, place
        super().__init__(shared.variant.job)
        self.classes = place.classes
        self.spare = arrays["x"].dtype != "float64"
        self._lanes = shared.variant.layout.lanes
        self._across = shared.variant.layout.kind in ("across", "short")  # A row to each lane.
        self._row_lanes = self._lanes if self._across else 1
        self.passes = self._slots_taken = self._partials_taken = 0

    def has(self, name: str) -> bool:
        return name in self._arrays

    def option(self, name: str) -> Value:
        value = self._shared.numbers[name]
        # Without AVX-512, widening the answer of a float32 comparison costs more than it saves.
        narrow = name == "mask_below" and self.spare and cpu.has_avx512()
        return value.cast("fptrunc", FLOAT) if narrow else value

    def load(self, name: str, step: Vector) -> Value:
        memory = self._arrays[name]
        if step.label is not None:
            return memory.gather(step.label if name in BY_CLASS else step.offset)
        if name in BY_CLASS:
            return memory.load(step.first_class, 1 if self._across else self._lanes)
        return memory.load(step.offset, self._lanes)

    def load_by_row(self, name: str) -> Value:
        if name in SINGLE:
            return self._arrays[name].load(self._place.row.filled(0), 1)
        return self._arrays[name].load(self._place.row, self._row_lanes)

    def store_by_row(self, name: str, value: Value) -> None:
        self._arrays[name].store(self._place.row, *align(value, lanes=self._row_lanes))

    def step_at(self, label: Value) -> Vector:
        offsets = self._place.start + label * self._place.stride + self._numbered(self._row_lanes)
        return Vector(offsets, label, label=label)

    def is_class(self, step: Vector, label: Value) -> Value:
        if self._across or step.label is not None:
            return label == step.first_class
        return self._numbered(self._lanes) == label - step.first_class

    def reduce(self, terms: Callable[[Vector], Sequence[Value]], *ways: str) -> list[Value]:
        ways = tuple(SUM if way == ACCURATE_SUM and self.spare else way for way in ways)
        with self._this_pass():
            running = [Reduction(way, self._zeros(way, self._lanes)) for way in ways]
            for step in self._steps():
                for each, term in zip(running, terms(step), strict=True):
                    each.add(term, step.fresh)
                if ways[0] != MAX:
                    self._prefetch(step)
            results = [each.result(along_lanes=not self._across) for each in running]
            if not self._is_split():
                return results
            firsts = [self._store_partial(each) for each in results]
        return [self._combined(first, way) for first, way in zip(firsts, ways, strict=True)]

    def store(self, result: Pass) -> None:
        with self._this_pass():
            for step in self._steps():
                self._arrays["out"].store(step.offset, result(step))

    def _prefetch(self, step: Vector) -> None:
        """While a row is being weighed, fetch the place for its result, and the next row."""
        if self._across or self._is_split():
            return
        if self.has("out"):
            self._arrays["out"].prefetch(step.offset, to_write=True)
        ahead = simd.maximum(self.classes, self.classes.filled(512))
        self._arrays["x"].prefetch(step.offset + ahead, to_write=False)

    def remembered(self, compute: Pass, costly: bool = False) -> Pass:
        kept: list[tuple[int, int]] = []  # The pass that fills its slot, and the slot.

        def keep(step: Vector) -> Value:
            if step.label is None and not kept and self._slots_taken < self._shared.variant.slots:
                kept.append((self.passes, self._slots_taken))
                self._slots_taken += 1
            if step.label is not None or not kept:
                return compute(step)
            (filling, slot), scratch = kept[0], self._arrays["scratch"]
            offset = self._shared.numbers["slot_size"] * slot + self._offset_in_slot(step)
            if filling < self.passes:
                return scratch.load(offset, self._lanes)
            scratch.store(offset, value := compute(step))
            return value

        return super().remembered(keep if costly else compute)

    def checked_total(self, total: Value) -> Value:
        irregular = ~(total < LARGEST_REGULAR_TOTAL[64])
        self.store_by_row("irregular", irregular)
        self._shared.irregular.value |= irregular.any()
        if self.has("totals"):
            self.store_by_row("totals", total)
        return total

    def as_number(self, condition: Value) -> Value:
        return where(condition, 1.0, 0.0)

    def exp(self, x: Value, correction: Value | None = None) -> Value:
        return elementary.boosted_exp(x, not self.spare, correction)

    def log(self, x: Value) -> Value:
        return elementary.log(x, not self.spare)

    def root(self, count: Value, order: int) -> Value:
        # Most rows have as many unmasked entries as the one before.
        known, root = (Variable(count.filled(0.0), lasting=True) for _ in range(2))
        with when((~(count == known.value)).any()):
            power = elementary.boosted_exp(elementary.log(count, True) / order, True)
            known.value, root.value = count, where(count == 0.0, 0.0, power / self.exp_boost)
        return root.value

    def _steps(self) -> Iterator[Vector]:
        """Emit a loop over the tile. The caller's loop body is emitted once for each yield."""
        start, classes, stride = self._place[:3]
        if self._across:
            with counting(start.filled(0), classes) as k:
                yield Vector(start + k * stride, k)
        else:
            last, left_over = classes - self._lanes, classes % self._lanes
            with counting(start.filled(0), last + 1, self._lanes) as k:
                yield Vector(start + k, k)
            with when(left_over > 0):
                fresh = self._numbered(self._lanes) >= self._lanes - left_over
                yield Vector(start + last, last, fresh)
        self.passes += 1

    def _offset_in_slot(self, step: Vector) -> Value:
        if self._across:
            return step.first_class * self._lanes
        # An overlapping vector gets a place of its own: a load that spans two stores would stall.
        return step.first_class if step.fresh is None else self.classes & -self._lanes

    def _zeros(self, way: str, lanes: int) -> Value:
        # Of narrow logits the largest is narrow too, unless a margin has been taken from one.
        narrow = way == MAX and self.spare and not self.job.margin
        return self._place.start.vector([0.0] * lanes, FLOAT if narrow else DOUBLE)

    def _numbered(self, lanes: int) -> Value:
        return self._place.start.vector(range(lanes), INT64)

    def _is_split(self) -> bool:
        return self._place.segment is not None

    def _this_pass(self) -> AbstractContextManager[None]:
        return when(self._shared.pass_number == self.passes) if self._is_split() else nullcontext()

    def _store_partial(self, value: Value) -> int:
        """Keep a segment's result, and return its number."""
        number, self._partials_taken = self._partials_taken, self._partials_taken + 1
        assert number < MOST_PARTIALS
        self._arrays["partials"].store(self._partials_at(number) + self._place.segment, value)
        return number

    def _partials_at(self, number: int) -> Value:
        return (self._place.row * MOST_PARTIALS + number) * self._shared.numbers["segments"]

    def _combined(self, number: int, way: str) -> Value:
        """The row's result. It is garbage, and unused, until the launch after its own."""
        first = self._partials_at(number)
        running = Reduction(way, first.vector([0.0], DOUBLE))
        with counting(first, first + self._shared.numbers["segments"]) as index:
            running.add(self._arrays["partials"].load(index, 1))
        return running.result(along_lanes=False)

"""Rows as arrays. Each framework adds the few operations that are spelled its own way.

Nothing here reads a value, and every operation can be differentiated to any order.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from taylorcert.kernels.arithmetic import power_of_two_above
from taylorcert.kernels.catalogue import KERNELS
from taylorcert.kernels.jobs import BY_CLASS, SINGLE, Array, Arrays, Job, dtype_name
from taylorcert.kernels.rows import MAX, SUM, Pass, Rows, mask_threshold

# A total below this has a reciprocal that is a normal number.
_LARGEST_TOTAL = {32: 2.0**126, 64: 2.0**1022}


class Slice(NamedTuple):
    """The classes from `start` to `stop`, or each row's `label`, or else every class."""

    start: int = 0
    stop: int | None = None
    label: Array = None


class ArrayRows(Rows):
    regular = False

    def __init__(self, job: Job, arrays: Arrays, span: int | None = None) -> None:
        """Given an "out" to fill, a pass takes `span` classes at a time."""
        super().__init__(job)
        self.arrays = arrays
        self.outputs: Arrays = {}
        x = arrays["x"]
        dtype = dtype_name(x.dtype)
        self.bits = self.working_bits(x)
        self.working = self.xp.float64 if self.bits == 64 else self.xp.float32
        self.spare = self.bits == 64 and dtype != "float64"
        self._options = job._asdict() | {"mask_below": mask_threshold(job.mask_below, dtype)}
        self.axis = job.axis or 0
        self.classes = x.shape[self.axis] if x.ndim else 1
        self.steps = [Slice()]
        if span is not None and span < self.classes:
            starts = range(0, self.classes, span)
            self.steps = [Slice(start, min(start + span, self.classes)) for start in starts]

    @classmethod
    def outputs_of(cls, job: Job, arrays: Arrays, span: int | None = None) -> Arrays:
        rows = cls(job, arrays, span)
        rows.run(KERNELS[job.kernel])
        outputs, rows.outputs, rows.arrays = rows.outputs, {}, {}
        return outputs

    @staticmethod
    @abstractmethod
    def working_bits(x: Array) -> int: ...

    @abstractmethod
    def cast(self, array: Array, dtype: Any) -> Array: ...

    @abstractmethod
    def take(self, array: Array, indices: Array) -> Array:
        """Along the class axis."""

    @abstractmethod
    def arange(self, start: int, stop: int) -> Array: ...

    def has(self, name: str) -> bool:
        return name in self.arrays

    def option(self, name: str) -> Array:
        return self._options[name]

    def load(self, name: str, step: Slice) -> Array:
        array = self.arrays[name]
        if name in BY_CLASS:
            array = array[step.label] if step.label is not None else self.along_classes(array)
        elif step.label is not None:
            array = self.take(array, step.label)
        return self.cast(
            self.part_of(array, step), self.xp.bool if name == "where" else self.working
        )

    def part_of(self, array: Array, step: Slice) -> Array:
        return array if step.stop is None else array[self._index(slice(step.start, step.stop))]

    def load_by_row(self, name: str) -> Array:
        array = self.arrays[name] if name in SINGLE else self.arrays[name][self._index(None)]
        return array if name == "labels" else self.cast(array, self.working)

    def step_at(self, label: Array) -> Slice:
        return Slice(label=label)

    def is_class(self, step: Slice, label: Array) -> Array:
        if step.label is not None:
            return step.label == label
        stop = self.classes if step.stop is None else step.stop
        return self.along_classes(self.arange(step.start, stop)) == label

    def reduce(self, terms: Callable[[Slice], Sequence[Array]], *ways: str) -> list[Array]:
        parts = [
            [self._reduced(term, way) for term, way in zip(terms(step), ways, strict=True)]
            for step in self.steps
        ]
        if len(parts) == 1:
            return parts[0]
        joined = [self.xp.concat(each, axis=self.axis) for each in zip(*parts, strict=True)]
        return [self._reduced(each, way) for each, way in zip(joined, ways, strict=True)]

    def _reduced(self, terms: Array, way: str) -> Array:
        if way == MAX:
            return self.xp.amax(terms, axis=self.axis, keepdims=True)
        return self._sum(terms) if way == SUM or self.spare else self.accurate_sum(terms)

    def _sum(self, terms: Array) -> Array:
        return self.xp.sum(terms, axis=self.axis, keepdims=True)

    def accurate_sum(self, terms: Array, errors: Array = None) -> Array:
        """Of terms from 0 up, and of tiny `errors`. The order of addition hardly matters."""
        xp, precision = self.xp, 53 if self.bits == 64 else 24
        rough = self.detach(self._sum(terms))
        small = xp.where(rough < 2.0**-60, 2.0**-60, rough) * 2.0 ** (-1 - precision)
        # Multiples of a unit this coarse add without rounding, and what is left over is tiny.
        unit = power_of_two_above(xp, small, precision) * 4
        coarse = xp.round(self.detach(terms) / unit) * unit
        rest = terms - coarse if errors is None else terms - coarse + errors
        return self._sum(coarse) + self._sum(rest)

    def store(self, result: Pass) -> None:
        if not self.has("out"):
            self.outputs["out"] = self.cast(result(self.steps[0]), self.arrays["x"].dtype)
            return
        for step in self.steps:
            self.part_of(self.arrays["out"], step)[...] = result(step)

    def store_by_row(self, name: str, value: Array) -> None:
        self.outputs[name] = value[self._index(0)]

    def checked_total(self, total: Array) -> Array:
        return self.spoiled(total, total >= _LARGEST_TOTAL[self.bits])

    def spoiled(self, value: Array, condition: Array) -> Array:
        # A NaN as a constant would be reported by JAX's debugger.
        return value * self.xp.sqrt(1.0 - 2.0 * self.as_number(condition))

    def as_number(self, condition: Array) -> Array:
        return self.cast(condition, self.working)

    def exp(self, x: Array, correction: Array = None) -> Array:
        value = self.xp.exp(x)
        if correction is None:
            return value
        return value + value * self.xp.where(x > -1000.0, self.detach(correction), 0.0)

    def log(self, x: Array) -> Array:
        return self.xp.log(x)

    def root(self, count: Array, order: int) -> Array:
        return count ** (1 / order)

    def _index(self, along_classes: Any) -> tuple[Any, ...]:
        return (*[slice(None)] * self.axis, along_classes)

    def along_classes(self, vector: Array) -> Array:
        rank = self.arrays["x"].ndim
        return vector.reshape([-1 if each == self.axis else 1 for each in range(rank)])

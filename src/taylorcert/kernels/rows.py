"""The rows that a kernel works on. Each kernel is written once, against this interface.

A kernel is a few passes over its rows, and each pass is a function of a *step*: some entries of
every row. In `fused` a step is one SIMD vector, and a pass emits a loop. In `portable` a step is a
slice of an array, usually the whole of it.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from taylorcert.kernels.constants import LARGEST, PRECISION
from taylorcert.kernels.jobs import Array, Job

Entries = Any  # A step. Only the Rows that made it looks inside.
Pass = Callable[[Entries], Array]

# The ways to reduce a row. An accurate sum is within a few roundings, however long the row is.
SUM, ACCURATE_SUM, MAX = "sum", "accurate sum", "max"
# In JAX it adds JAX_SLICES slices of the row in pairs, and then folds what is left by JAX_FOLD,
# with compensation, until it is short enough. The error bound depends on all three.
JAX_SLICES, JAX_FOLD, JAX_LONGEST_EXTRACTED = 8, 16, 1024


class Rows(ABC):
    xp: Any  # Has `where`.
    classes: Array
    bits: int  # Of the working type.
    spare: bool  # Whether the working type is float64 and the logits are narrower.
    regular: bool  # Whether rows with a NaN or huge total may come out wrong, to be done again.
    exp_boost = 1.0  # `exp` is this many times the exponential.

    def __init__(self, job: Job) -> None:
        self.job = job
        self._memories: list[list[Any]] = []

    def run(self, kernel: Callable[["Rows"], None]) -> None:
        kernel(self)
        # A kernel's objects refer to each other, so its temporaries would wait for the collector.
        for last in self._memories:
            last[0] = last[1] = None

    @abstractmethod
    def has(self, name: str) -> bool: ...

    @abstractmethod
    def load(self, name: str, step: Entries) -> Array:
        """The step's entries of an array like x, or of an array by class."""

    @abstractmethod
    def load_by_row(self, name: str) -> Array: ...

    @abstractmethod
    def option(self, name: str) -> Array:
        """One of the job's numbers."""

    @abstractmethod
    def step_at(self, label: Array) -> Entries:
        """The step that holds one entry of each row. Every label must be in range."""

    @abstractmethod
    def is_class(self, step: Entries, label: Array) -> Array: ...

    @abstractmethod
    def reduce(self, terms: Callable[[Entries], Sequence[Array]], *ways: str) -> list[Array]:
        """One pass that reduces each term along the rows, in the way given for it."""

    @abstractmethod
    def store(self, result: Pass) -> None:
        """The last pass, which fills "out"."""

    @abstractmethod
    def store_by_row(self, name: str, value: Array) -> None: ...

    @abstractmethod
    def checked_total(self, total: Array) -> Array:
        """The total of a row's weights, or NaN if it has overflowed."""

    @abstractmethod
    def as_number(self, condition: Array) -> Array: ...

    @abstractmethod
    def exp(self, x: Array, correction: Array = None) -> Array:
        """exp_boost·exp(x + correction), for x ≤ 0 and a tiny correction."""

    @abstractmethod
    def log(self, x: Array) -> Array: ...

    @abstractmethod
    def root(self, count: Array, order: int) -> Array:
        """count^(1/order), for a whole number from 0 up."""

    def remembered(self, compute: Pass, costly: bool = False) -> Pass:
        """The same function, which keeps its last result, and if `costly` perhaps all of them."""
        last: list[Any] = [None, None]
        self._memories.append(last)

        def recall(step: Entries) -> Array:
            if last[0] is not step:
                last[1] = None  # Its memory is free for the new result.
                last[0], last[1] = step, compute(step)
            return last[1]

        return recall

    def spoiled(self, value: Array, condition: Array) -> Array:
        """NaN where the condition holds."""
        return self.xp.where(condition, math.nan, value)

    def divide(self, a: Array, b: Array) -> Array:
        return a / b

    def detach(self, x: Array) -> Array:
        """x, as a constant to automatic differentiation."""
        return x

    def pinned(self, constant: float) -> Array:
        """A factor that a compiler may not move elsewhere in a product."""
        return constant


def mask_threshold(mask_below: float, dtype: str) -> float:
    """`mask_below` as logits of this type hold it, so that -1e4 masks a bfloat16 -1e4 too."""
    if abs(mask_below) > LARGEST[dtype]:
        return -math.inf if mask_below < 0 else LARGEST[dtype]
    fraction, exponent = math.frexp(mask_below)
    return math.ldexp(round(fraction * 2.0 ** PRECISION[dtype]), exponent - PRECISION[dtype])

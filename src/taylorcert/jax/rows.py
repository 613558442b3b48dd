"""The portable kernels under XLA, where every shape is known."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp

from taylorcert.kernels.arithmetic import two_sum
from taylorcert.kernels.jobs import EXP, Array, Arrays, Job
from taylorcert.kernels.portable.rows import ArrayRows, Slice
from taylorcert.kernels.rows import ACCURATE_SUM, JAX_FOLD, JAX_LONGEST_EXTRACTED, JAX_SLICES, Pass
from taylorcert.kernels.weights import LARGEST_REGULAR_TOTAL

_SHORT_ROW = 32  # A heuristic: up to here, compensating every addition costs little.


def run(job: Job, arrays: Arrays) -> Arrays:
    """On a CPU, rows get scales of their own only if some row needs one.

    On another device the test would stall it.
    """
    if job.kernel != "softmax" or job.order == EXP or job.anchor or jax.default_backend() != "cpu":
        return JaxRows.outputs_of(job, arrays)
    # Else XLA may add a constant of the caller's to our roots, and in one pass only.
    arrays = arrays | {"x": jax.lax.optimization_barrier(arrays["x"])}
    totals = _RegularRows.outputs_of(job._replace(kernel="totals"), arrays)["totals"]
    return jax.lax.cond(
        (totals < LARGEST_REGULAR_TOTAL[JaxRows.working_bits(totals)]).all(),
        lambda: _RegularRows.outputs_of(job, arrays | {"known_totals": totals}),
        lambda: JaxRows.outputs_of(job, arrays),
    )


@jax.custom_jvp
def _divide(a: Array, b: Array) -> Array:
    return a / b


@_divide.defjvp
def _(primals: tuple[Array, Array], tangents: tuple[Array, Array]) -> tuple[Array, Array]:
    # JAX's own rule squares the divisor, which overflows.
    quotient = _divide(*primals)
    return quotient, _divide(tangents[0] - quotient * tangents[1], primals[1])


class JaxRows(ArrayRows):
    xp = jnp

    @staticmethod
    def working_bits(x: Array) -> int:
        return 64 if x.dtype == jnp.float64 else 32

    def cast(self, array: Array, dtype: Any) -> Array:
        return array.astype(dtype)

    def take(self, array: Array, indices: Array) -> Array:
        return jnp.take_along_axis(array, indices, self.axis)

    def arange(self, start: int, stop: int) -> Array:
        return jnp.arange(start, stop, dtype=self.arrays["labels"].dtype)

    def divide(self, a: Array, b: Array) -> Array:
        return _divide(a, b)

    def detach(self, x: Array) -> Array:
        return jax.lax.stop_gradient(x)

    def pinned(self, constant: float) -> Array:
        if constant == 1.0:
            return constant
        return jax.lax.optimization_barrier(jnp.asarray(constant, self.working))

    def reduce(self, terms: Callable[[Slice], Sequence[Array]], *ways: str) -> list[Array]:
        """XLA adds slices at full speed, so an accurate sum first folds the row on itself."""
        if ways != (ACCURATE_SUM,) or not self._can_slice():
            return super().reduce(terms, *ways)
        count = JAX_SLICES if self.classes > _SHORT_ROW else 1
        parts = self._slices(lambda step: terms(step)[0], self.classes, count)
        while len(parts) > 1:
            parts = [sum(parts[k + 1 : k + 2], parts[k]) for k in range(0, len(parts), 2)]
        high, low = parts[0], jnp.zeros_like(parts[0])
        while (length := high.shape[self.axis]) > JAX_LONGEST_EXTRACTED or 1 < length <= _SHORT_ROW:
            high, low = self._folded(high, low)
        return [high + low if length == 1 else self.accurate_sum(high, low)]

    def _can_slice(self) -> bool:
        """Not if the row's length is symbolic, or if the row is spread over devices by its type."""
        sharding = jax.typeof(self.arrays["x"]).sharding
        return isinstance(self.classes, int) and not any(sharding.spec[self.axis :][:1])

    def _folded(self, high: Array, low: Array) -> tuple[Array, Array]:
        """A shorter row with the same sum. `low` collects the rounding errors."""
        highs, lows = (
            self._slices(partial(self.part_of, each), each.shape[self.axis], JAX_FOLD)
            for each in (high, low)
        )
        high, low = highs[0], sum(lows[1:], lows[0])
        for each in highs[1:]:
            high, error = two_sum(high, each)
            low += error
        return high, low

    def _slices(self, of: Pass, length: int, most: int) -> list[Array]:
        """Slices of one length that cover a row. The last has 0 where it overlaps."""
        size = -(-length // most)
        parts = [of(Slice(start, start + size)) for start in range(0, length - size + 1, size)]
        if length % size:
            fresh = self.along_classes(jnp.arange(size) >= size - length % size)
            parts.append(jnp.where(fresh, of(Slice(length - size, length)), 0.0))
        return parts


class _RegularRows(JaxRows):
    regular = True

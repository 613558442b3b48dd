"""The portable kernels under XLA, where every shape is known."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp

from taylorcert.kernels.arithmetic import row_scaling, two_sum
from taylorcert.kernels.jobs import EXP, Array, Arrays, Job
from taylorcert.kernels.portable.rows import ArrayRows, Slice
from taylorcert.kernels.rows import ACCURATE_SUM, JAX_LONGEST_COMPENSATED, JAX_SLICES

_SHORT_ROW = 32


def run(job: Job, arrays: Arrays) -> Arrays:
    """On a CPU, rows get scales of their own only if some row needs one.

    The results are the same either way. On another device the test would stall it.
    """
    if job.kernel != "softmax" or job.order == EXP or job.anchor or jax.default_backend() != "cpu":
        return JaxRows.outputs_of(job, arrays)
    totals = JaxRows.outputs_of(job._replace(kernel="totals"), arrays)["totals"]
    return jax.lax.cond(
        (totals < row_scaling(job.order, JaxRows.working_bits(totals)).largest_total).all(),
        lambda: JaxRows.outputs_of(job, arrays | {"known_totals": totals}),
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
        if ways != (ACCURATE_SUM,):
            return super().reduce(terms, *ways)
        if self.classes <= _SHORT_ROW:
            return [_compensated_sum(*terms(self.steps[0]), self.axis)]
        length = self.classes // JAX_SLICES
        parts = [terms(Slice(k * length, (k + 1) * length))[0] for k in range(JAX_SLICES)]
        while len(parts) > 1:
            parts = [a + b for a, b in zip(parts[::2], parts[1::2], strict=True)]
        if self.classes % JAX_SLICES:
            parts += terms(Slice(JAX_SLICES * length, self.classes))
        return [_compensated_sum(jnp.concatenate(parts, self.axis), self.axis)]


@partial(jax.custom_jvp, nondiff_argnums=(1,))
def _compensated_sum(terms: Array, axis: int) -> Array:
    """Each partial sum carries its rounding error, so the order of addition hardly matters."""

    def add(a: tuple[Array, Array], b: tuple[Array, Array]) -> tuple[Array, Array]:
        total, error = two_sum(a[0], b[0])
        return total, error + (a[1] + b[1])

    zero, high = jnp.zeros((), terms.dtype), jnp.moveaxis(terms, axis, -1)
    pair = high, jnp.zeros_like(high)
    while (length := pair[0].shape[-1]) > JAX_LONGEST_COMPENSATED:
        groups = -(-length // JAX_LONGEST_COMPENSATED)
        padding = [(0, 0)] * (high.ndim - 1) + [(0, -length % groups)]
        grouped = (jnp.pad(each, padding).reshape(*high.shape[:-1], groups, -1) for each in pair)
        pair = jax.lax.reduce(tuple(grouped), (zero, zero), add, (high.ndim,))
    total, error = jax.lax.reduce(pair, (zero, zero), add, (high.ndim - 1,))
    return jnp.expand_dims(total + error, axis)


@_compensated_sum.defjvp
def _(axis: int, primals: tuple[Array], tangents: tuple[Array]) -> tuple[Array, Array]:
    return _compensated_sum(*primals, axis), tangents[0].sum(axis, keepdims=True)

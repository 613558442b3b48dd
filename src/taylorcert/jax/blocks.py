"""A large job on a CPU, a few rows at a time: there XLA keeps many temporaries of the whole."""

from collections.abc import Callable
from math import prod

import jax
import jax.numpy as jnp

from taylorcert.kernels.jobs import BY_CLASS, BY_ROW, Array, Arrays, Job, shape_of

_LEAST_SIZE, _BLOCKS = 1 << 20, 16  # Heuristics.


def in_blocks(function: Callable[[Job, Arrays], Arrays], job: Job, arrays: Arrays) -> Arrays:
    """`function(job, arrays)`, for a function that treats each row alone."""
    shape, axis = arrays["x"].shape, job.axis or 0
    # Rows that may lie on several devices stay where they are.
    is_large = isinstance(prod(shape), int) and prod(shape) >= _LEAST_SIZE
    if job.axis is None or not is_large or jax.default_backend() != "cpu" or jax.device_count() > 1:
        return function(job, arrays)
    row_shape = shape_of("losses", shape, axis)

    def stacked(name: str, array: Array) -> Array:
        if name in BY_ROW:
            return array.reshape(-1)
        return jnp.moveaxis(array, axis, -1).reshape(-1, shape[axis])

    def unstacked(name: str, array: Array) -> Array:
        if name in BY_ROW:
            return array.reshape(row_shape)
        return jnp.moveaxis(array.reshape(*row_shape, -1), -1, axis)

    shared = {name: array for name, array in arrays.items() if name in BY_CLASS}
    rows = {name: stacked(name, array) for name, array in arrays.items() if name not in shared}
    of_row = jax.checkpoint(lambda row: function(job._replace(axis=0), row | shared))
    outputs = jax.lax.map(of_row, rows, batch_size=max(1, prod(row_shape) // _BLOCKS))
    return {name: unstacked(name, array) for name, array in outputs.items()}

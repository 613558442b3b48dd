"""The portable kernels on JAX arrays."""

from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp

from taylorcert.kernels import portable
from taylorcert.kernels.arguments import (
    Axis,
    check_where,
    checked_axes,
    unsupported,
)
from taylorcert.kernels.arithmetic import Array, Form, is_masked

# XLA gathers the constants of a product, which would undo the scaling.
_VALUES = portable.Framework(jnp, pin=jax.lax.optimization_barrier)
_DERIVATIVES = _VALUES._replace(detach=jax.lax.stop_gradient)
_FLOATS = (jnp.float16, jnp.bfloat16, jnp.float32, jnp.float64)


def normalise(x: Array, axis: Axis, where: Array, form: Form) -> Array:
    where = None if where is None else jnp.asarray(where)
    return _normalise(x, where, checked_axes(axis, x.ndim), form)


@partial(jax.jit, static_argnums=(2, 3))
def _normalise(x: Array, where: Array, axes: tuple[int, ...], form: Form) -> Array:
    wide, dtype = _widened(x)
    keep = ~is_masked(wide, dtype.name, form)
    if where is not None:
        check_where(where.dtype.kind in "biu", where.shape, x.shape)
        keep &= where.astype(bool)
    if x.size == 0:
        return x.astype(dtype)
    kernel = partial(portable.normalise, axis=axes, form=form)
    return _differentiable(kernel)(wide, keep).astype(dtype)


@partial(jax.jit, static_argnums=1)
def taylor_exp(x: Array, form: Form) -> Array:
    wide, dtype = _widened(x)
    return _differentiable(partial(portable.taylor_exp, form=form))(wide).astype(dtype)


def _widened(x: Array) -> tuple[Array, Array]:
    """x in the working type, and the dtype of the result."""
    dtype = jnp.result_type(float) if x.dtype.kind in "biu" else x.dtype
    if dtype not in _FLOATS:
        raise unsupported(dtype)
    return x.astype(jnp.float64 if dtype == jnp.float64 else jnp.float32), dtype


def _differentiable(kernel: Callable[..., Array]) -> Callable[..., Array]:
    """The kernel, paying for its derivative terms only when it is differentiated."""
    function = jax.custom_jvp(lambda *arrays: kernel(_VALUES, *arrays))

    @function.defjvp
    def _(primals: tuple[Array, ...], tangents: tuple[Array, ...]) -> tuple[Array, Array]:
        x, *rest = primals
        return jax.jvp(lambda x: kernel(_DERIVATIVES, x, *rest), (x,), tangents[:1])

    return function

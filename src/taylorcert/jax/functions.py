"""The softmaxes and `taylor_exp` on JAX arrays."""

from functools import partial

import jax
import jax.numpy as jnp

from taylorcert.jax.blocks import in_blocks
from taylorcert.jax.rows import JaxRows, run
from taylorcert.kernels.arguments import check_where, guarded_by_integer_where, unsupported
from taylorcert.kernels.jobs import Array, Arrays, Job
from taylorcert.kernels.on_numpy import as_array

xp = jnp
_FLOATS = (jnp.float32, jnp.float64, jnp.bfloat16, jnp.float16)


def prepared(x: Array, where: Array) -> tuple[Array, Array]:
    """x as floats, and `where` as booleans of its shape."""
    x = as_floats(x)
    if where is None:
        return x, None
    where = where if isinstance(where, jax.Array) else as_array(where, "where")
    check_where(where.dtype.kind in "biu", where.shape, x.shape)
    if where.dtype.kind != "b":
        readable = is_readable(where)
        x = guarded_by_integer_where(jnp, x, jax.device_get(where) if readable else where, readable)
        where = where.astype(bool)
    return x, jnp.broadcast_to(where, x.shape)


def as_floats(x: Array) -> Array:
    if x.dtype in _FLOATS:
        return x
    if x.dtype.kind not in "biu":
        raise unsupported(x.dtype)
    return x.astype(float)


def is_readable(x: Array) -> bool:
    """Whether x can be looked at now, without stalling a device."""
    if not isinstance(x, jax.Array):
        return True
    is_local = not isinstance(x, jax.core.Tracer) and x.is_fully_addressable
    return is_local and jax.default_backend() == "cpu"


@partial(jax.jit, static_argnums=0)
def compute(job: Job, x: Array, where: Array) -> Array:
    arrays = {"x": x} if where is None else {"x": x, "where": where}
    return _closed_form(job, arrays) if x.size else x


@partial(jax.custom_jvp, nondiff_argnums=(0,))
def _closed_form(job: Job, arrays: Arrays) -> Array:
    return (in_blocks(run, job, arrays) if job.log else run(job, arrays))["out"]


@_closed_form.defjvp
def _(job: Job, primals: tuple[Arrays], tangents: tuple[Arrays]) -> tuple[Array, Array]:
    change = in_blocks(_change, job, primals[0] | {"upstream": tangents[0]["x"]})["out"]
    return _closed_form(job, *primals), change


def _change(job: Job, arrays: Arrays) -> Arrays:
    """JAX wants the derivative forwards, and transposes it back for a gradient."""

    def gradient(upstream: Array) -> Array:
        return JaxRows.outputs_of(job.gradient(), arrays | {"upstream": upstream})["out"]

    return {"out": jax.linear_transpose(gradient, arrays["x"])(arrays["upstream"])[0]}

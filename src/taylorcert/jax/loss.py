"""`taylor_cross_entropy` on JAX arrays."""

from functools import partial

import jax
import jax.numpy as jnp
from jax.custom_derivatives import SymbolicZero

from taylorcert.errors import InputError
from taylorcert.jax.blocks import in_blocks
from taylorcert.jax.functions import as_floats, is_readable
from taylorcert.jax.rows import JaxRows
from taylorcert.kernels.arguments import (
    DtypeError,
    check_labels,
    check_targets,
    checked_axes,
    loss_job,
)
from taylorcert.kernels.jobs import MASK_BELOW, Array, Arrays, Job
from taylorcert.kernels.loss import reduced
from taylorcert.kernels.on_numpy import as_array


def taylor_cross_entropy(
    logits: Array,
    labels: Array,
    *,
    order: int = 2,
    axis: int = -1,
    weight: Array = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
    monotone: bool = False,
    anchor: bool = False,
    mask_below: float = MASK_BELOW,
    margin: float = 0.0,
) -> Array:
    """The cross-entropy with `taylor_softmax` in place of softmax.

    To fine-tune a model that was trained with the ordinary softmax, pass `anchor=True`. Under
    `jax.jit`, everything but `logits`, `labels` and `weight` must be static.

    Parameters
    ----------
    logits : array
        With the classes on `axis`.
    labels : array
        Class indices, with the shape of `logits` less that axis, or probabilities with its shape.
    axis : int
        The last by default, as is usual in JAX. torch's loss has its classes on axis 1.
    order, weight, ignore_index, reduction, label_smoothing, monotone, anchor, mask_below, margin
        As in `taylorcert.torch.taylor_cross_entropy`.

    Returns
    -------
    array
        The loss, or with `reduction="none"` that of each row.

    Examples
    --------
    >>> round(float(taylor_cross_entropy(jnp.array([[5.0, 1.0, 0.0]]), jnp.array([0]))), 4)
    0.1733
    """
    x = as_floats(jnp.asarray(logits))
    labels = labels if isinstance(labels, jax.Array) else as_array(labels, "labels")
    axes = checked_axes(axis, x.ndim)
    if len(axes) != 1:
        raise InputError("logits must have one axis of classes")
    job = loss_job(
        *axes, order, monotone, anchor, mask_below, ignore_index, reduction, label_smoothing, margin
    )
    if labels.dtype.kind in "bc":
        raise DtypeError(f"labels must hold class indices or probabilities, not {labels.dtype}")
    if labels.dtype.kind in "iu":
        others = {"labels": jnp.asarray(labels).astype(int)}
        if abs(job.ignore_index) > jnp.iinfo(others["labels"].dtype).max:
            raise InputError(f"ignore_index does not fit JAX's {others['labels'].dtype}")
    else:
        others = {"targets": as_floats(jnp.asarray(labels))}
    if weight is not None:
        others["weight"] = as_floats(jnp.asarray(weight))
    check_targets(job, x.shape, labels.shape, "targets" in others, others.get("weight"))
    if "labels" in others and is_readable(labels):
        check_labels(job, jax.device_get(labels).astype("int64"), x.shape[axes[0]])
    return _loss(job, reduction, x, others)


@partial(jax.jit, static_argnums=(0, 1))
def _loss(job: Job, reduction: str, x: Array, others: Arrays) -> Array:
    promoted = [x, *others.values()] if "targets" in others else [x]
    outputs = in_blocks(_by_row, job, {"x": x} | others)
    loss, _ = reduced(outputs["losses"], outputs["shares"], reduction)
    return loss.astype(jnp.result_type(*promoted))


@partial(jax.custom_jvp, nondiff_argnums=(0,))
def _by_row(job: Job, arrays: Arrays) -> Arrays:
    return JaxRows.outputs_of(job, arrays)


@partial(_by_row.defjvp, symbolic_zeros=True)
def _(job: Job, primals: tuple[Arrays], tangents: tuple[Arrays]) -> tuple[Arrays, Arrays]:
    """The closed form in the logits. Targets and weights, which rarely change, are left to JAX."""
    (arrays,), outputs = primals, _by_row(job, *primals)
    moving = {name: t for name, t in tangents[0].items() if not isinstance(t, SymbolicZero)}
    in_logits = moving.pop("x", None)
    changes = {name: jnp.zeros_like(each) for name, each in outputs.items()}
    if moving:
        start = {name: arrays[name] for name in moving}
        _, changes = jax.jvp(
            lambda some: JaxRows.outputs_of(job, arrays | some), (start,), (moving,)
        )

    def gradient(upstream: Array) -> Array:
        return JaxRows.outputs_of(job.gradient(), arrays | {"row_upstream": upstream})["out"]

    if in_logits is not None:
        changes["losses"] += jax.linear_transpose(gradient, outputs["losses"])(in_logits)[0]
    return outputs, changes

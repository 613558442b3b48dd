"""Checks on arguments that read the same in every framework."""

import math
import operator
from typing import Any

from taylorcert.errors import InputError, quoted
from taylorcert.kernels.constants import MAX_ORDER
from taylorcert.kernels.jobs import Array, Job, shape_of

Axis = int | tuple[int, ...] | None


class DtypeError(InputError, TypeError):
    """An argument of a type that we cannot use."""


class LabelError(InputError, IndexError):
    """A label that names no class. torch raises IndexError for one."""


def checked_order(order: Any) -> int:
    n = order if type(order) is int else _integer(order, "order must be an even integer")
    if not 2 <= n <= MAX_ORDER:
        raise InputError(f"order {n} is out of range: use an even order from 2 to {MAX_ORDER}")
    if n % 2:
        raise InputError(f"order {n} is odd, so its polynomial goes negative: use an even order")
    return n


def checked_axes(axis: Axis, rank: int) -> tuple[int, ...]:
    """The axes to normalise over, ascending from 0. A scalar counts as one entry on one axis."""
    if axis is None:
        return tuple(range(rank))
    size, axes = max(rank, 1), []
    for each in axis if isinstance(axis, tuple | list) else (axis,):
        index = _integer(each, "axis must be an integer")
        if not -size <= index < size:
            raise InputError(f"axis {index} is out of range for an array of rank {rank}")
        axes.append(index % size)
    if not axes or len(set(axes)) < len(axes):
        raise InputError(f"axis {axis} must name one or more axes, once each")
    return tuple(sorted(axes)) if rank else ()


def checked_dim(dim: Axis) -> Axis:
    if dim is None:
        raise InputError("dim=None lets torch guess a dimension: name the one to use, such as -1")
    return dim


def checked_mask_below(mask_below: Any) -> float:
    value = mask_below if type(mask_below) is float else _number(mask_below, "mask_below")
    if not value < math.inf:
        raise InputError(f"mask_below must be a number or -inf, not {value}")
    return value


def check_where(is_boolean_or_integer: bool, shape: Any, target: Any) -> None:
    if not is_boolean_or_integer:
        # An additive mask is 0 where it keeps an entry, so casting it would invert it.
        raise DtypeError("where must be boolean, True for entries to keep; add a float mask to x")
    if len(shape) > len(target) or any(
        have != 1 and have != want for have, want in zip(shape[::-1], target[::-1], strict=False)
    ):
        raise InputError(f"where has shape {tuple(shape)}, which does not fit {tuple(target)}")


def guarded_by_integer_where(xp: Any, x: Array, where: Array, readable: bool) -> Array:
    """x, once `where` is known to hold 0 and 1. If it cannot be read, others put NaN in x."""
    stray = (where != 0) & (where != 1)
    if not readable:
        return xp.where(xp.broadcast_to(stray, x.shape), math.nan, x)
    if stray.any():
        raise InputError(
            "an integer where may hold only 1 (keep) and 0 (mask); add an additive mask to x"
        )
    return x


def unsupported(dtype: Any) -> DtypeError:
    if "complex" in str(dtype):
        return DtypeError("complex input has no softmax: the weights would not be positive")
    return DtypeError(
        f"cannot use {dtype} input: pass integers, float16, bfloat16, float32 or float64"
    )


def loss_job(
    axis: int,
    order: Any,
    monotone: Any,
    anchor: Any,
    mask_below: Any,
    ignore_index: Any,
    reduction: Any,
    label_smoothing: Any,
    margin: Any,
) -> Job:
    if reduction not in ("mean", "sum", "none"):
        raise InputError(f"reduction must be 'mean', 'sum' or 'none', not {quoted(reduction)}")
    smoothing, margin = _number(label_smoothing, "label_smoothing"), _number(margin, "margin")
    if not 0 <= smoothing <= 1:
        raise InputError(f"label_smoothing must be from 0 to 1, not {smoothing}")
    if not -math.inf < margin < math.inf:
        raise InputError(f"margin must be finite, not {margin}")
    ignored = _integer(ignore_index, "ignore_index must be an integer")
    if not -(2**63) <= ignored < 2**63:
        raise InputError("ignore_index must fit in 64 bits")
    form = checked_order(order), bool(monotone), True, bool(anchor), checked_mask_below(mask_below)
    return Job("loss", axis, *form, ignored, smoothing, margin)


def check_targets(job: Job, shape: Any, target: Any, is_float: bool, weight: Array) -> None:
    """`shape` and `target` are the shapes of the logits and of the labels or probabilities."""
    shape, target = tuple(shape), tuple(target)
    if is_float and target != shape:
        raise InputError(
            f"a float target holds probabilities, so it needs the logits' shape {shape}, "
            f"not {target}; class indices must be integers"
        )
    if is_float and job.margin:
        raise InputError("margin needs class indices as the target, not probabilities")
    if is_float and job.ignore_index >= 0:
        raise InputError("ignore_index needs class indices as the target, not probabilities")
    if not is_float and target != shape_of("labels", shape, job.axis):
        raise InputError(
            f"logits {shape} have their classes on axis {job.axis}, so the target needs shape "
            f"{shape_of('labels', shape, job.axis)}, not {target}"
        )
    (classes,) = shape_of("weight", shape, job.axis)
    if weight is not None and tuple(weight.shape) != (classes,):
        raise InputError(f"weight needs shape ({classes},), not {tuple(weight.shape)}")
    if classes == 0:
        raise InputError(f"logits {shape} have no classes on axis {job.axis}")


def check_labels(job: Job, labels: Array, classes: int) -> None:
    """For signed labels whose values can be read. Elsewhere a bad label's loss is NaN."""
    invalid = (labels != job.ignore_index) & ((labels < 0) | (labels >= classes))
    if invalid.any():
        raise LabelError(f"label {int(labels[invalid][0])} is out of range for {classes} classes")


def _integer(value: Any, rule: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise DtypeError(f"{rule}, not {quoted(value)}") from None


def _number(value: Any, name: str) -> float:
    """A tensor of one element is read now, as torch reads it."""
    if type(value) is float:
        return value
    if getattr(value, "requires_grad", False):
        raise InputError(f"{name} is a constant and gets no gradient: pass a number")
    try:
        if not isinstance(value, str | bytes):
            return float(value)
    except (TypeError, ValueError, RuntimeError, OverflowError):
        pass
    raise DtypeError(f"{name} must be one constant number, not {quoted(value)}")

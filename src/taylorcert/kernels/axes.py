"""A softmax over any axes, as one over a single axis."""

from math import prod
from typing import Any

from taylorcert.kernels.arguments import Axis, checked_axes
from taylorcert.kernels.jobs import Array, Job


def along_axes(framework: Any, x: Array, axis: Axis, where: Array, form: tuple[Any, ...]) -> Array:
    """`framework` has `xp`, `prepared` and `compute`. `form` is a job from its order on."""
    x, where = framework.prepared(x, where)
    rank = x.ndim
    axes = (
        (axis % rank,) if type(axis) is int and -rank <= axis < rank else checked_axes(axis, rank)
    )
    if len(axes) == 1:
        return framework.compute(Job("softmax", axes[0], *form), x, where)

    def moved(array: Array, source: tuple[int, ...], target: tuple[int, ...]) -> Array:
        return framework.xp.moveaxis(array, source, target) if source != target else array

    first = axes[0] if axes else 0
    together = tuple(range(first, first + len(axes)))
    shape = tuple(moved(x, axes, together).shape)
    stop = first + len(axes)
    merged = (*shape[:first], prod(shape[first:stop]), *shape[stop:])
    x, where = (None if a is None else moved(a, axes, together).reshape(merged) for a in (x, where))
    result = framework.compute(Job("softmax", first, *form), x, where)
    return moved(result.reshape(shape), together, axes)

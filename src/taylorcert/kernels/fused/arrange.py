"""Fitting NumPy arrays and torch tensors of any shape and strides to the fused kernels."""

from collections.abc import Callable
from functools import lru_cache
from math import inf, prod

from taylorcert.kernels.arguments import Axis, checked_axes
from taylorcert.kernels.arithmetic import Array, Form
from taylorcert.kernels.fused.launch import Launcher, Shape, launcher

Integers = tuple[int, ...]


def fold(
    axes: Integers, shape: Integers, strides: Integers, unit: int
) -> tuple[Shape, Integers, bool]:
    """The array as (outer, classes, inner), its axes in that order, and whether it is dense so.

    The strides count `unit` for each element.
    """
    # In memory order, a transposed array needs no copy.
    order = sorted(range(len(shape)), key=lambda each: -(abs(strides[each]) or inf))
    first = min(map(order.index, axes), default=0)
    if set(order[first : first + len(axes)]) != set(axes):
        order.sort(key=lambda each: each in axes)
        first = len(shape) - len(axes)
    sizes, stop = [shape[each] for each in order], first + len(axes)
    dense = all(
        shape[each] == 1 or strides[each] == unit * prod(sizes[place + 1 :])
        for place, each in enumerate(order)
    )
    return (prod(sizes[:first]), prod(sizes[first:stop]), prod(sizes[stop:])), tuple(order), dense


@lru_cache(maxsize=4096)
def plan(
    kernel: str,
    form: Form,
    axis: Axis,
    shape: Integers,
    strides: Integers,
    unit: int,
    dtype: str,
    has_where: bool,
    has_upstream: bool = False,
) -> tuple[Launcher, Integers, bool]:
    """As `fold`, with a launcher of (out, x, where?, upstream?), each `laid_out` in that order."""
    folded, order, dense = fold(checked_axes(axis, len(shape)), shape, strides, unit)
    arrays = [("out", dtype), ("x", dtype)]
    arrays += [("where", "bool")] * has_where + [("upstream", dtype)] * has_upstream
    return launcher(kernel, form, folded, tuple(arrays)), order, dense


def laid_out(
    permute: Callable[[Array, Integers], Array],
    contiguous: Callable[[Array], Array],
    array: Array,
    order: Integers,
) -> Array:
    """The same values, dense in memory with the axes in this order. Copies only if it must."""
    if order == (back := inverse(order)) == tuple(range(len(order))):
        return contiguous(array)
    return permute(contiguous(permute(array, order)), back)


@lru_cache
def inverse(order: Integers) -> Integers:
    return tuple(sorted(range(len(order)), key=order.__getitem__))

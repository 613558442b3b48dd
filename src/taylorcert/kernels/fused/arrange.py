"""Running a fused kernel on NumPy arrays of any shape and strides."""

from functools import lru_cache
from math import prod

import numpy as np

from taylorcert.kernels.arithmetic import Form
from taylorcert.kernels.fused.launch import Launcher, launcher


def apply(
    kernel: str,
    form: Form,
    axes: tuple[int, ...],
    x: np.ndarray,
    where: np.ndarray | None = None,
    upstream: np.ndarray | None = None,
) -> tuple[np.ndarray, bool]:
    """The kernel's output, laid out in memory like x, and whether a row was irregular.

    `where` and `upstream` have the shape of x. With no `axes`, the kernel is elementwise.
    """
    order, launch = _plan(
        kernel, form, axes, x.shape, x.strides, x.dtype, where is not None, upstream is not None
    )
    inputs = [each for each in (x, where, upstream) if each is not None]
    if order:
        inputs = [each.transpose(order) for each in inputs]
    out = np.empty(inputs[0].shape, x.dtype)
    irregular = launch(out.ravel(), *[each.ravel() for each in inputs])
    return out.transpose(np.argsort(order)) if order else out, irregular


@lru_cache(maxsize=4096)
def _plan(
    kernel: str,
    form: Form,
    axes: tuple[int, ...],
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    dtype: np.dtype,
    has_where: bool,
    has_upstream: bool,
) -> tuple[list[int] | None, Launcher]:
    """The transposition to apply, if any, and the launcher for the result."""
    # In memory order, a transposed array needs no copy.
    order = sorted(range(len(shape)), key=lambda axis: -(abs(strides[axis]) or np.inf))
    first = min(map(order.index, axes), default=0)
    if set(order[first : first + len(axes)]) != set(axes):
        order.sort(key=lambda axis: axis in axes)
        first = len(shape) - len(axes)
    sizes, stop = [shape[axis] for axis in order], first + len(axes)
    folded = prod(sizes[:first]), prod(sizes[first:stop]), prod(sizes[stop:])
    arrays = [("out", dtype.name), ("x", dtype.name)]
    arrays += [("where", "bool")] * has_where + [("upstream", dtype.name)] * has_upstream
    return order if order != sorted(order) else None, launcher(kernel, form, folded, tuple(arrays))

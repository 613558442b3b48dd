"""The kernels on NumPy arrays and lists: fused where numba is installed, otherwise portable."""

from functools import cache, partial
from typing import Any

import numpy as np

from taylorcert.errors import InputError
from taylorcert.kernels import portable
from taylorcert.kernels.arguments import (
    Axis,
    DtypeError,
    check_where,
    checked_axes,
    unsupported,
)
from taylorcert.kernels.arithmetic import Array, Form, is_masked
from taylorcert.kernels.constants import LARGEST
from taylorcert.kernels.fused.arrange import laid_out, plan
from taylorcert.kernels.fused.launch import available

_BATCH = 1 << 15  # Elements that the portable kernels take at a time: they make many temporaries.


def normalise(x: Array, axis: Axis, where: Array, form: Form) -> np.ndarray:
    x, fused = _as_floats(x)
    if type(axis) is not int:
        axis = checked_axes(axis, x.ndim) or None
    if where is not None:
        where = broadcast_where(where, x.shape)
    if fused and x.size:
        out, irregular = _run("normalise", form, axis, x, fused, where)
        if irregular:
            redo_irregular_rows(out, x, where, axis, form)
        return out
    axes, out = checked_axes(axis, x.ndim), np.empty_like(x)
    if x.size:
        every_row = np.ones([n for each, n in enumerate(x.shape) if each not in axes], bool)
        _fill_rows(out, x, where, axes, form, every_row)
    return out


def redo_irregular_rows(
    out: np.ndarray, x: np.ndarray, where: Array, axis: Axis, form: Form
) -> None:
    """The fused kernel leaves them as NaN."""
    axes = checked_axes(axis, x.ndim)
    _fill_rows(out, x, where, axes, form, np.isnan(out).any(axes))


def taylor_exp(x: Array, form: Form) -> np.ndarray:
    x, fused = _as_floats(x)
    if fused and x.size:
        return _run("taylor_exp", form, None, x, fused, None)[0]
    flat, out = x.ravel(), np.empty(x.size, x.dtype)
    with np.errstate(all="ignore"):
        for start in range(0, x.size, _BATCH):
            batch = flat[start : start + _BATCH].astype(np.float64)
            out[start : start + _BATCH] = portable.taylor_exp(_framework(), batch, form)
    return out.reshape(x.shape)


def broadcast_where(where: Array, shape: tuple[int, ...]) -> np.ndarray:
    where = np.asarray(where)
    check_where(where.dtype.kind in "biu" or where.size == 0, where.shape, shape)
    where = where.astype(bool, copy=False)
    return where if where.shape == shape else np.broadcast_to(where, shape)


def _run(
    kernel: str, form: Form, axis: Axis, x: np.ndarray, dtype: str, where: np.ndarray | None
) -> tuple[np.ndarray, bool]:
    has_where = where is not None
    launch, order, dense = plan(
        kernel, form, axis, x.shape, x.strides, x.itemsize, dtype, has_where
    )
    if not dense:
        x = _laid_out(x, order)
    out = np.empty_like(x)
    return out, launch(out, x, _laid_out(where, order)) if has_where else launch(out, x)


_laid_out = partial(laid_out, np.ndarray.transpose, partial(np.asarray, order="C"))


def _as_floats(x: Array) -> tuple[np.ndarray, str]:
    """x as an array of native floats, and the dtype's name if the fused kernels can take it."""
    if type(x) is not np.ndarray:
        x = _as_array(x)
    dtype, fused = _float_type(x.dtype)
    return x if x.dtype is dtype else x.astype(dtype, copy=False), fused


def _as_array(x: Array) -> np.ndarray:
    if isinstance(x, np.ma.MaskedArray):
        raise DtypeError("a masked array would lose its mask: pass x.data, and where=~x.mask")
    try:
        array = np.asarray(x)
        # Integers past 64 bits, fractions and decimals arrive as objects.
        if array.dtype == object and all(hasattr(each, "__float__") for each in array.flat):
            return array.astype(np.float64)
    except (ValueError, OverflowError) as error:
        raise InputError(f"cannot read x as an array of numbers: {error}") from None
    return array


@cache
def _float_type(dtype: np.dtype) -> tuple[np.dtype, str]:
    if dtype.kind in "biu":
        dtype = np.dtype(np.float64)
    if dtype.name not in LARGEST:
        raise unsupported(dtype)
    native = dtype if dtype.isnative else dtype.newbyteorder()
    return native, dtype.name if available(dtype.name) else ""


def _fill_rows(
    out: np.ndarray, x: np.ndarray, where: Any, axes: tuple[int, ...], form: Form, rows: Any
) -> None:
    """Fill the chosen rows of `out` by the portable kernel, a few at a time."""

    def by_row(array: np.ndarray) -> np.ndarray:
        # The new first axis gives a lone row an index too.
        return np.moveaxis(array, axes, range(-len(axes), 0))[None]

    chosen = np.flatnonzero(rows)
    step = max(1, _BATCH * rows.size // x.size)
    for start in range(0, chosen.size, step):
        index = np.unravel_index(chosen[start : start + step], (1, *rows.shape))
        with np.errstate(all="ignore"):
            logits = by_row(x)[index].astype(np.float64)
            keep = ~is_masked(logits, x.dtype.name, form)
            if where is not None:
                keep &= by_row(where)[index]
            along = tuple(range(1, logits.ndim))
            by_row(out)[index] = portable.normalise(_framework(), logits, keep, along, form)


def _framework() -> portable.Framework:
    import array_api_compat.numpy as xp  # Slow to import, and the fused kernels rarely need it.

    return portable.Framework(xp)

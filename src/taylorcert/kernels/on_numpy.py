"""The kernels on NumPy arrays and lists."""

from functools import cache
from typing import Any

import numpy as np

from taylorcert.errors import InputError
from taylorcert.kernels.arguments import (
    DtypeError,
    check_where,
    guarded_by_integer_where,
    unsupported,
)
from taylorcert.kernels.constants import LARGEST
from taylorcert.kernels.fused import launch
from taylorcert.kernels.fused.plans import Description, Integers
from taylorcert.kernels.fused.threads import Team, own_team
from taylorcert.kernels.jobs import Array, Arrays, Job
from taylorcert.kernels.portable import blocks
from taylorcert.kernels.portable.rows import ArrayRows

xp = np


def prepared(x: Array, where: Array) -> tuple[np.ndarray, np.ndarray | None]:
    """x as native floats, and `where` as booleans of its shape."""
    if type(x) is not np.ndarray:
        x = as_array(x, "x")
    dtype = _float_type(x.dtype)
    x = x if x.dtype is dtype else x.astype(dtype, copy=False)
    if where is None:
        return x, None
    where = as_array(where, "where")
    check_where(where.dtype.kind in "biu" or where.size == 0, where.shape, x.shape)
    if where.dtype.kind != "b":
        x, where = guarded_by_integer_where(np, x, where, readable=True), where != 0
    return x, where if where.shape == x.shape else np.broadcast_to(where, x.shape)


def compute(job: Job, x: np.ndarray, where: np.ndarray | None) -> np.ndarray:
    arrays = {"x": x} if where is None else {"x": x, "where": where}
    outputs = launch.run(_NUMPY, job, arrays)
    return outputs["out"] if outputs else portably(job, arrays)


def portably(job: Job, arrays: Arrays) -> np.ndarray:
    out = np.empty_like(arrays["x"])
    if out.size:
        blocks.fill(NumpyRows, job, arrays, {"out": out}, blocks.CACHE_SIZED)
    return out


class NumpyRows(ArrayRows):
    xp = np

    def run(self, kernel: Any) -> None:
        with np.errstate(all="ignore"):
            super().run(kernel)

    @staticmethod
    def working_bits(x: Array) -> int:
        return 64

    def cast(self, array: Array, dtype: Any) -> Array:
        return array.astype(dtype, copy=False)

    def take(self, array: Array, indices: Array) -> Array:
        return np.take_along_axis(array, indices, self.axis)

    def arange(self, start: int, stop: int) -> Array:
        return np.arange(start, stop)


class _NumPy(launch.Library):
    portable, float64, strides_count_bytes = NumpyRows, np.dtype(np.float64), True

    def describe(self, array: np.ndarray) -> Description:
        return array.dtype, array.shape, array.strides

    def empty(self, dtype: Any, shape: Integers, strides: Integers) -> np.ndarray:
        return np.ndarray(shape, dtype, None, 0, strides)

    def memory(self, array: np.ndarray) -> np.ndarray:
        return array

    def team(self, elements: int) -> Team:
        return own_team(elements)


_NUMPY = _NumPy()


def as_array(x: Array, name: str) -> np.ndarray:
    if isinstance(x, np.ma.MaskedArray):
        raise DtypeError(f"{name} would lose its mask: pass {name}.data, and ~{name}.mask as where")
    try:
        array = np.asarray(x)
        # Integers past 64 bits, fractions and decimals arrive as objects.
        if array.dtype == object and all(hasattr(each, "__float__") for each in array.flat):
            return array.astype(np.float64)
    except (ValueError, OverflowError) as error:
        raise InputError(f"cannot read {name} as an array of numbers: {error}") from None
    return array


@cache
def _float_type(dtype: np.dtype) -> np.dtype:
    if dtype.kind in "biu":
        return np.dtype(np.float64)
    if dtype.name not in LARGEST:
        raise unsupported(dtype)
    return dtype if dtype.isnative else dtype.newbyteorder()

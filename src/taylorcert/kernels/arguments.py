"""Checks on arguments that read the same in every framework."""

import operator
from typing import Any

from taylorcert.errors import InputError, quoted
from taylorcert.kernels.constants import MAX_ORDER

Axis = int | tuple[int, ...] | None


class DtypeError(InputError, TypeError):
    """An array of a type that has no softmax."""


def checked_order(order: Any) -> int:
    try:
        n = operator.index(order)
    except TypeError:
        raise InputError(f"order must be an even integer, not {quoted(order)}") from None
    if not 2 <= n <= MAX_ORDER:
        raise InputError(f"order {n} is out of range: use an even order from 2 to {MAX_ORDER}")
    if n % 2:
        raise InputError(f"order {n} is odd, so its polynomial goes negative: use an even order")
    return n


def checked_axes(axis: Axis, rank: int) -> tuple[int, ...]:
    """The axes to normalise over, ascending from 0. A scalar counts as one entry on one axis."""
    if type(axis) is int and -rank <= axis < rank:
        return (axis % rank,)
    if axis is None:
        return tuple(range(rank))
    size = max(rank, 1)
    axes = []
    for each in axis if isinstance(axis, tuple | list) else (axis,):
        try:
            index = operator.index(each)
        except TypeError:
            raise InputError(f"axis must be an integer, not {quoted(each)}") from None
        if not -size <= index < size:
            raise InputError(f"axis {index} is out of range for an array of rank {rank}")
        axes.append(index % size)
    if not axes or len(set(axes)) < len(axes):
        raise InputError(f"axis {axis} must name one or more axes, once each")
    return tuple(sorted(axes)) if rank else ()


def check_where(is_boolean_or_integer: bool, shape: Any, target: Any) -> None:
    if not is_boolean_or_integer:
        # An additive mask is 0 where it keeps an entry, so casting it would invert it.
        raise DtypeError("where must be boolean, True for entries to keep; add a float mask to x")
    if len(shape) > len(target) or any(
        have != 1 and have != want for have, want in zip(shape[::-1], target[::-1], strict=False)
    ):
        raise InputError(f"where has shape {tuple(shape)}, which does not fit {tuple(target)}")


def unsupported(dtype: Any) -> DtypeError:
    if "complex" in str(dtype):
        return DtypeError("complex input has no softmax: the weights would not be positive")
    return DtypeError(
        f"cannot use {dtype} input: pass integers, float16, bfloat16, float32 or float64"
    )

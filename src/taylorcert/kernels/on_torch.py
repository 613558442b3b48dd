"""The kernels on torch tensors: fused in eager mode on the CPU, otherwise portable."""

from typing import Any

import array_api_compat.torch as xp
import torch
from torch import Tensor

from taylorcert.kernels import on_numpy, portable
from taylorcert.kernels.arguments import Axis, check_where, checked_axes
from taylorcert.kernels.arithmetic import Array, Form, is_masked
from taylorcert.kernels.fused.arrange import apply
from taylorcert.kernels.tensors import (
    DTYPE_NAMES,
    can_fuse,
    gradient_by_autograd,
    may_differentiate,
    result_type,
    to_array,
    to_tensor,
    widened,
)

# `axes` is None for taylor_exp, which goes the same ways as the softmaxes.
_Axes = tuple[int, ...] | None


def normalise(x: Tensor, axis: Axis, where: Array, form: Form) -> Tensor:
    if where is not None:
        where = torch.as_tensor(where, device=x.device)
        check_where(not (where.is_floating_point() or where.is_complex()), where.shape, x.shape)
        where = where.bool().expand(x.shape)
    return _dispatch(x, where, checked_axes(axis, x.ndim), form)


def taylor_exp(x: Tensor, form: Form) -> Tensor:
    return _dispatch(x, None, None, form)


def unmasked(x: Tensor, form: Form) -> Tensor:
    if x.dtype not in DTYPE_NAMES:
        return torch.ones_like(x, dtype=torch.bool)
    return ~is_masked(x, DTYPE_NAMES[x.dtype], form)


def framework(x: Tensor) -> portable.Framework:
    return portable.Framework(xp, _detach if may_differentiate(x) else None)


def _detach(x: Tensor) -> Tensor:
    return x.detach()


def _dispatch(x: Tensor, where: Tensor | None, axes: _Axes, form: Form) -> Tensor:
    if not can_fuse(x, where):
        return _portable(x, where, axes, form)
    if x.requires_grad and torch.is_grad_enabled():
        return _Fused.apply(x, where, axes, form)
    return _fused(x, where, axes, form)


def _portable(x: Tensor, where: Tensor | None, axes: _Axes, form: Form) -> Tensor:
    dtype, wide = result_type(x), widened(x)
    if axes is None or x.numel() == 0:
        result = portable.taylor_exp(framework(x), wide, form) if axes is None else wide.clone()
    else:
        keep = unmasked(x, form) if where is None else unmasked(x, form) & where
        result = portable.normalise(framework(x), wide, keep, axes, form)
    return result.to(dtype)


def _fused(x: Tensor, where: Tensor | None, axes: _Axes, form: Form) -> Tensor:
    if axes is None:
        return to_tensor(on_numpy.taylor_exp(to_array(x), form))
    mask = None if where is None else where.numpy()
    return to_tensor(on_numpy.normalise(to_array(x), axes or None, mask, form))


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, where: Tensor | None, axes: _Axes, form: Form) -> Tensor:
        ctx.save_for_backward(x, where)
        ctx.options = axes, form
        return _fused(x, where, axes, form)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None, None]:
        (x, where), (axes, form) = ctx.saved_tensors, ctx.options
        if can_fuse(upstream) and not torch.is_grad_enabled():
            kernel = "taylor_exp" if axes is None else "normalise_backward"
            mask = None if where is None else where.numpy()
            gradient, irregular = apply(
                kernel, form, axes or (), to_array(x), mask, to_array(upstream)
            )
            if not irregular:
                return to_tensor(gradient), None, None, None
        slow = gradient_by_autograd(lambda x: _portable(x, where, axes, form), x, upstream)
        return slow, None, None, None

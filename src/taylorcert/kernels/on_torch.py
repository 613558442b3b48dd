"""The kernels on torch tensors: fused on the CPU, eager or compiled, and otherwise portable."""

from functools import partial
from typing import Any

import array_api_compat.torch as xp
import torch
from torch import Tensor

from taylorcert.kernels import on_numpy, portable
from taylorcert.kernels.arguments import Axis, check_where, checked_axes
from taylorcert.kernels.arithmetic import Array, Form, is_masked
from taylorcert.kernels.fused.arrange import plan
from taylorcert.kernels.tensors import (
    DTYPE_NAMES,
    can_fuse,
    can_fuse_later,
    gradient_by_autograd,
    gradient_in_operator,
    laid_out,
    may_differentiate,
    result_like,
    result_type,
    strided_like,
    to_array,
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
    if can_fuse(x, where):
        if x.requires_grad and torch.is_grad_enabled():
            return _Fused.apply(x, where, axes, form)
        return _fused(x, where, axes, form)
    if can_fuse_later(x, where) and x.ndim:
        return _operator(x, where, None, list(axes or ()), *form)
    return _portable(x, where, axes, form)


def _portable(x: Tensor, where: Tensor | None, axes: _Axes, form: Form) -> Tensor:
    dtype, wide = result_type(x), widened(x)
    if axes is None or x.numel() == 0:
        result = portable.taylor_exp(framework(x), wide, form) if axes is None else wide.clone()
    else:
        keep = unmasked(x, form) if where is None else unmasked(x, form) & where
        result = portable.normalise(framework(x), wide, keep, axes, form)
    return result.to(dtype)


def _run(
    x: Tensor, where: Tensor | None, upstream: Tensor | None, axes: _Axes, form: Form
) -> tuple[Tensor, bool]:
    """The values, or the gradient given `upstream`, and whether a row was irregular."""
    has_where, has_upstream = where is not None, upstream is not None
    kernel = "taylor_exp" if axes is None else "normalise_backward" if has_upstream else "normalise"
    launch, order, dense = plan(
        kernel,
        form,
        axes or None,
        x.shape,
        x.stride(),
        1,
        DTYPE_NAMES[x.dtype],
        has_where,
        has_upstream,
    )
    if not dense:
        x = laid_out(x, order)
    out = result_like(x)
    if not (has_where or has_upstream):
        return out, launch(out, x)
    return out, launch(
        out, x, *[laid_out(each, order) for each in (where, upstream) if each is not None]
    )


def _fused(x: Tensor, where: Tensor | None, axes: _Axes, form: Form) -> Tensor:
    out, irregular = _run(x, where, None, axes, form)
    if irregular:
        # On copies, since a tensor that has been shown to NumPy can never be resized.
        mask = None if where is None else to_array(where.clone())
        on_numpy.redo_irregular_rows(to_array(out), to_array(x.clone()), mask, axes or None, form)
    return out


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, where: Tensor | None, axes: _Axes, form: Form) -> Tensor:
        ctx.save_for_backward(x, where)
        ctx.options = axes, form
        return _fused(x, where, axes, form)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None, None]:
        (x, where), (axes, form) = ctx.saved_tensors, ctx.options
        if can_fuse(x, where, upstream) and not torch.is_grad_enabled():
            gradient, irregular = _run(x, where, upstream, axes, form)
            if not irregular:
                return gradient, None, None, None
        slow = gradient_by_autograd(lambda x: _portable(x, where, axes, form), x, upstream)
        return slow, None, None, None


@torch.library.custom_op("taylorcert::weights", mutates_args=())
def _operator(
    x: Tensor,
    where: Tensor | None,
    upstream: Tensor | None,
    dims: list[int],
    order: int,
    monotone: bool,
    log: bool,
) -> Tensor:
    """What torch.compile calls: the values, or the gradient given `upstream`."""
    axes, form = tuple(dims) or None, Form(order, monotone, log)
    if x.numel() == 0:
        return torch.empty_like(x)
    if upstream is None:
        return strided_like(x, _fused(x, where, axes, form))
    gradient, irregular = _run(x, where, upstream, axes, form)
    if irregular:
        gradient = gradient_in_operator(lambda x: _portable(x, where, axes, form), x, upstream)
    return strided_like(x, gradient)


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    ctx.save_for_backward(*inputs[:2])
    ctx.options = inputs[3:]


def _operator_backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
    (x, where), (dims, *form) = ctx.saved_tensors, ctx.options
    if torch.is_grad_enabled():
        twin = partial(_portable, where=where, axes=tuple(dims) or None, form=Form(*form))
        return gradient_by_autograd(twin, x, upstream), *[None] * 6
    return _operator(x, where, upstream, dims, *form), *[None] * 6


_operator.register_fake(lambda x, *others: torch.empty_like(x))
_operator.register_autograd(_operator_backward, setup_context=_remember)

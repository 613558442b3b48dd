"""The fused loss as two operators, for torch.compile on the CPU."""

import math
from typing import Any

import torch
from torch import Tensor

from taylorcert.kernels.tensors import gradient_by_autograd, gradient_in_operator, strided_like
from taylorcert.torch.fused_loss import BY_ROW, plan_for
from taylorcert.torch.options import Options, checked_options
from taylorcert.torch.portable_loss import portable_loss

_TENSORS = "Tensor logits, Tensor target, Tensor? weight"
_SETTINGS = "ScalarType dtype, int order, bool monotone, int ignore_index, str reduction, "
_SETTINGS += "float smoothing, float margin"


def compiled_loss(
    logits: Tensor, target: Tensor, weight: Tensor | None, options: Options, dtype: torch.dtype
) -> Tensor:
    (order, monotone, _), *others = options
    return _forward(logits, target, weight, dtype, order, monotone, *others)[0]


def _empty_state(logits: Tensor) -> Tensor:
    """`BY_ROW`, and then the factor of the reduction: NaN if the portable loss had to serve."""
    rows = math.prod((logits.shape[0], *logits.shape[2:]))
    return logits.new_empty(len(BY_ROW) * rows + 1, dtype=torch.float64)


@torch.library.custom_op(
    "taylorcert::loss", mutates_args=(), schema=f"({_TENSORS}, {_SETTINGS}) -> (Tensor, Tensor)"
)
def _forward(
    logits: Tensor, target: Tensor, weight: Tensor | None, dtype: torch.dtype, *settings: Any
) -> tuple[Tensor, Tensor]:
    options, state = checked_options(*settings), _empty_state(logits)
    numbers, found = state.numpy(), None
    if logits.numel():
        by_row = numbers[:-1].reshape(len(BY_ROW), -1)
        found = plan_for(logits, target, weight, options).forward(
            logits, target, weight, by_row, dtype
        )
    loss, numbers[-1] = found or (portable_loss(logits, target, weight, options, dtype), math.nan)
    return loss.contiguous(), state


@torch.library.custom_op(
    "taylorcert::loss_backward",
    mutates_args=(),
    schema=f"({_TENSORS}, Tensor state, Tensor upstream, {_SETTINGS}) -> Tensor",
)
def _backward(
    logits: Tensor,
    target: Tensor,
    weight: Tensor | None,
    state: Tensor,
    upstream: Tensor,
    dtype: torch.dtype,
    *settings: Any,
) -> Tensor:
    options, numbers = checked_options(*settings), state.numpy()
    if math.isnan(factor := numbers[-1]):
        gradient = gradient_in_operator(
            lambda x: portable_loss(x, target, weight, options, dtype), logits, upstream
        )
    else:
        plan, by_row = (
            plan_for(logits, target, weight, options),
            numbers[:-1].reshape(len(BY_ROW), -1),
        )
        gradient = plan.backward(logits, target, weight, by_row, float(factor), upstream)
    return strided_like(logits, gradient)


@_forward.register_fake
def _(logits: Tensor, target: Tensor, weight: Any, dtype: torch.dtype, *settings: Any) -> Any:
    reduced = checked_options(*settings).reduction != "none"
    shape = () if reduced else (logits.shape[0], *logits.shape[2:])
    return logits.new_empty(shape, dtype=dtype), _empty_state(logits)


def _remember(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, Tensor]) -> None:
    ctx.save_for_backward(*inputs[:3], output[1])
    ctx.mark_non_differentiable(output[1])
    ctx.settings = inputs[3:]


def _gradients(ctx: Any, upstream: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
    (logits, target, weight, state), (dtype, *settings) = ctx.saved_tensors, ctx.settings
    if torch.is_grad_enabled():
        options = checked_options(*settings)
        gradient = gradient_by_autograd(
            lambda x: portable_loss(x, target, weight, options, dtype), logits, upstream
        )
    else:
        gradient = _backward(logits, target, weight, state, upstream, dtype, *settings)
    return gradient, *[None] * (2 + len(ctx.settings))


_backward.register_fake(lambda logits, *others: torch.empty_like(logits))
_forward.register_autograd(_gradients, setup_context=_remember)

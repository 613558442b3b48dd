"""The loss in torch operations, for any device, compiler and order of derivative."""

import math

import torch
from torch import Tensor

from taylorcert.errors import InputError
from taylorcert.kernels import portable
from taylorcert.kernels.on_torch import framework, unmasked
from taylorcert.kernels.tensors import is_traced, widened
from taylorcert.torch.options import Options


class LabelError(InputError, IndexError):
    """A label that names no class. torch raises IndexError for one."""


def check_labels(logits: Tensor, target: Tensor, options: Options) -> None:
    """Refuse a label that is out of range, where values can be read. Elsewhere its loss is NaN."""
    if target.is_floating_point() or is_traced() or target.is_meta:
        return
    if (invalid := _is_invalid(logits, target, options)).any():
        label = target[invalid][0].item()
        raise LabelError(f"label {label} is out of range for {logits.shape[1]} classes")


def _is_invalid(logits: Tensor, target: Tensor, options: Options) -> Tensor:
    labels = target.long()
    return (labels != options.ignore_index) & ((labels < 0) | (labels >= logits.shape[1]))


def portable_loss(
    logits: Tensor, target: Tensor, weight: Tensor | None, options: Options, dtype: torch.dtype
) -> Tensor:
    """The loss for logits of shape (N, C, …)."""
    x, keep = widened(logits), unmasked(logits, options.form)
    by_class = (-1, *[1] * (x.ndim - 2))
    class_weight = 1.0 if weight is None else weight.to(x.dtype).reshape(by_class)
    if target.is_floating_point():
        wanted, rows_shown = target.to(x.dtype), math.prod((x.shape[0], *x.shape[2:]))
        losses = _row_losses(x, keep, wanted, class_weight, options)
        return _reduced(losses, rows_shown, options).to(dtype)

    labels = target.long().unsqueeze(1)
    counted = labels != options.ignore_index
    classes = torch.arange(x.shape[1], device=x.device).reshape(by_class)
    wanted = ((labels == classes) & counted).to(x.dtype)
    # An ignored row is a fully masked one, so whatever it holds adds nothing to the gradient.
    losses = _row_losses(x - options.margin * wanted, keep & counted, wanted, class_weight, options)
    losses = losses * torch.where(_is_invalid(logits, target, options), math.nan, 1.0)
    return _reduced(losses, (wanted * class_weight).sum(), options).to(dtype)


def _row_losses(
    x: Tensor, keep: Tensor, wanted: Tensor, class_weight: Tensor | float, options: Options
) -> Tensor:
    log_p = portable.normalise(framework(x), x, keep, 1, options.form) if x.numel() else x
    if options.smoothing:
        uniform = keep.to(x.dtype) / keep.sum(1, keepdim=True).clamp(min=1)
        wanted = wanted * (1 - options.smoothing) + uniform * options.smoothing
    coefficient = wanted * class_weight
    # 0·log 0 is 0, and any other multiple of it is infinite with no gradient.
    on_masked = torch.where(coefficient == 0, 0.0, coefficient.detach() * math.inf)
    return torch.where(keep, coefficient * -torch.where(keep, log_p, 0.0), on_masked).sum(1)


def _reduced(losses: Tensor, divisor: Tensor | int, options: Options) -> Tensor:
    if options.reduction == "none":
        return losses
    return losses.sum() if options.reduction == "sum" else losses.sum() / divisor

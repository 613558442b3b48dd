"""`taylor_cross_entropy`: its checks, and the choice between the fused and the portable loss."""

import torch
from torch import Tensor

from taylorcert.errors import InputError
from taylorcert.kernels.arguments import DtypeError
from taylorcert.kernels.tensors import can_fuse, can_fuse_later, result_type
from taylorcert.torch.compiled_loss import compiled_loss
from taylorcert.torch.fused_loss import fused_loss
from taylorcert.torch.options import Options, checked_options
from taylorcert.torch.portable_loss import check_labels, portable_loss


def taylor_cross_entropy(
    input: Tensor,
    target: Tensor,
    *,
    order: int = 2,
    weight: Tensor | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
    monotone: bool = False,
    margin: float = 0.0,
) -> Tensor:
    """`F.cross_entropy` with Taylor softmax in place of softmax.

    `input` holds logits, of shape (C), (N, C) or (N, C, d1, …). `target` holds class indices, or
    probabilities of the shape of `input`. Logits at or below finfo.min / 2 are masked: smoothing
    leaves them out, and a target on one gives +inf. `margin` lowers the target's logit before any
    clamp (the soft margin of Banerjee et al., arXiv:2011.11538), and needs class indices.

    >>> taylor_cross_entropy(torch.tensor([[5.0, 1.0, 0.0]]), torch.tensor([0]))  # -log(37/44)
    tensor(0.1733)
    """
    options = checked_options(order, monotone, ignore_index, reduction, label_smoothing, margin)
    _check_tensors(input, target, weight, margin)
    dtype = result_type(input)
    if dtype.itemsize == 2 and torch.is_autocast_enabled(input.device.type):
        dtype = torch.float32  # As F.cross_entropy does.
    if input.ndim > 1:
        return _batched(input, target, weight, options, dtype)
    batch_of_one = target[None] if target.is_floating_point() else target.reshape(1)
    return _batched(input[None], batch_of_one, weight, options, dtype).reshape(())


def _batched(
    logits: Tensor, target: Tensor, weight: Tensor | None, options: Options, dtype: torch.dtype
) -> Tensor:
    if not (target.requires_grad or (weight is not None and weight.requires_grad)):
        if can_fuse(logits, target, weight):
            return fused_loss(logits, target, weight, options, dtype)
        if can_fuse_later(logits, target, weight):
            return compiled_loss(logits, target, weight, options, dtype)
    check_labels(logits, target, options)
    return portable_loss(logits, target, weight, options, dtype)


def _check_tensors(logits: Tensor, target: Tensor, weight: Tensor | None, margin: float) -> None:
    if not (isinstance(logits, Tensor) and isinstance(target, Tensor)):
        raise DtypeError("input and target must be torch tensors")
    shape = logits.shape
    if not shape:
        raise InputError("input must have a class dimension, but is a scalar")
    classes, rows = (shape[0], ()) if len(shape) == 1 else (shape[1], (shape[0], *shape[2:]))
    if target.is_floating_point():
        if target.shape != shape:
            raise InputError(
                f"a float target holds probabilities, so it needs the shape {tuple(shape)} of "
                f"input, not {tuple(target.shape)}; class indices must be integers"
            )
        if margin:
            raise InputError("margin needs class indices as the target, not probabilities")
    elif target.dtype == torch.bool or target.is_complex():
        raise DtypeError(f"target must hold class indices or probabilities, not {target.dtype}")
    elif target.shape != rows and (rows or target.shape != (1,)):
        raise InputError(
            f"input {tuple(shape)} has its classes on dimension {min(1, len(shape) - 1)}, so "
            f"target needs shape {rows}, not {tuple(target.shape)}"
        )
    if weight is not None and weight.shape != (classes,):
        raise InputError(f"weight needs shape ({classes},), not {tuple(weight.shape)}")

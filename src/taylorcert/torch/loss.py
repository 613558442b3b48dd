"""`taylor_cross_entropy` on tensors."""

import math
from typing import Any

import torch
from torch import Tensor

from taylorcert.errors import InputError
from taylorcert.kernels.arguments import DtypeError, check_labels, check_targets, loss_job
from taylorcert.kernels.jobs import MASK_BELOW, Arrays, Job, dtype_name
from taylorcert.kernels.loss import reduced, upstream_arrays
from taylorcert.kernels.rows import mask_threshold
from taylorcert.torch.routes import run, wants_closed_form
from taylorcert.torch.tensors import as_floats, check_dense, is_autocast, is_readable, restored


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
    anchor: bool = False,
    mask_below: float = MASK_BELOW,
    margin: float = 0.0,
) -> Tensor:
    """`F.cross_entropy` with `taylor_softmax` in place of softmax.

    To fine-tune a model that was trained with the ordinary softmax, pass `anchor=True`.

    Parameters
    ----------
    input : Tensor
        The logits, of shape (C), (N, C) or (N, C, d1, …).
    target : Tensor
        Class indices, or probabilities with the shape of `input`.
    order, monotone, anchor, mask_below
        As in `taylor_softmax`. A target on a masked class gives +inf.
    weight, ignore_index, reduction
        As in `F.cross_entropy`.
    label_smoothing : float
        As in `F.cross_entropy`, spread over the unmasked classes.
    margin : float
        Taken from the target's logit before any anchor or clamp: the soft margin of Banerjee et
        al. (arXiv:2011.11538). It needs class indices.

    Returns
    -------
    Tensor
        The loss, or with `reduction="none"` that of each row.

    Examples
    --------
    >>> taylor_cross_entropy(torch.tensor([[5.0, 1.0, 0.0]]), torch.tensor([0]))  # -log(37/44)
    tensor(0.1733)
    """
    check_dense(input, "input")
    check_dense(target, "target")
    if input.ndim == 0:
        raise InputError("input must have a class dimension, but is a scalar")
    axis = min(1, input.ndim - 1)
    job = loss_job(
        axis, order, monotone, anchor, mask_below, ignore_index, reduction, label_smoothing, margin
    )
    arrays = _named(job, as_floats(input), target, weight)
    dtype = _result_type(arrays)
    # Outside a compiler, the closed form covers the targets too.
    covered = () if torch.compiler.is_compiling() else ("targets",)
    if wants_closed_form({name: each for name, each in arrays.items() if name not in covered}):
        loss = _ClosedForm.apply(job, reduction, dtype, tuple(arrays), *arrays.values())
    else:
        loss = _loss(job, reduction, dtype, arrays)[0]
    # A bad label makes the loss NaN, so in the usual case the labels need not be read.
    if "labels" in arrays and is_readable(loss) and (loss.ndim or (value := loss.item()) != value):
        check_labels(job, arrays["labels"], input.shape[axis])
    return loss


def _named(job: Job, x: Tensor, target: Tensor, weight: Tensor | None) -> Arrays:
    if target.dtype is torch.bool or target.is_complex():
        raise DtypeError(f"target must hold class indices or probabilities, not {target.dtype}")
    if target.is_floating_point():
        arrays = {"x": x, "targets": as_floats(target)}
    else:
        target = target[0] if x.ndim == 1 and target.shape == (1,) else target
        arrays = {"x": x, "labels": target if target.dtype is torch.int64 else target.long()}
    if weight is not None:
        check_dense(weight, "weight")
        arrays["weight"] = as_floats(weight)
    check_targets(job, x.shape, target.shape, "targets" in arrays, weight)
    return arrays


def _result_type(arrays: Arrays) -> torch.dtype:
    """As F.cross_entropy chooses it."""
    dtype = torch.float32 if is_autocast(arrays["x"]) else arrays["x"].dtype
    if "targets" in arrays:
        for each in list(arrays.values())[1:]:
            dtype = torch.promote_types(dtype, each.dtype)
    return dtype


def _loss(job: Job, reduction: str, dtype: torch.dtype, arrays: Arrays) -> tuple[Tensor, Any, Any]:
    """The loss, its divisor, and the totals if a compiled kernel has found them."""
    outputs = run(job, arrays)
    loss, divisor = reduced(outputs["losses"], outputs["shares"], reduction)
    loss = loss.to(dtype, copy=True, memory_format=torch.contiguous_format)
    return loss, divisor, outputs.get("totals")


class _ClosedForm(torch.autograd.Function):
    """Keeps the inputs and at most one number a row, and no probabilities."""

    @staticmethod
    def forward(
        ctx: Any, job: Job, reduction: str, dtype: Any, names: tuple[str, ...], *tensors: Tensor
    ) -> Tensor:
        ctx.save_for_backward(*tensors)
        loss, divisor, totals = _loss(job, reduction, dtype, dict(zip(names, tensors, strict=True)))
        # Not among the saved tensors, which a hook may round.
        ctx.job, ctx.names, ctx.divisor, ctx.totals = job, names, divisor, totals
        return loss

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        saved = zip(ctx.names, ctx.saved_tensors, strict=True)
        arrays = {name: restored(name, tensor) for name, tensor in saved}
        arrays.update(upstream_arrays(upstream, ctx.divisor))
        if ctx.totals is not None:
            arrays["known_totals"] = ctx.totals
        gradients = {"x": run(ctx.job.gradient(), arrays)["out"]}
        if "targets" in arrays and ctx.needs_input_grad[5]:
            scale = upstream if ctx.divisor is None else upstream / ctx.divisor
            gradients["targets"] = _by_targets(ctx.job, arrays, scale)
        return None, None, None, None, *(gradients.get(name) for name in ctx.names)


def _by_targets(job: Job, arrays: Arrays, upstream: Tensor) -> Tensor:
    """The gradient in probability targets: −log p, with its factors. A masked class has none."""
    x = arrays["x"].to(torch.promote_types(arrays["x"].dtype, arrays["targets"].dtype))
    threshold = mask_threshold(job.mask_below, dtype_name(arrays["x"].dtype))
    log_p = run(job._replace(kernel="softmax", smoothing=0.0, mask_below=threshold), {"x": x})[
        "out"
    ]
    factor = upstream.unsqueeze(1) if upstream.ndim else upstream
    if "weight" in arrays:
        factor = factor * arrays["weight"].reshape(-1, *[1] * (x.ndim - 2))
    log_p = log_p.nan_to_num(nan=math.nan, neginf=0.0)
    return log_p * (factor * (job.smoothing - 1)).to(log_p.dtype)

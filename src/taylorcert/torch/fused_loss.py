"""The loss on eager CPU tensors: one fused kernel forward and one backward."""

from math import prod
from typing import Any

import numpy as np
import torch
from torch import Tensor

from taylorcert.kernels.fused.launch import launcher
from taylorcert.kernels.tensors import (
    DTYPE_NAMES,
    can_fuse,
    gradient_by_autograd,
    to_array,
    to_tensor,
)
from taylorcert.torch.options import Options
from taylorcert.torch.portable_loss import portable_loss

_BY_ROW = tuple((name, "float64") for name in ("losses", "shares", "pulls", "details"))


class _Irregular(Exception):
    """A row holds NaN, a huge logit, a masked target or a bad label."""


def fused_loss(
    logits: Tensor, target: Tensor, weight: Tensor | None, options: Options, dtype: torch.dtype
) -> Tensor:
    """The loss for logits of shape (N, C, …)."""
    try:
        return _FusedLoss.apply(logits, target, weight, options, dtype)
    except _Irregular:
        pass
    return portable_loss(logits, target, weight, options, dtype)


class _Problem:
    """The tensors and options as a kernel takes them."""

    def __init__(
        self, logits: Tensor, target: Tensor, weight: Tensor | None, options: Options
    ) -> None:
        x, targets = to_array(logits), to_array(target)
        # Sequence models pass logits.transpose(1, 2), whose classes come last in memory.
        self.classes_last = x.ndim > 2 and x.strides[1] == x.itemsize
        if self.classes_last:
            x = np.moveaxis(x, 1, -1)
            targets = np.moveaxis(targets, 1, -1) if targets.ndim == x.ndim else targets
            self.shape = prod(x.shape[:-1]), x.shape[-1], 1
        else:
            self.shape = x.shape[0], x.shape[1], prod(x.shape[2:])
        self.x, self.form = x, options.form
        self.names, self.arrays = [("x", DTYPE_NAMES[logits.dtype])], [x.ravel()]
        if target.is_floating_point():
            self.add("targets", DTYPE_NAMES[target.dtype], targets.ravel())
        else:
            self.add("labels", "int64", targets.astype(np.int64, copy=False).ravel())
            self.add("ignored", "int64", np.array([options.ignore_index], np.int64))
        if weight is not None:
            self.add("weight", "float64", to_array(weight).astype(np.float64))
        for name, value in (("smoothing", options.smoothing), ("margin", options.margin)):
            if value:
                self.add(name, "float64", np.array([float(value)]))

    def add(self, name: str, dtype: str, array: np.ndarray) -> None:
        self.names.append((name, dtype))
        self.arrays.append(array)

    def run(self, kernel: str, names: tuple[tuple[str, str], ...], *arrays: np.ndarray) -> bool:
        return launcher(kernel, self.form, self.shape, (*self.names, *names))(*self.arrays, *arrays)


class _FusedLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        logits: Tensor,
        target: Tensor,
        weight: Tensor | None,
        options: Options,
        dtype: torch.dtype,
    ) -> Tensor:
        problem = _Problem(logits, target, weight, options)
        by_row = np.empty((len(_BY_ROW), problem.shape[0] * problem.shape[2]))
        if problem.run("loss", _BY_ROW, *by_row):
            raise _Irregular
        ctx.save_for_backward(logits, target, weight)
        ctx.state = options, dtype, by_row
        ctx.factor = 1.0
        if options.reduction == "none":
            rows = (logits.shape[0], *logits.shape[2:])
            return torch.from_numpy(by_row[0].reshape(rows)).to(dtype, copy=True)
        total, divisor = by_row[:2].sum(1).tolist()
        if options.reduction == "mean":
            ctx.factor = 1 / divisor if divisor else np.inf  # 0/0 is NaN, as in torch.
        return torch.scalar_tensor(total * ctx.factor, dtype=torch.float64, device="cpu").to(dtype)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None, None, None]:
        (logits, target, weight), (options, dtype, by_row) = ctx.saved_tensors, ctx.state
        if torch.is_grad_enabled() or not can_fuse(upstream):
            gradient = gradient_by_autograd(
                lambda x: portable_loss(x, target, weight, options, dtype), logits, upstream
            )
            return gradient, None, None, None, None
        problem = _Problem(logits, target, weight, options)
        if options.reduction == "none":
            problem.add("scales", "float64", to_array(upstream).astype(np.float64).ravel())
        else:
            problem.add("scale", "float64", np.array([upstream.item() * ctx.factor]))
        out = np.empty(problem.x.shape, problem.x.dtype)
        problem.add("out", DTYPE_NAMES[logits.dtype], out.ravel())
        problem.run("loss_backward", _BY_ROW[2:], *by_row[2:])
        gradient = to_tensor(np.moveaxis(out, -1, 1) if problem.classes_last else out)
        return gradient, None, None, None, None

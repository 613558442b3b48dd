"""The loss on CPU tensors: one fused kernel forward and one backward."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from taylorcert.kernels.fused.arrange import Integers, fold, inverse
from taylorcert.kernels.fused.launch import launcher
from taylorcert.kernels.tensors import (
    DTYPE_NAMES,
    can_fuse,
    gradient_by_autograd,
    laid_out,
    result_like,
)
from taylorcert.torch.options import Options
from taylorcert.torch.portable_loss import check_labels, portable_loss

# What the forward kernel stores for each row. The backward kernel reads the last two.
BY_ROW = tuple((name, "float64") for name in ("losses", "shares", "pulls", "details"))


class Plan:
    """The kernels for logits of one shape (N, C, …), and the way to their arguments."""

    def __init__(
        self,
        shape: Integers,
        strides: Integers,
        dtype: torch.dtype,
        target_dtype: torch.dtype,
        has_weight: bool,
        options: Options,
    ) -> None:
        folded, self._order, dense = fold((1,), shape, strides, 1)
        # A hook on saved tensors may hand the logits back with other strides.
        self._dense_strides = strides if dense else None
        self._row_order = tuple(each - (each > 1) for each in self._order if each != 1)
        self._row_shape = [shape[each] for each in self._order if each != 1]
        self._reduction, self._soft = options.reduction, target_dtype.is_floating_point
        self.rows = folded[0] * folded[2]

        numbers = {} if self._soft else {"ignored": np.array([options.ignore_index], np.int64)}
        for name, value in (("smoothing", options.smoothing), ("margin", options.margin)):
            if value:
                numbers[name] = np.array([float(value)])
        self._numbers = tuple(numbers.values())
        names = (
            *((name, array.dtype.name) for name, array in numbers.items()),
            ("x", DTYPE_NAMES[dtype]),
            ("targets", DTYPE_NAMES[target_dtype]) if self._soft else ("labels", "int64"),
            *[("weight", "float64")] * has_weight,
        )
        scale = "scales" if self._reduction == "none" else "scale", "float64"
        self._forward = launcher("loss", options.form, folded, (*names, *BY_ROW))
        self._backward = cache(  # Compiled only if it is needed.
            lambda: launcher(
                "loss_backward",
                options.form,
                folded,
                (*names, *BY_ROW[2:], scale, ("out", DTYPE_NAMES[dtype])),
            )
        )

    def _tensors(self, logits: Tensor, target: Tensor, weight: Tensor | None) -> list[Tensor]:
        x = logits if logits.stride() == self._dense_strides else laid_out(logits, self._order)
        if self._soft:
            target = laid_out(target, self._order)
        elif target.dtype is not torch.int64 or target.stride() != (1,):
            target = laid_out(target.long(), self._row_order)
        return [x, target] if weight is None else [x, target, weight.double().contiguous()]

    def forward(
        self,
        logits: Tensor,
        target: Tensor,
        weight: Tensor | None,
        by_row: np.ndarray,
        dtype: torch.dtype,
    ) -> tuple[Tensor, float] | None:
        """Fill `by_row`, and return the loss and the factor of its reduction.

        None if a row holds NaN, a huge logit, a masked target or a bad label.
        """
        tensors, losses, shares = self._tensors(logits, target, weight), by_row[0], by_row[1]
        if self._forward(*self._numbers, *tensors, losses, shares, by_row[2], by_row[3]):
            return None
        if self._reduction == "none":
            each = torch.from_numpy(losses).view(self._row_shape).permute(inverse(self._row_order))
            return each.to(dtype, copy=True, memory_format=torch.contiguous_format), 1.0
        total, divisor = np.add.reduce(by_row[:2], 1).tolist()
        # 0/0 is NaN, as in torch.
        factor = 1.0 if self._reduction == "sum" else 1 / divisor if divisor else np.inf
        loss = total * factor
        if abs(loss) < 1e4:
            return torch.scalar_tensor(loss, dtype=dtype, device=_CPU), factor
        # torch refuses to build a scalar that overflows, but will round one.
        return torch.scalar_tensor(loss, dtype=torch.float64, device=_CPU).to(dtype), factor

    def backward(
        self,
        logits: Tensor,
        target: Tensor,
        weight: Tensor | None,
        by_row: np.ndarray,
        factor: float,
        upstream: Tensor,
    ) -> Tensor:
        tensors = self._tensors(logits, target, weight)
        if self._reduction == "none":
            scale = laid_out(upstream.double(), self._row_order)
        else:
            scale = np.array(upstream.item() * factor)
        out = result_like(tensors[0])
        self._backward()(*self._numbers, *tensors, by_row[2], by_row[3], scale, out)
        return out


_CPU = torch.device("cpu")
_plans = lru_cache(maxsize=4096)(Plan)


def plan_for(logits: Tensor, target: Tensor, weight: Tensor | None, options: Options) -> Plan:
    return _plans(
        logits.shape, logits.stride(), logits.dtype, target.dtype, weight is not None, options
    )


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
        plan = plan_for(logits, target, weight, options)
        by_row = np.empty((len(BY_ROW), plan.rows))
        found = plan.forward(logits, target, weight, by_row, dtype)
        if found is None:
            check_labels(logits, target, options)
        loss, factor = found or (portable_loss(logits, target, weight, options, dtype), None)
        ctx.save_for_backward(logits, target, weight)
        ctx.state = options, dtype, plan, by_row, factor
        return loss

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None, None, None]:
        logits, target, weight = ctx.saved_tensors
        options, dtype, plan, by_row, factor = ctx.state
        if factor is None or torch.is_grad_enabled() or not can_fuse(logits, upstream):
            gradient = gradient_by_autograd(
                lambda x: portable_loss(x, target, weight, options, dtype), logits, upstream
            )
        else:
            gradient = plan.backward(logits, target, weight, by_row, factor, upstream)
        return gradient, None, None, None, None


fused_loss = _FusedLoss.apply

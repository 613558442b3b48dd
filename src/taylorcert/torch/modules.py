"""Thin modules around the functions."""

from torch import Tensor, nn

from taylorcert.kernels.arguments import checked_order
from taylorcert.kernels.functions import log_taylor_softmax, taylor_softmax
from taylorcert.torch.loss import taylor_cross_entropy
from taylorcert.torch.options import checked_options


class _AlongDim(nn.Module):
    def __init__(self, dim: int = -1, *, order: int = 2, monotone: bool = False) -> None:
        super().__init__()
        self.dim, self.order, self.monotone = dim, checked_order(order), monotone

    def extra_repr(self) -> str:
        return f"dim={self.dim}, order={self.order}, monotone={self.monotone}"


class TaylorSoftmax(_AlongDim):
    """`taylorcert.taylor_softmax` along `dim`, in place of `nn.Softmax`."""

    def forward(self, input: Tensor, where: Tensor | None = None) -> Tensor:
        return taylor_softmax(input, self.order, self.dim, where, self.monotone)


class LogTaylorSoftmax(_AlongDim):
    """`taylorcert.log_taylor_softmax` along `dim`, in place of `nn.LogSoftmax`."""

    def forward(self, input: Tensor, where: Tensor | None = None) -> Tensor:
        return log_taylor_softmax(input, self.order, self.dim, where, self.monotone)


class TaylorCrossEntropyLoss(nn.Module):
    """`taylor_cross_entropy`, in place of `nn.CrossEntropyLoss`."""

    weight: Tensor | None

    def __init__(
        self,
        weight: Tensor | None = None,
        *,
        order: int = 2,
        ignore_index: int = -100,
        reduction: str = "mean",
        label_smoothing: float = 0.0,
        monotone: bool = False,
        margin: float = 0.0,
    ) -> None:
        super().__init__()
        checked_options(order, monotone, ignore_index, reduction, label_smoothing, margin)
        self.register_buffer("weight", weight)
        self.order, self.monotone, self.margin = order, monotone, margin
        self.ignore_index, self.reduction = ignore_index, reduction
        self.label_smoothing = label_smoothing

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return taylor_cross_entropy(
            input,
            target,
            order=self.order,
            weight=self.weight,
            ignore_index=self.ignore_index,
            reduction=self.reduction,
            label_smoothing=self.label_smoothing,
            monotone=self.monotone,
            margin=self.margin,
        )

    def extra_repr(self) -> str:
        return f"order={self.order}, monotone={self.monotone}, reduction={self.reduction!r}"

"""Thin modules around the functions."""

from typing import Any, NoReturn

import torch
from torch import Tensor, nn

from taylorcert.errors import InputError
from taylorcert.kernels.arguments import checked_dim, checked_mask_below, checked_order, loss_job
from taylorcert.kernels.axes import along_axes
from taylorcert.kernels.jobs import MASK_BELOW
from taylorcert.torch import functions
from taylorcert.torch.loss import taylor_cross_entropy


def _softmax(
    x: Tensor, where: Any, log: bool, dim: Any, order: Any, monotone: Any, anchor: Any, below: Any
) -> Tensor:
    form = checked_order(order), bool(monotone), log, bool(anchor), checked_mask_below(below)
    return along_axes(functions, x, checked_dim(dim), where, form)


# torch.fx.symbolic_trace records each of these as one call.
torch.fx.wrap("_softmax")
torch.fx.wrap("taylor_cross_entropy")


class _Module(nn.Module):
    _OPTIONS: tuple[str, ...]
    anchor, mask_below = False, MASK_BELOW  # For a model that was saved whole without them.

    def _options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._OPTIONS}

    def extra_repr(self) -> str:
        return ", ".join(f"{name}={value!r}" for name, value in self._options().items())

    def __prepare_scriptable__(self) -> NoReturn:
        raise InputError(
            f"{type(self).__name__} cannot be scripted: use torch.export or torch.jit.trace"
        )


class _AlongDim(_Module):
    _OPTIONS = ("dim", "order", "monotone", "anchor", "mask_below")
    _LOG: bool

    def __init__(
        self,
        dim: int = -1,
        *,
        order: int = 2,
        monotone: bool = False,
        anchor: bool = False,
        mask_below: float = MASK_BELOW,
    ) -> None:
        super().__init__()
        self.dim, self.order = checked_dim(dim), checked_order(order)
        self.monotone, self.anchor = monotone, anchor
        self.mask_below = checked_mask_below(mask_below)

    def forward(self, input: Tensor, where: Tensor | None = None) -> Tensor:
        return _softmax(input, where, self._LOG, *self._options().values())


class TaylorSoftmax(_AlongDim):
    """`taylorcert.taylor_softmax` along `dim`, in place of `nn.Softmax`.

    Parameters
    ----------
    dim, order, monotone, anchor, mask_below
        As in `taylor_softmax`. A call takes the logits, and `where` if there is one.

    Examples
    --------
    >>> TaylorSoftmax(order=2)(torch.tensor([5.0, 1.0, 0.0])) * 44
    tensor([37.,  5.,  2.])
    """

    _LOG = False


class LogTaylorSoftmax(_AlongDim):
    """`taylorcert.log_taylor_softmax` along `dim`, in place of `nn.LogSoftmax`.

    Parameters
    ----------
    dim, order, monotone, anchor, mask_below
        As in `taylor_softmax`. A call takes the logits, and `where` if there is one.

    Examples
    --------
    >>> LogTaylorSoftmax(order=2)(torch.tensor([0.0, 0.0]))
    tensor([-0.6931, -0.6931])
    """

    _LOG = True


class TaylorCrossEntropyLoss(_Module):
    """`taylor_cross_entropy`, in place of `nn.CrossEntropyLoss`.

    Parameters
    ----------
    weight, order, ignore_index, reduction, label_smoothing, monotone, anchor, mask_below, margin
        As in `taylor_cross_entropy`. A call takes the logits and the target.

    Examples
    --------
    >>> TaylorCrossEntropyLoss(order=2)(torch.tensor([[5.0, 1.0, 0.0]]), torch.tensor([0]))
    tensor(0.1733)
    """

    _OPTIONS = (
        *("order", "monotone", "anchor", "mask_below"),
        *("ignore_index", "reduction", "label_smoothing", "margin"),
    )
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
        anchor: bool = False,
        mask_below: float = MASK_BELOW,
        margin: float = 0.0,
    ) -> None:
        super().__init__()
        self.register_buffer("weight", weight)
        self.order, self.monotone, self.anchor = order, monotone, anchor
        self.mask_below, self.ignore_index, self.reduction = mask_below, ignore_index, reduction
        self.label_smoothing, self.margin = label_smoothing, margin
        loss_job(1, **self._options())

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return taylor_cross_entropy(input, target, weight=self.weight, **self._options())

"""Taylor softmax for PyTorch: modules, and a loss that replaces `F.cross_entropy`."""

from importlib.util import find_spec

if find_spec("torch") is None:
    raise ModuleNotFoundError(
        "taylorcert.torch needs PyTorch: install taylorcert with its extra [torch]", name="torch"
    )

from taylorcert.torch.loss import taylor_cross_entropy
from taylorcert.torch.modules import LogTaylorSoftmax, TaylorCrossEntropyLoss, TaylorSoftmax

__all__ = ["LogTaylorSoftmax", "TaylorCrossEntropyLoss", "TaylorSoftmax", "taylor_cross_entropy"]

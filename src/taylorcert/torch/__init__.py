"""Taylor softmax for PyTorch: modules, and a loss that replaces `F.cross_entropy`."""

from importlib.util import find_spec

from taylorcert.errors import missing_extra

if find_spec("torch") is None:
    raise ModuleNotFoundError(missing_extra("taylorcert.torch", "torch", "torch"), name="torch")

from taylorcert.torch.loss import taylor_cross_entropy
from taylorcert.torch.modules import LogTaylorSoftmax, TaylorCrossEntropyLoss, TaylorSoftmax

__all__ = ["LogTaylorSoftmax", "TaylorCrossEntropyLoss", "TaylorSoftmax", "taylor_cross_entropy"]

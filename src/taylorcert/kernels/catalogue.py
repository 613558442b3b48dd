"""The kernels, by the names that jobs give."""

from collections.abc import Callable

from taylorcert.kernels import loss, softmax
from taylorcert.kernels.rows import Rows

KERNELS: dict[str, Callable[[Rows], None]] = {
    "softmax": softmax.softmax,
    "softmax_gradient": softmax.softmax_gradient,
    "totals": softmax.totals,
    "taylor_exp": softmax.taylor_exp,
    "taylor_exp_gradient": softmax.taylor_exp,
    "loss": loss.loss,
    "loss_gradient": loss.loss_gradient,
}

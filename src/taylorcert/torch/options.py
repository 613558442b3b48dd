"""The loss's options, checked once and passed on together."""

import math
from typing import NamedTuple

from taylorcert.errors import InputError, quoted
from taylorcert.kernels.arguments import checked_order
from taylorcert.kernels.arithmetic import Form


class Options(NamedTuple):
    form: Form
    ignore_index: int
    reduction: str
    smoothing: float
    margin: float


def checked_options(
    order: int, monotone: bool, ignore_index: int, reduction: str, smoothing: float, margin: float
) -> Options:
    if reduction not in ("mean", "sum", "none"):
        raise InputError(f"reduction must be 'mean', 'sum' or 'none', not {quoted(reduction)}")
    if not 0 <= smoothing <= 1:
        raise InputError(f"label_smoothing must be from 0 to 1, not {smoothing}")
    if not -math.inf < margin < math.inf:
        raise InputError(f"margin must be finite, not {margin}")
    form = Form(checked_order(order), bool(monotone), True)
    return Options(form, ignore_index, reduction, smoothing, margin)

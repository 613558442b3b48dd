"""What a kernel is asked to do, and the arrays that it takes and gives."""

import math
from typing import Any, NamedTuple

Array = Any
Arrays = dict[str, Array]

EXP = 0  # In place of an order: the exponential itself.
MASK_BELOW = -4096.0  # Above the masks that models add, and far below their logits.


class Job(NamedTuple):
    """A kernel and its options. It is flat, so that a torch operator can take it as arguments."""

    kernel: str
    axis: int | None  # The axis of the classes, from 0. None for an elementwise kernel.
    order: int
    monotone: bool = False
    log: bool = False
    anchor: bool = False
    mask_below: float = -math.inf
    ignore_index: int = -100
    smoothing: float = 0.0
    margin: float = 0.0

    def gradient(self) -> "Job":
        return Job(self.kernel + "_gradient", *self[1:])

    def outputs(self) -> tuple[str, ...]:
        return ("losses", "shares") if self.kernel == "loss" else ("out",)

    def compiled_outputs(self) -> tuple[str, ...]:
        """A compiled loss also gives each row's total, for its gradient to use."""
        return self.outputs() + ("totals",) * (self.kernel == "loss")


# Arrays go by name. Most have the shape of the logits "x": "where", "targets", "upstream", "out".
BY_ROW = ("labels", "losses", "shares", "totals", "known_totals", "row_upstream")  # No class axis.
BY_CLASS = ("weight",)
SINGLE = ("sum_upstream", "divisor")  # No axis at all.


def shape_of(name: str, shape: tuple[int, ...], axis: int | None) -> tuple[int, ...]:
    """The shape of the array of this name, beside logits of the given shape."""
    if axis is not None and name in BY_ROW:
        return (*shape[:axis], *shape[axis + 1 :])
    if axis is not None and name in BY_CLASS:
        return (shape[axis],)
    return () if name in SINGLE else tuple(shape)


def dtype_name(dtype: Any) -> str:
    """Such as "float32", for a dtype of NumPy, torch or JAX."""
    return str(dtype).removeprefix("torch.")

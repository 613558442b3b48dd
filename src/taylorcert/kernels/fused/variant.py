"""What a kernel is specialised on."""

from typing import NamedTuple

from taylorcert.kernels.arithmetic import Form

MAX_LANES = 16  # A cache line of float32, and enough independent work to hide latency.


class Layout(NamedTuple):
    """How vectors lie in a contiguous array of shape (outer, classes, inner).

    "row": along the classes, for inner = 1. "short": the same, one vector holding the whole row.
    "across": along `inner`, each lane in a row of its own. With one lane that fits any shape.
    """

    kind: str
    lanes: int


class Variant(NamedTuple):
    kernel: str
    form: Form
    layout: Layout
    arrays: tuple[tuple[str, str], ...]  # The name and dtype of each array argument.

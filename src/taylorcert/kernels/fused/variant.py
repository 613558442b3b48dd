"""What a kernel is specialised on."""

from typing import NamedTuple

from taylorcert.kernels.arithmetic import Form

LANES = 16  # A cache line of float32, and enough independent work to hide latency.


class Layout(NamedTuple):
    """How vectors lie in a contiguous array of shape (outer, classes, inner).

    "row": along the classes, for inner = 1. "flat": along the whole array, which has no rows.
    "across": along `inner`, each lane in a row of its own. With one lane that fits any shape.
    "short": for inner = 1 and few `classes`. The rows are transposed, and then taken as "across".
    """

    kind: str
    lanes: int
    classes: int = 0


class Variant(NamedTuple):
    kernel: str
    form: Form
    layout: Layout
    arrays: tuple[tuple[str, str], ...]  # The name and dtype of each array argument.

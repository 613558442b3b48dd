"""What a compiled kernel is specialised on, and the numbers that it reads when it runs."""

from typing import NamedTuple

from taylorcert.kernels.jobs import Job

LANES = 16  # A cache line of float32, and enough independent work to hide latency.
MOST_SHORT_CLASSES = 40


class Layout(NamedTuple):
    """How vectors lie in a contiguous array of shape (outer, classes, inner).

    "row": along the classes, for inner = 1. "flat": along the whole array, which has no rows.
    "across": along `inner`, each lane in a row of its own. With one lane that fits any shape.
    "short": for inner = 1 and few classes. The rows are transposed, and then taken as "across".
    """

    kind: str
    lanes: int
    classes: int = 0  # In a "short" kernel that serves one length of row only.
    split: bool = False  # Whether rows are cut into segments, with a launch for each pass.


class Variant(NamedTuple):
    job: Job  # Of its numbers, only whether each is 0.
    layout: Layout
    arrays: tuple[tuple[str, str], ...]  # The name and dtype of each array argument.
    slots: int  # How many float64 copies of a tile there is room to keep.


class Numbers(NamedTuple):
    """Each is one 64-bit word."""

    worker: int  # The address of the machine code.
    tiles: int
    classes: int
    inner: int
    segments: int  # Of each row.
    slot_size: int
    # The workspace holds a flag for each row, and from these bytes on:
    partials: int  # what each segment has found,
    scratch: int  # and the slots of each thread.
    ignore_index: int
    mask_below: float
    smoothing: float
    margin: float


# A split kernel makes at most this many reductions.
MOST_PARTIALS = 6

"""Heuristics: how to lay vectors over an array, and what to keep between passes."""

from taylorcert.kernels.fused import cpu
from taylorcert.kernels.fused.variant import LANES, MOST_SHORT_CLASSES, Layout
from taylorcert.kernels.jobs import EXP, Job

_MANY_ROWS = 1 << 15  # These repay compiling a kernel for their own length.
_LONG_ROW = 1 << 16
_MOST_SEGMENTS = 32


def choose_layout(job: Job, outer: int, classes: int, inner: int) -> Layout:
    """There are few layouts, so that arrays of many shapes need few compilations."""
    if job.axis is None:
        return Layout("flat", LANES if classes >= LANES else 1)
    may_split = job.kernel.startswith("softmax")  # The loss looks up a label in the whole row.
    # These wait on memory, which likes longer runs. More work, or fewer registers, and wide loses.
    if inner >= 512 and job.order in (2, 4) and cpu.has_avx512():
        return Layout("across", 4 * LANES)
    if inner > 1:
        return Layout("across", inner if inner < 4 else min(1 << inner.bit_length() - 1, LANES))
    if classes <= MOST_SHORT_CLASSES and outer >= _MANY_ROWS:
        return Layout("short", LANES, classes)
    if classes < LANES:
        return Layout("short", LANES) if outer >= LANES else Layout("across", 1)
    return Layout("row", LANES, split=may_split and outer < 8 and classes >= _LONG_ROW)


def segments(layout: Layout, classes: int) -> int:
    """It depends on the shape alone, so that results do not depend on the threads."""
    return _MOST_SEGMENTS if layout.split else 1


def slots(job: Job, layout: Layout, names: tuple[str, ...], tile_size: int) -> int:
    """How many values of each entry to keep: its weight, and the anchored form's gradient."""
    if layout.split or layout.lanes == 1 or job.axis is None:
        return 0
    cheap_orders, most = ((2, 4), 1 << 17) if cpu.has_avx512() else ((2,), 1 << 18)
    # The cheap ones are quicker to compute than to fetch from L2.
    if tile_size > (3000 if job.order in cheap_orders and not job.log else most):
        return 0
    weighs_twice = {
        "softmax": not (job.order == EXP and job.log),
        "softmax_gradient": True,
        "loss": "targets" in names or bool(job.smoothing),
        "loss_gradient": "known_totals" not in names,
    }
    return weighs_twice[job.kernel] + (job.anchor and job.kernel.endswith("gradient"))

"""Sweeping a user's function, which may not be safe to call from several threads."""

import sys
import zlib
from contextlib import suppress

import numpy as np

from taylorcert.audit.subjects.subject import Failure
from taylorcert.progress import Progress
from taylorcert.sweeps.engine import Evaluate, ordered_map
from taylorcert.sweeps.floatline import Block, Inputs, floats, ordinals
from taylorcert.sweeps.references import Reference
from taylorcert.sweeps.sweep import Sweep, sweep

_TRIAL_BLOCKS = 24


def checked_sweep(
    evaluate: Evaluate, inputs: Inputs, reference: Reference, threads: int, progress: Progress
) -> tuple[Sweep, int]:
    """A sweep whose findings all came back when run again alone, and the threads that it took.

    Whatever goes wrong on several threads is tried again on one, so a race is never a finding.
    """
    if threads > 1:
        with suppress(Failure):
            if _same_on_threads(evaluate, inputs, threads):
                return _replayed(
                    sweep(evaluate, inputs, reference, threads, progress), evaluate
                ), threads
    return _replayed(sweep(evaluate, inputs, reference, 1, progress), evaluate), 1


def _same_on_threads(evaluate: Evaluate, inputs: Inputs, threads: int) -> bool:
    def digest(block: Block) -> int:
        return zlib.crc32(evaluate(floats(block, inputs.fmt)).tobytes())

    trial = inputs.blocks[:: len(inputs.blocks) // _TRIAL_BLOCKS + 1]
    alone = list(map(digest, trial))
    with suppress(KeyError, ValueError):  # numba is not in use, or has started no threads.
        if sys.modules["numba"].threading_layer() == "workqueue":
            return False  # That layer aborts the process when two threads enter it.
    with ordered_map(threads) as each:
        return list(each(digest, trial)) == alone


def _replayed(found: Sweep, evaluate: Evaluate) -> Sweep:
    fmt = found.inputs.fmt
    for point in found.witnesses():
        # The whole block again: vector code can round differently from its scalar tail.
        x = floats(found.inputs.block_of(point.x), fmt)
        at = np.searchsorted(ordinals(x, fmt), ordinals(point.x, fmt))
        again = float(evaluate(x)[at])
        if not np.array_equal(again, point.y, equal_nan=True):
            results = f"{found.shown(point.y)}, then {found.shown(again)}"
            raise Failure(f"gives {results}, for the same input", x[at : at + 1])
    return found

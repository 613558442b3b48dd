"""Running a function over blocks of floats on every core, in constant memory."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import Any

import numpy as np

from taylorcert.cores import available_cores
from taylorcert.progress import Progress
from taylorcert.sweeps.findings import Findings
from taylorcert.sweeps.floatline import Block, Inputs, floats
from taylorcert.sweeps.references import Reference

Evaluate = Callable[[np.ndarray], np.ndarray]
"""Maps ascending floats to results of the same shape and dtype, leaving its argument as it is."""

MAX_THREADS = 16  # Each holds about 16 MB, and more would only queue for Python's lock.
_BLOCKS_PER_TASK = 16


def available_threads() -> int:
    return min(available_cores(), MAX_THREADS)


@contextmanager
def _ordered_map(threads: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """A `map` on so many threads. With one it stays on the caller's, whose settings then apply."""
    if threads == 1:
        yield map
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def scan(
    evaluate: Evaluate, inputs: Inputs, reference: Reference, threads: int, progress: Progress
) -> Findings:
    stop = Event()

    def scan_blocks(blocks: Sequence[Block]) -> Findings:
        found = Findings(reference)
        with np.errstate(all="ignore"):
            for block in blocks:
                if stop.is_set():
                    break
                x = floats(block, inputs.fmt)
                found.scan(x, evaluate(x))
        return found

    # Once glibc has freed a large array it reuses smaller ones, instead of mapping each afresh.
    np.empty(2**24, np.uint8)
    blocks, total = inputs.blocks, inputs.count
    size = min(len(blocks) // (8 * threads) + 1, _BLOCKS_PER_TASK)
    tasks = [blocks[start : start + size] for start in range(0, len(blocks), size)]
    findings = Findings(reference)
    with _ordered_map(threads) as each:
        try:
            for found in each(scan_blocks, tasks):
                findings.absorb(found)
                progress(findings.count, total)
        finally:
            stop.set()  # After Ctrl-C or an error, the threads finish only the block in hand.
    return findings

"""Running the portable kernels on a few rows at a time, since they make many temporaries."""

from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np

from taylorcert.kernels.jobs import BY_CLASS, BY_ROW, SINGLE, Arrays, Job
from taylorcert.kernels.portable.rows import ArrayRows

CACHE_SIZED = 1 << 17  # A heuristic: the elements in a block on a CPU.


def fill(rows: type[ArrayRows], job: Job, arrays: Arrays, outputs: Arrays, size: int) -> None:
    """Fill the outputs, in blocks of about `size` elements. A longer row goes in parts."""
    shape = tuple(arrays["x"].shape)
    for block in _blocks(shape, job.axis, size):
        by_row = tuple(each for axis, each in enumerate(block) if axis != job.axis)
        part = {
            name: array[(*(by_row if name in BY_ROW else block), ...)]
            if name not in BY_CLASS + SINGLE
            else array
            for name, array in (arrays | outputs).items()
        }
        for name, value in rows.outputs_of(job, part, None if job.axis is None else size).items():
            part[name][...] = value


def redo(rows: type[ArrayRows], job: Job, arrays: Arrays, outputs: Arrays, chosen: Any) -> None:
    """Fill only the rows that the boolean NumPy array `chosen` marks."""
    assert job.axis is not None

    def by_row(name: str, array: Any) -> Any:
        # The new first axis gives a lone row an index too.
        return (array if name in BY_ROW else rows.xp.moveaxis(array, job.axis, -1))[None]

    indices = np.nonzero(chosen[None])
    count = max(1, CACHE_SIZED // arrays["x"].shape[job.axis])
    for start in range(0, len(indices[0]), count):
        index = tuple(each[start : start + count] for each in indices)
        taken = {
            name: array if name in BY_CLASS + SINGLE else by_row(name, array)[index]
            for name, array in arrays.items()
        }
        results = {name: by_row(name, array)[index] for name, array in outputs.items()}
        fill(rows, job._replace(axis=1), taken, results, CACHE_SIZED)
        for name, array in outputs.items():
            by_row(name, array)[index] = results[name]


def _blocks(shape: tuple[int, ...], whole: int | None, size: int) -> Iterator[tuple[slice, ...]]:
    """Slices that cover the shape, cutting the leading axes first and never the axis `whole`."""
    axis = next((a for a, length in enumerate(shape) if a != whole and length > 1), None)
    if axis is None or prod(shape) <= size:
        yield (slice(None),) * len(shape)
        return
    count = max(1, size * shape[axis] // prod(shape))
    inner = list(_blocks((*shape[:axis], count, *shape[axis + 1 :]), whole, size))
    for start in range(0, shape[axis], count):
        for block in inner:
            yield (*block[:axis], slice(start, start + count), *block[axis + 1 :])

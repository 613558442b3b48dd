"""The one way into the compiled kernels, for NumPy arrays and torch tensors alike."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from taylorcert.kernels.fused.plans import Description, Integers, plan
from taylorcert.kernels.fused.threads import Team, run_together
from taylorcert.kernels.jobs import Array, Arrays, Job
from taylorcert.kernels.portable import blocks
from taylorcert.kernels.portable.rows import ArrayRows

_LEAST_TO_SHARE = 1 << 15  # A heuristic, in elements.


class Library(ABC):
    """What the compiled path needs of an array library."""

    portable: type[ArrayRows]
    float64: Any
    strides_count_bytes: bool

    @abstractmethod
    def describe(self, array: Array) -> Description: ...

    @abstractmethod
    def empty(self, dtype: Any, shape: Integers, strides: Integers) -> Array: ...

    @abstractmethod
    def memory(self, array: Array) -> Any:
        """The address of a dense array, or an object with the buffer protocol."""

    @abstractmethod
    def team(self, elements: int) -> Team: ...


def run(library: Library, job: Job, arrays: Arrays) -> Arrays | None:
    """The job's outputs, or None if there is no compiled kernel for it. The first array is "x".

    Irregular rows, whose total is NaN or nearly overflows, are done again by the portable kernels.
    """
    described = map(library.describe, arrays.values())
    found = plan(job, library.float64, library.strides_count_bytes, tuple(arrays), *described)
    if found is None:
        return None
    dense = arrays.copy()
    for name, layout in found.copies:
        dense[name] = library.empty(*layout)
        dense[name][...] = arrays[name]
    outputs = {}
    for name, layout in found.outputs:
        dense[name] = outputs[name] = library.empty(*layout)

    if found.elements < _LEAST_TO_SHARE:
        workspace = np.empty(found.workspace + found.workspace_per_thread, bool)
        irregular = found.entry((found.numbers, 0, workspace, *map(library.memory, dense.values())))
    else:
        team = library.team(found.elements)
        workspace = np.empty(found.workspace + found.workspace_per_thread * team.threads, bool)

        def work(words: np.ndarray) -> int:
            # While a thread runs this, it keeps the arrays alive.
            memory = map(library.memory, dense.values())
            return found.entry((found.numbers, words, workspace, *memory))

        for number in range(found.launches):
            irregular = run_together(work, team, number)
    if irregular:
        flags = np.ndarray(found.row_shape, bool, workspace, 0, found.row_strides)
        wanted = {name: outputs[name] for name in job.outputs()}
        blocks.redo(library.portable, job, arrays, wanted, flags)
    return outputs

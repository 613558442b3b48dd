"""The threads for a call on tensors: torch's whole team, or one.

torch's OpenMP threads spin after each of its operations, and would take the cores from any others.
A smaller team would end the surplus ones, and in a forked child the team no longer exists.
"""

import ctypes
import multiprocessing
import os
import sys
from functools import cache
from pathlib import Path

import torch

from taylorcert.cores import FIRST_PROCESS
from taylorcert.kernels.fused.threads import Team, own_team


def torch_team(elements: int) -> Team:
    threads = torch.get_num_threads()
    if threads == 1 or _is_forked():
        return Team(1)
    return Team(threads, _openmp()) if _openmp() else own_team(elements, threads)


def _is_forked() -> bool:
    """multiprocessing also knows of a fork that came before taylorcert was imported."""
    if os.getpid() != FIRST_PROCESS:
        return True
    is_spawned = "--multiprocessing-fork" in sys.orig_argv  # Despite its name.
    return multiprocessing.parent_process() is not None and not is_spawned


@cache
def _openmp() -> int:
    """The address of `GOMP_parallel` in the OpenMP library that torch has loaded, or 0."""
    library = Path(torch.__file__).parent / "lib" / "libtorch_cpu.so"
    try:
        function = ctypes.CDLL(str(library), os.RTLD_NOLOAD).GOMP_parallel
    except (OSError, AttributeError):
        return 0
    return ctypes.cast(function, ctypes.c_void_p).value or 0

"""Sharing one kernel call among the cores, safely under threads and after a fork.

Where torch is loaded its OpenMP threads do the work: they spin after each of torch's operations,
and would take the cores from any others. numba's own `parallel=True` kills forked children or
aborts under threads, depending on its backend.
"""

import ctypes
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

# Heuristics: the fewest elements that repay a thread that is spinning, and one that must be woken.
MIN_SHARE = 1 << 14
_MIN_SHARE_TO_WAKE = 1 << 18

_IMPORTER, _STATUS = os.getpid(), Path("/proc/self/stat")

Work = Callable[[np.ndarray | None, int], bool]
"""Runs a kernel, given a team as `entry` describes it and the threads that the call will start."""


def run_together(work: Work, elements: int, tiles: int) -> bool:
    """Run `work` on as many threads as it repays. Returns whether any of them returned True."""
    torch = sys.modules.get("torch")
    openmp = _torch_openmp() if torch else 0
    threads = min(thread_limit(), tiles, elements // (MIN_SHARE if openmp else _MIN_SHARE_TO_WAKE))
    if threads <= 1:
        return work(None, 1)
    if openmp:
        return work(np.array([0, threads, openmp], np.uint64), threads)
    team = np.zeros(3, np.uint64)
    helpers = [_pool().submit(work, team, 1) for _ in range(threads - 1)]
    # All draw on one ticket, so a helper that has not started when we finish is not needed.
    results = [work(team, 1)] + [helper.result() for helper in helpers if not helper.cancel()]
    return any(results)


def thread_limit() -> int:
    """torch's setting where torch is loaded; else the cores, within OMP_NUM_THREADS."""
    if torch := sys.modules.get("torch"):
        return torch.get_num_threads()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores or 1, int(asked) if asked.isdecimal() else sys.maxsize))


@cache
def _torch_openmp() -> int:
    """The address of torch's `GOMP_parallel`, or 0 where it has none or that would hang."""
    if sys.platform != "linux" or _is_forked():
        return 0
    function = getattr(ctypes.CDLL(sys.modules["torch"]._C.__file__), "GOMP_parallel", 0)
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def _is_forked() -> bool:
    """Also asked of Linux, because the fork may have come before this module was imported."""
    if os.getpid() != _IMPORTER or not _STATUS.exists():
        return True
    flags = int(_STATUS.read_bytes().rpartition(b")")[2].split()[6])
    return bool(flags & 0x40)  # PF_FORKNOEXEC


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="taylorcert")


if hasattr(os, "register_at_fork"):
    for _cached in (_pool, _torch_openmp):  # The child has none of the threads.
        os.register_at_fork(after_in_child=_cached.cache_clear)

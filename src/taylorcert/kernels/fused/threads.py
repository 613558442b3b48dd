"""Sharing one kernel call among the cores, safely under threads and after a fork.

numba's own `parallel=True` kills forked children or aborts under threads, depending on its backend.
"""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache


def thread_limit() -> int:
    """torch's setting where torch is loaded; else the cores, within OMP_NUM_THREADS."""
    if "torch" in sys.modules:
        return sys.modules["torch"].get_num_threads()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores or 1, int(asked) if asked.isdecimal() else sys.maxsize))


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="taylorcert")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # The child has none of the threads.


def run_together(work: Callable[[], bool], threads: int) -> bool:
    """Call `work` here and in other threads; return whether any call returned True.

    The calls draw on one queue, so a helper that has not started when ours ends is not needed.
    """
    helpers = [_pool().submit(work) for _ in range(threads - 1)]
    results = [work()] + [helper.result() for helper in helpers if not helper.cancel()]
    return any(results)

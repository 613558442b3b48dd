"""Sharing one kernel call among threads, safely under other threads, at exit and after a fork."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np

from taylorcert.cores import available_cores

# What the threads of a call share: two counters, the pass to make, the shares to cut the work into,
# and how to start the threads.
TEAM_WORDS = ("ticket", "seats", "pass", "shares", "threads", "openmp")

_LEAST_SHARE = 1 << 18  # A heuristic: the fewest elements that repay waking a thread.
_SHARES = 16  # For each of our own threads, which may wake late.


class Team(NamedTuple):
    threads: int
    openmp: int = 0  # The address of `GOMP_parallel`, or 0 for threads of our own.


def own_team(elements: int, most: int | None = None) -> Team:
    """By default, at most the cores within OMP_NUM_THREADS."""
    if elements < 2 * _LEAST_SHARE:
        return Team(1)
    if most is None:
        asked = os.environ.get("OMP_NUM_THREADS", "")
        most = min(available_cores(), int(asked) if asked.isdecimal() else sys.maxsize)
    return Team(max(1, min(most, elements // _LEAST_SHARE)))


def run_together(work: Callable[[np.ndarray], int], team: Team, pass_number: int) -> bool:
    """Run `work` on the team's shared words in each thread. Returns whether any returned true."""
    # OpenMP's threads start at once, and with one share each they find their rows in their caches.
    shares = team.threads * (1 if team.openmp else _SHARES)
    words = np.array([0, 0, pass_number, shares, *team], np.uint64)
    if team.openmp or team.threads == 1:
        return bool(work(words))
    helpers = _pool.submit(lambda: work(words), team.threads - 1)
    # All draw on one ticket, so a helper that has not started when we finish is not needed.
    results = [work(words)] + [helper.result() for helper in helpers if not helper.cancel()]
    return any(results)


class _Pool:
    """Not a ThreadPoolExecutor, which refuses work once the main thread has returned."""

    def __init__(self) -> None:
        self._tasks: SimpleQueue[tuple[Future[int], Callable[[], int]]] = SimpleQueue()
        self._threads = 0

    def submit(self, task: Callable[[], int], copies: int) -> list[Future[int]]:
        with suppress(RuntimeError):  # No more threads can be started.
            while self._threads < copies:
                threading.Thread(target=self._serve, name="taylorcert", daemon=True).start()
                self._threads += 1
        futures = [Future[int]() for _ in range(min(copies, self._threads))]
        for future in futures:
            self._tasks.put((future, task))
        return futures

    def _serve(self) -> None:
        while True:
            _fulfil(*self._tasks.get())


def _fulfil(future: Future[int], task: Callable[[], int]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(task())
        except Exception as error:
            future.set_exception(error)


_pool = _Pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.__init__)  # type: ignore[misc]

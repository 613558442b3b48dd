"""The function under audit, as the audit sees it: arrays in, and arrays or a Failure out."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Literal

import numpy as np

from taylorcert.audit.subjects.isolation import Start, Unprotected
from taylorcert.audit.subjects.worker import Death, Worker

_FRAMEWORK_WORKERS = 4  # Each holds a whole copy of torch or JAX.

Watching = Literal["watch", "skim", "transposed"]


class Subject:
    """Threads may call it at once. After a Death every call raises that, until `impatient`."""

    def __init__(self, start: Start, seconds: float, first: Worker | None = None) -> None:
        self._start, self._seconds = start, seconds
        self._slowest = 0.0
        self._death: Death | None = None
        self._workers: list[Worker | Unprotected] = []
        self._idle: SimpleQueue[Worker | Unprotected] = SimpleQueue()
        if first:
            self._workers.append(first)
            self._idle.put(first)
        else:
            self._add(1)
        self.manner = self._workers[0].manner
        self.description = f"on {self.manner.framework} arrays"
        self.c_dtype: str | None = None  # What a C routine takes.
        self._is_protected = isinstance(self._workers[0], Worker)
        if not self._is_protected:
            self.description = f"in this process, where no crash is caught, {self.description}"

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """Floats of the same shape."""
        return self._ask("call", x)[0]

    def watch(self, x: np.ndarray, how: Watching = "watch") -> list[np.ndarray]:
        """The result, and what the input had become. `how` names a method of Callee."""
        return self._ask(how, x)

    def gradient(self, x: np.ndarray, v: np.ndarray) -> np.ndarray:
        """The gradient of sum(v · result)."""
        return self._ask("gradient", x, v)[0]

    def widen(self, workers: int) -> None:
        """Let up to so many calls run at once."""
        if self.manner.framework != "numpy":
            workers = min(workers, _FRAMEWORK_WORKERS)
        if self._is_protected:
            self._add(workers - len(self._workers))

    def _revive(self) -> None:
        if self._death:
            self.close()
            self._add(1)
            self._death = None

    @contextmanager
    def impatient(self) -> Iterator[None]:
        """For calls that only add detail to a report, and are not worth a whole timeout."""
        self._revive()
        seconds = self._seconds
        self._seconds = min(seconds, max(math.ceil(4 * self._slowest), 1))
        try:
            yield
        finally:
            self._seconds = seconds

    def close(self) -> None:
        while self._workers:
            self._workers.pop().close()
        self._idle = SimpleQueue()

    def _add(self, count: int) -> None:
        try:
            known = len(self._workers)
            self._workers.extend(self._start() for _ in range(count))
            for worker in self._workers[known:]:
                worker.ready(self._seconds)
                self._idle.put(worker)
        except BaseException:
            self.close()
            raise

    def _ask(self, request: str, *arrays: np.ndarray) -> list[np.ndarray]:
        if self._death:
            raise self._death
        worker = self._idle.get()
        try:
            start = time.monotonic()
            results = worker.ask(request, arrays, self._seconds)
            self._slowest = max(self._slowest, time.monotonic() - start)
            return results
        except Death as death:
            self._death = self._death or death
            for each in self._workers:  # Or we would wait for each of them to hang too.
                each.kill()
            raise self._death from None
        finally:
            self._idle.put(worker)

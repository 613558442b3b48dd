"""Calling the softmax, and the search for a small input on which a check fails."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from taylorcert.audit.softmax_code.examples import example, input_example
from taylorcert.audit.softmax_code.inputs import is_one_of_many
from taylorcert.audit.softmax_code.shrinking import shrunk
from taylorcert.audit.subjects.callee import Failure
from taylorcert.audit.subjects.subject import Subject, Watching
from taylorcert.audit.subjects.worker import Death
from taylorcert.exact.floats import FORMATS, FloatFormat

_FEW_ROWS, _MANY_ROWS = 4, 140
_DEATHS = 4  # To shrink a crash or a hang. Each needs a new process.


@dataclass(frozen=True)
class Trial:
    """One call, on the 2-D array `given`. `x` and `result` are in float64."""

    given: np.ndarray
    x: np.ndarray
    result: np.ndarray  # NaN after a failure.
    failure: Failure | None = None

    @property
    def fmt(self) -> FloatFormat:
        return FORMATS[self.given.dtype.name]

    def fault(self, wrong: np.ndarray, detail: str, **arrays: np.ndarray) -> "Fault | None":
        """A fault if any entry or row is `wrong`. By default it shows the result."""
        if not wrong.any():
            return None
        return Fault(detail, self.given, wrong, arrays or {"result": self.result})


class Fault(NamedTuple):
    detail: str
    given: np.ndarray
    wrong: np.ndarray
    arrays: dict[str, np.ndarray]

    @classmethod
    def of(cls, failure: Failure) -> "Fault":
        return cls(str(failure), failure.x, np.array(True), {})

    def suspects(self) -> np.ndarray:
        """The first few rows that are wrong, or after a failure the first many."""
        if not self.arrays:
            return self.given[:_MANY_ROWS]
        return self.given[self.wrong.reshape(len(self.given), -1).any(-1)][:_FEW_ROWS]

    def counterexample(self) -> dict[str, Any]:
        return (
            example(self.given, self.wrong, self.arrays)
            if self.arrays
            else input_example(self.given)
        )


Check = Callable[[Trial], Fault | None]


class Trials:
    """Calls the function, and keeps the first fault of each kind that any call may show."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.overwritten: Fault | None = None
        self.raised: Fault | None = None
        self.only_in_batch: Fault | None = None

    def run(self, given: np.ndarray, how: Watching | None = None) -> Trial:
        x = given.astype(np.float64)
        usual: Watching = "skim" if is_one_of_many(given) else "watch"
        try:
            result, argument = self.subject.watch(given, how or usual)
        except Death:
            raise
        except Failure as failure:
            return Trial(given, x, np.full_like(x, np.nan), failure)
        trial = Trial(given, x, result.astype(np.float64))
        if not self.overwritten and argument.tobytes() != given.astype(argument.dtype).tobytes():
            after = argument.astype(np.float64)
            changed = (after != x) & ~(np.isnan(after) & np.isnan(x))
            self.overwritten = trial.fault(changed, "changes its input", afterwards=after)
        return trial

    def search(self, batches: Iterable[np.ndarray | Trial], check: Check) -> Fault | None:
        """The first fault that one row shows by itself, shrunk."""
        for batch in batches:
            trial = batch if isinstance(batch, Trial) else self.run(batch)
            fault = _judged(trial, check)
            if fault and len(trial.x) > 1:
                alone = (_judged(self.run(row[None]), check) for row in fault.suspects())
                fault = next(filter(None, alone), None)
                if not fault:
                    self._note_batch(trial.given, check)
            if fault:
                fault = self._shrunk(fault, check)
                self.raised = self.raised or (None if fault.arrays else fault)
                return fault
        return None

    def _note_batch(self, given: np.ndarray, check: Check) -> None:
        # Not skimmed: the quick compilation itself may be what differs.
        if not self.only_in_batch and (fault := _judged(self.run(given, "watch"), check)):
            detail = f"{fault.detail}, in a batch but not on each row alone"
            self.only_in_batch = fault._replace(detail=detail)

    def _shrunk(self, fault: Fault, check: Check) -> Fault:
        faults = [fault]

        def fails(row: np.ndarray) -> bool:
            found = _judged(self.run(row[None]), check) if (row != -np.inf).any() else None
            if found and found.detail.split()[:2] == fault.detail.split()[:2]:
                faults.append(found)
            return faults[-1] is found

        shrunk(fault.given[0], fails)
        return faults[-1]

    def narrowed(self, death: Failure) -> Fault:
        def dies(row: np.ndarray) -> bool:
            try:
                with self.subject.impatient():
                    self.run(row[None])
            except Death:
                return True
            return False

        with suppress(StopIteration):
            death.x = shrunk(next(filter(dies, death.x)), dies, _DEATHS)[None]
        return Fault.of(death)


def _judged(trial: Trial, check: Check) -> Fault | None:
    return Fault.of(trial.failure) if trial.failure else check(trial)

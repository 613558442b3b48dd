"""The checks of `audit softmax` that a row's result depends on that row alone."""

from functools import cached_property

import numpy as np

from taylorcert.audit.softmax_code.comparison import Comparison
from taylorcert.audit.softmax_code.faults import name_mixed_rows
from taylorcert.audit.softmax_code.inputs import SQUARE, Inputs, Rows
from taylorcert.audit.softmax_code.reference import MASK
from taylorcert.audit.softmax_code.trials import Fault, Trial, Trials

_SPOILERS: dict[str, list[float]] = {
    "large logit": [1000, 0, 0],
    "NaN": [np.nan, 0, 0],
    "fully masked row": [MASK] * 3,
}


class Batches:
    def __init__(self, trials: Trials, against: Comparison, inputs: Inputs) -> None:
        self._trials, self._against, self._inputs = trials, against, inputs

    @cached_property
    def mixed_rows(self) -> Fault | None:
        other = "gives a row other results in a batch"
        # Square first: misaligned sums give wrong numbers there, and only an error elsewhere.
        batches: list[Rows] = [SQUARE, SQUARE[:2], [*SQUARE, *SQUARE[::-1], [-1, 0.5, 2]]]
        faults = [self._fault(rows, len(rows), other) for rows in batches]
        for name, row in _SPOILERS.items():
            if not np.isnan(row[0]) or self._against.tries_nan:
                fault = self._fault([SQUARE[0], row], 1, f"lets a {name} spoil another row")
                # What a fully masked row gives, even an error, is convention.
                faults.append(fault if fault and (fault.arrays or row[0] != MASK) else None)
        return next(filter(None, faults), None)

    def strides(self) -> Fault | None:
        """A function may refuse a transposed array, but not misread it."""
        given = self._inputs.typed(SQUARE[:2])
        usual, transposed = self._trials.run(given), self._trials.run(given, "transposed")
        if transposed.failure:
            return None
        wrong = self._differ(transposed, self._against.probabilities(usual))
        detail = "ignores strides: it misreads a batch that is stored by columns, as a transpose is"
        return transposed.fault(wrong, detail, result=transposed.result, contiguous=usual.result)

    def _fault(self, rows: Rows, kept: int, detail: str) -> Fault | None:
        """Whether the first `kept` rows give the same alone."""
        batch = self._trials.run(self._inputs.typed(rows))
        if batch.failure:
            return Fault.of(batch.failure)
        alone = [self._trials.run(row) for row in self._inputs.singly(rows[:kept])]
        together = self._against.probabilities(batch)[:kept]
        apart = np.concatenate([*map(self._against.probabilities, alone)])
        wrong = self._differ(batch, apart)
        if wrong.any() and kept == len(rows):
            detail = name_mixed_rows(together, apart) or detail
        return batch.fault(wrong, detail, result=together, alone=apart)

    def _differ(self, trial: Trial, p: np.ndarray) -> np.ndarray:
        """Where the trial's first rows are not `p`."""
        allowed = self._against.allowed(trial.fmt), self._against.floor(trial.fmt)
        found = self._against.probabilities(trial)[: len(p)]
        return ~np.isclose(found, p, *allowed, equal_nan=True)

"""The checks of `audit softmax` on the values. Each gives the first fault that it finds, if any."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from taylorcert.audit.softmax_code.batches import Batches
from taylorcert.audit.softmax_code.comparison import Comparison
from taylorcert.audit.softmax_code.faults import name_wrong_values
from taylorcert.audit.softmax_code.inputs import (
    FEW_LENGTHS,
    LENGTHS,
    LONG_LENGTHS,
    SQUARE,
    Inputs,
)
from taylorcert.audit.softmax_code.reference import MASK
from taylorcert.audit.softmax_code.trials import Check, Fault, Trial, Trials
from taylorcert.exact.floats import FLOAT16, FloatFormat

_LARGE_TOLERANCE = 1e-3  # Multiplying a large logit by log2(e) costs digits, and that is usual.


class Checks:
    """`formats` start with the usual one, which is tried at every length. Run `values` first."""

    def __init__(self, trials: Trials, against: Comparison, formats: list[FloatFormat]) -> None:
        self.trials, self.against, self.formats = trials, against, formats
        self._model = against.model
        self._usual = Inputs(formats[0], self._model.order)
        self.batches = Batches(trials, against, self._usual)

    @cached_property
    def _simple(self) -> list[Trial]:
        return [*map(self.trials.run, self._usual.simple())]

    @cached_property
    def _moderate(self) -> list[Trial]:
        batches = [*self._usual.moderate(self._lengths(self.formats[0])), self._usual.tall()]
        return [*self._simple, *map(self.trials.run, batches)]

    def values(self) -> Fault | None:
        def check(trial: Trial) -> Fault | None:
            return self.against.mismatch(
                trial, self._in_range(trial), f"differs from the {self._model}"
            )

        fault = self.trials.search(self._moderate, check)
        for trial in self._simple if self.batches.mixed_rows else self._moderate:
            self.against.measure(trial)
        if fault and fault.arrays:
            named = name_wrong_values(self._simple, self.against, self.trials, self._usual)
            fault = fault._replace(detail=named or fault.detail)
        self.against.is_approximate = fault is not None
        return fault

    def positive(self) -> Fault | None:
        cause = ": an odd order has negative weights" * ((self._model.order or 0) % 2)

        def check(trial: Trial) -> Fault | None:
            negative = self.against.probabilities(trial) < 0
            return trial.fault(negative, f"gives a negative probability{cause}")

        return self.trials.search(self._moderate, check)

    def row_sums(self) -> Fault | None:
        def check(trial: Trial) -> Fault | None:
            p, against = self.against.probabilities(trial), self.against
            allowed = against.allowed(trial.fmt) * (
                1 + 2 * against.logarithms
            ) + against.sum_allowed(trial)
            allowed = allowed * np.abs(p).sum(-1) + p.shape[-1] * against.floor(trial.fmt)
            wrong = ~(np.abs(p.sum(-1) - 1) <= allowed) & self._in_range(trial)
            detail = "gives a row that does not sum to 1"
            return trial.fault(wrong, detail, **{"row sums": p.sum(-1)})

        square = self.trials.run(self._usual.typed(SQUARE))
        return self.trials.search(self._moderate, check) or (
            None if square.failure else check(square)
        )

    def independence(self) -> Fault | None:
        """Run this last: the other checks note what goes wrong only in a batch."""
        return self.batches.mixed_rows or self.trials.only_in_batch or self.batches.strides()

    def masks(self) -> Fault | None:
        def check(trial: Trial) -> Fault | None:
            masked = trial.x == MASK
            rows = masked.any(-1) & ~self.against.may_be_masked(trial.x)
            broken = self.against.broken(trial)
            if (rows & broken).any():
                # If the row fails without its masks too, they are not the cause.
                filled = np.where(masked, trial.x.max(-1, keepdims=True), trial.x)
                rows &= ~(
                    broken & self.against.broken(self.trials.run(filled.astype(trial.given.dtype)))
                )
            leaks = (
                masked & rows[:, None] & (trial.result != (MASK if self.against.logarithms else 0))
            )
            is_low = np.abs(trial.x.max()) >= 16
            return (
                self.against.fault(
                    trial, rows & broken, "has a mask that gives NaN, infinity or only zeros"
                )
                or trial.fault(leaks, "has a mask that leaks: -inf gets probability")
                or self.against.mismatch(
                    trial,
                    rows,
                    "lets a masked entry change the others",
                    self._coarse(trial) if is_low else None,
                )
            )

        return self._in_each_format(lambda x, n: chain(x.masked(n), x.masked_and_low()), check)

    def large(self) -> Fault | None:
        def overflows(trial: Trial) -> Fault | None:
            fault = "overflows" if trial.x.max() > 0 else "overflows or underflows"
            rows = self.against.broken(trial) & ~self.against.may_be_masked(trial.x)
            return self.against.fault(trial, rows, f"{fault} in {trial.fmt.name}")

        def check(trial: Trial) -> Fault | None:
            # Below 100 a polynomial's terms can still cancel, which is `low-precision`'s concern.
            is_large = np.abs(trial.x).max(-1) >= (100 if self._model.order else 16)
            rows = is_large & ~self.against.may_be_masked(trial.x)
            detail = f"is wrong on large logits in {trial.fmt.name}"
            return overflows(trial) or self.against.mismatch(
                trial, rows, detail, self._coarse(trial)
            )

        left = (trial for trial in self._moderate if not self._in_range(trial).all())
        return self._in_each_format(Inputs.large, check) or self.trials.search(left, overflows)

    def nan(self) -> Fault | None:
        def check(trial: Trial) -> Fault | None:
            p, rows = self.against.probabilities(trial), np.isnan(trial.x).any(-1)
            hidden = rows & ~np.isnan(p).any(-1)
            skipped = rows & (np.abs(np.nansum(p, -1) - 1) <= self.against.allowed(trial.fmt))
            return trial.fault(
                hidden[:, None] & np.isnan(trial.x),
                "hides a NaN: the row's results are all numbers",
            ) or trial.fault(
                skipped[:, None] & (p > 0),
                "leaves a NaN out of the sum, so that the other results look right",
            )

        return self._in_each_format(Inputs.with_nan, check)

    def low_precision(self) -> Fault | None:
        """Here cancellation is no excuse."""

        def loses_sign(trial: Trial) -> Fault | None:
            lost = (self.against.probabilities(trial) <= 0) & ~self.against.broken(trial)[:, None]
            lost &= (self._model(trial.x).p > self.against.floor(trial.fmt)) & (
                not self.against.is_approximate
            )
            detail = f"cancels to a zero or negative weight in {trial.fmt.name}"
            return self.against.fault(trial, lost, detail)

        def check(trial: Trial) -> Fault | None:
            name, allowed = trial.fmt.name, self.against.allowed(trial.fmt)
            return self.against.fault(
                trial, self.against.broken(trial), f"overflows in {name}"
            ) or self.against.mismatch(trial, True, f"loses accuracy in {name}", allowed)

        for fmt in self.low_formats:
            inputs = Inputs(fmt, self._model.order)
            near = [*map(self.trials.run, inputs.cancelling())]
            rest = chain(inputs.simple(), inputs.moderate(FEW_LENGTHS + LONG_LENGTHS))
            fault = self.trials.search(near, loses_sign) if self._model.order else None
            if fault := fault or self.trials.search(chain(near, rest), check):
                return fault
        return None

    @property
    def low_formats(self) -> list[FloatFormat]:
        return [fmt for fmt in self.formats if fmt.bits <= 32]

    def _lengths(self, fmt: FloatFormat) -> Sequence[int]:
        if fmt is not self.formats[0]:
            return FEW_LENGTHS
        return [n for n in LENGTHS if fmt is not FLOAT16 or n <= fmt.largest]

    def _in_each_format(
        self, family: Callable[[Inputs, Sequence[int]], Iterable[np.ndarray]], check: Check
    ) -> Fault | None:
        batches = (family(Inputs(f, self._model.order), self._lengths(f)) for f in self.formats)
        return self.trials.search(chain.from_iterable(batches), check)

    def _coarse(self, trial: Trial) -> float:
        return max(self.against.allowed(trial.fmt), _LARGE_TOLERANCE)

    def _in_range(self, trial: Trial) -> np.ndarray:
        """All rows but those where x^n may have overflowed, which are left to `large`."""
        bits = (self._model.order or 0) * np.log2(np.abs(trial.x).max(-1))
        return ~(self.against.broken(trial) & (bits > 0.75 * trial.fmt.max_exponent))

"""The checks of `audit softmax`. Each raises a Fault at the first thing that it finds wrong."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from taylorcert.audit.softmax_code.exact import ExactSoftmax
from taylorcert.audit.softmax_code.faults import (
    is_ordinary_backward,
    name_mixed_rows,
    name_wrong_values,
)
from taylorcert.audit.softmax_code.trials import (
    MASK,
    MASKED,
    SQUARE,
    Rows,
    Trial,
    Trials,
    cancelling,
    input_example,
    large,
    listed,
    moderate,
)
from taylorcert.audit.subjects.callee import Failure
from taylorcert.audit.subjects.subject import Subject
from taylorcert.exact.floats import BFLOAT16, FLOAT16, FLOAT32, FLOAT64, FloatFormat

TOLERANCE = 4e-6  # Relative: about 32 ulps of float32.
LOW_PRECISION_ULPS = 16
_FLUSHED = 2.0**-126  # Frameworks may flush float32's subnormals to zero.


class Fault(Exception):
    def __init__(self, detail: str, counterexample: dict[str, Any]) -> None:
        super().__init__(detail)
        self.counterexample = counterexample


class Checks:
    def __init__(self, subject: Subject, exact: ExactSoftmax, tolerance: float) -> None:
        self.trials = Trials(subject)
        self.exact = exact
        self.tolerance = tolerance
        # NumPy code is written for float64, and NumPy itself has no bfloat16.
        is_numpy = subject.manner.framework == "numpy"
        self.usual = FLOAT64 if is_numpy else FLOAT32
        self.low = [FLOAT32, FLOAT16] if is_numpy else [FLOAT32, FLOAT16, BFLOAT16]
        self.formats = list(dict.fromkeys([self.usual, *self.low]))
        # Once the values are wrong, comparing again would only blame the wrong thing.
        self.comparing = True

    @cached_property
    def _moderate(self) -> list[Trial]:
        """Without rows that overflow, which are left to `large`."""
        trials = self.trials.singly(moderate(self.exact.order), self.usual)
        return [trial for trial in trials if trial.finite or np.abs(trial.x).max() <= 2]

    def runs(self) -> None:
        self.trials.batch([[2, 1, 0]], self.usual)

    def values(self) -> None:
        for trial in self._moderate:
            if self._differs(trial):
                self.comparing = False
                name = name_wrong_values(self._moderate, self.exact, self.trials, self.usual)
                raise self._mismatch(trial, name or f"differs from the {self.exact}")

    def positive(self) -> None:
        for trial in self._moderate:
            if trial.result.min() < 0:
                odd = (self.exact.order or 0) % 2
                cause = ": an odd order has negative weights" if odd else ""
                raise Fault(f"gives a negative probability{cause}", trial.example())

    def row_sums(self) -> None:
        for trial in self._moderate:
            self._check_sums(trial, None)
        batch, alone = self._together_and_alone(SQUARE)
        self._check_sums(batch, name_mixed_rows(batch.result, alone))

    def independence(self) -> None:
        # Square first: misaligned sums give wrong numbers there, and only an error elsewhere.
        for rows in (SQUARE, SQUARE[:2], [*SQUARE, *SQUARE[::-1], [-1, 0.5, 2]]):
            self._check_independent(rows, slice(None), "gives a row other results in a batch")
        self._check_independent(
            [SQUARE[0], [1000, 0, 0]], slice(1), "lets a large logit spoil another row"
        )
        with suppress(Failure):  # What a fully masked row gives, even an error, is convention.
            self._check_independent(
                [SQUARE[0], [MASK] * 3], slice(1), "lets a fully masked row spoil another"
            )

    def masks(self) -> None:
        for fmt in self.formats:
            for trial in self.trials.singly(MASKED, fmt):
                masked = trial.x == MASK
                if not trial.finite:
                    if not self.trials.batch(np.where(masked, 0, trial.x).tolist(), fmt).finite:
                        continue  # An overflow, which the mask did not cause.
                    raise Fault("has a mask that gives NaN or infinity", trial.example())
                if np.any(trial.result[masked] != 0):
                    raise Fault("has a mask that leaks: -inf gets probability", trial.example())
                if fmt is self.usual and self._differs(trial):
                    raise self._mismatch(trial, "lets a masked entry change the others")

    def large(self) -> None:
        for fmt in self.formats:
            for trial in self.trials.singly(large(fmt) + moderate(self.exact.order), fmt):
                if self._overflows(trial):
                    fault = "overflows" if trial.x.max() > 0 else "overflows or underflows"
                    raise self._mismatch(trial, f"{fault} in {fmt.name}")
                if np.abs(trial.x).max() >= 100 and self._differs(
                    trial, max(self._ulps(fmt), 1e-3)
                ):
                    raise self._mismatch(trial, f"is wrong on large logits in {fmt.name}")

    def low_precision(self) -> None:
        rows = cancelling(self.exact.order) + moderate(self.exact.order)
        for fmt in self.low:
            trials = list(self.trials.singly(rows, fmt))
            for trial in trials:
                if trial.finite and self._loses_sign(trial):
                    detail = f"cancels to a zero or negative weight in {fmt.name}"
                    raise self._mismatch(trial, detail)
            for trial in trials:
                if self._overflows(trial):
                    raise self._mismatch(trial, f"overflows in {fmt.name}")
                if self._differs(trial, self._ulps(fmt)):
                    raise self._mismatch(trial, f"loses accuracy in {fmt.name}")

    def gradient(self) -> None:
        batches = [[row] for row in moderate(self.exact.order)[:22]]
        for trial, v in self._gradients([*batches, SQUARE]):
            forward = self.trials.batch(trial.x.tolist(), FLOAT32)
            if not forward.finite or self._differs(forward):
                continue  # Another claim has this fault.
            if not trial.finite:
                raise self._gradient_fault(trial, v, "has a NaN or infinite gradient")
            if self._gradient_differs(trial, v):
                detail = "has a wrong gradient"
                if self.exact.order and is_ordinary_backward(trial.result, forward.result, v):
                    detail = "uses the ordinary softmax's backward pass on a Taylor forward pass"
                raise self._gradient_fault(trial, v, detail)

    def mask_gradient(self) -> None:
        for trial, v in self._gradients([[row] for row in MASKED[:4]]):
            if not trial.finite:
                raise self._gradient_fault(trial, v, "has a NaN gradient behind a mask")
            if np.any(trial.result[trial.x == MASK] != 0):
                raise self._gradient_fault(trial, v, "sends gradient to a masked entry")
            if self._gradient_differs(trial, v):
                raise self._gradient_fault(trial, v, "has a wrong gradient beside a mask")

    def input_unchanged(self) -> None:
        if trial := self.trials.overwritten:
            raise Fault("changes its input", trial.example(afterwards=trial.result))

    def _expected(self, trial: Trial) -> np.ndarray:
        return np.array([self.exact.probabilities(row) for row in trial.x])

    def _sensitivity(self, trial: Trial) -> np.ndarray:
        return np.array([self.exact.sensitivity(row) for row in trial.x])

    def _ulps(self, fmt: FloatFormat) -> float:
        """The relative error allowed in a low precision, where cancellation is no excuse."""
        ulps = LOW_PRECISION_ULPS * 2.0 ** (1 - fmt.precision)
        return max(ulps, self.tolerance)

    def _differs(self, trial: Trial, relative: float | None = None) -> bool:
        """By more than `relative`; by default, than rounding each term to the tolerance would."""
        if not self.comparing:
            return False
        expected = self._expected(trial)
        allowed = (
            relative * np.abs(expected) if relative else self.tolerance * self._sensitivity(trial)
        )
        # Rounding a logit, or a logarithm on the way, costs a small probability more.
        allowed *= np.maximum(-np.log(np.abs(expected) + _FLUSHED) / 8, 1)
        return bool(np.any(~(np.abs(trial.result - expected) <= allowed + _floor(trial.fmt))))

    def _overflows(self, trial: Trial) -> bool:
        # When only the sum overflows, every probability is 0.
        return not trial.finite or (self.comparing and not trial.result.any())

    def _loses_sign(self, trial: Trial) -> bool:
        if not self.comparing or not trial.result.any():
            return False
        return bool(np.any((trial.result <= 0) & (self._expected(trial) > _floor(trial.fmt))))

    def _mismatch(self, trial: Trial, detail: str) -> Fault:
        return Fault(detail, trial.example(result=trial.result, expected=self._expected(trial)))

    def _check_sums(self, trial: Trial, cause: str | None) -> None:
        sums = trial.result.sum(axis=-1)
        if not np.all(np.abs(sums - 1) <= self.tolerance * np.abs(trial.result).sum(axis=-1)):
            example = input_example(trial.x, trial.fmt) | {"row sums": listed(sums)}
            raise Fault(cause or "gives a row that does not sum to 1", example)

    def _together_and_alone(
        self, rows: Rows, kept: slice = slice(None)
    ) -> tuple[Trial, np.ndarray]:
        alone = [trial.result[0] for trial in self.trials.singly(rows[kept], self.usual)]
        return self.trials.batch(rows, self.usual), np.array(alone)

    def _check_independent(self, rows: Rows, kept: slice, fault: str) -> None:
        batch, alone = self._together_and_alone(rows, kept)
        if not np.allclose(batch.result[kept], alone, self.tolerance, _FLUSHED, equal_nan=True):
            cause = name_mixed_rows(batch.result, alone) if len(alone) == len(rows) else None
            raise Fault(cause or fault, batch.example(result=batch.result[kept], alone=alone))

    def _gradients(self, batches: list[Rows]) -> Iterator[tuple[Trial, np.ndarray]]:
        for rows in batches:
            v = np.array([np.roll([1.0, -0.5, 0.25], i) for i in range(len(rows))])
            yield self.trials.gradient(rows, v), v

    def _expected_gradient(self, trial: Trial, v: np.ndarray) -> np.ndarray:
        return np.array([self.exact.pull_back(*pair) for pair in zip(trial.x, v, strict=True)])

    def _gradient_differs(self, trial: Trial, v: np.ndarray) -> bool:
        if not self.comparing:
            return False
        # A slope is a polynomial with no larger terms, and one more sum multiplies it.
        sensitivity = self._sensitivity(trial)
        allowed = 4 * self.tolerance * sensitivity * sensitivity.sum(axis=-1, keepdims=True)
        error = np.abs(trial.result - self._expected_gradient(trial, v))
        return bool(np.any(error > allowed + self.tolerance / 4))

    def _gradient_fault(self, trial: Trial, v: np.ndarray, detail: str) -> Fault:
        expected = self._expected_gradient(trial, v)
        return Fault(detail, trial.example(upstream=v, gradient=trial.result, expected=expected))


def _floor(fmt: FloatFormat) -> float:
    """The absolute error that underflow may cause."""
    return max(2.0 ** (fmt.min_exponent - fmt.precision + 3), _FLUSHED)

"""How far a result may lie from the reference, and how far the worst one did."""

from dataclasses import dataclass, field

import numpy as np

from taylorcert.audit.softmax_code.reference import MASK, Expected, Softmax
from taylorcert.audit.softmax_code.trials import Fault, Trial
from taylorcert.exact.floats import FloatFormat

TOLERANCE = 4e-6  # Relative: about 32 ulps of float32.
_REFERENCE_ERROR = 1e-12
_LOW_PRECISION_ULPS = 16
_FLUSHED = 2.0**-124  # Frameworks flush float32's subnormals, and a fast exp clamps near them.
_TINY = 1e-300
_WELL_SAMPLED = 3  # The length of which there are most rows.
_GROSS = 0.25  # In total variation. Beyond it, a function is no approximation of the reference.


@dataclass
class Comparison:
    """Once the values are known to be wrong, other claims are held to the error that those have."""

    model: Softmax
    tolerance: float
    logarithms: bool
    tries_nan: bool
    is_approximate: bool = False
    worst_relative: float | None = None
    worst_absolute: float | None = None
    _distances: dict[int, float] = field(default_factory=dict)  # The worst at each length.

    def probabilities(self, trial: Trial) -> np.ndarray:
        return np.exp(trial.result) if self.logarithms else trial.result

    def broken(self, trial: Trial) -> np.ndarray:
        """The rows that hold NaN or infinity, or only zeros, as when just the sum overflows."""
        p = self.probabilities(trial)
        return ~(np.isfinite(p).all(-1) & p.any(-1))

    def allowed(self, fmt: FloatFormat) -> float:
        """The relative error allowed in a probability of ordinary size."""
        by_order = self.tolerance * max((self.model.order or 0) / 16, 1)
        return max(by_order, _LOW_PRECISION_ULPS * 2.0 ** (1 - fmt.precision), _REFERENCE_ERROR)

    def sum_allowed(self, trial: Trial) -> float:
        """What adding one weight after another can cost a whole row, in float32 or wider."""
        return trial.x.shape[-1] * 2.0 ** -max(trial.fmt.precision, 24)

    def floor(self, fmt: FloatFormat) -> float:
        """The absolute error that underflow may cause."""
        return max(2.0 ** (fmt.min_exponent - fmt.precision + 3), _FLUSHED)

    def slack(self, length: int) -> float:
        """The total variation by which the values are off, on rows of about this length."""
        nearest = min(self._distances, key=lambda n: (n < length, abs(n - length)))
        return max(self._distances[nearest], self._distances[_WELL_SAMPLED])

    @property
    def is_gross(self) -> bool:
        return self.is_approximate and self.slack(_WELL_SAMPLED) > _GROSS

    def measure(self, trial: Trial) -> None:
        p, expected = self.probabilities(trial), self.model(trial.x).p
        error = np.abs(p - expected)
        length, usable = p.shape[-1], np.isfinite(error)
        distance = float(np.where(usable, error, 0).sum(-1).max() / 2)
        self._distances[length] = max(self._distances.get(length, 0), distance)
        if usable.any():
            normal = usable & (np.abs(expected) > self.floor(trial.fmt) / self.allowed(trial.fmt))
            relative = float((error / np.abs(expected)).max(where=normal, initial=0))
            self.worst_relative = min(max(self.worst_relative or 0.0, relative), 1 / _TINY)
            absolute = float(error.max(where=usable, initial=0))
            self.worst_absolute = max(self.worst_absolute or 0.0, absolute)

    def mismatch(
        self, trial: Trial, rows: np.ndarray | bool, detail: str, relative: float | None = None
    ) -> Fault | None:
        """A fault if one of these rows is off by more than `relative`.

        By default, by more than an error of the tolerance in each term would cause.
        """
        x, expected = trial.x, self.model(trial.x)
        wrong = self._wrong(trial, x, expected, relative) & np.reshape(rows, (-1, 1))
        if wrong.any() and (maskable := self.maskable(x)).any():
            x = np.where(maskable, MASK, x)
            wrong &= self._wrong(trial, x, self.model(x), relative).any(-1, keepdims=True)
        return self.fault(trial, wrong, detail)

    def fault(self, trial: Trial, wrong: np.ndarray, detail: str) -> Fault | None:
        if not wrong.any():
            return None
        p, log = self.model(trial.x)
        expected = log if self.logarithms else p
        if wrong.ndim == 2:  # Point at the entry that is furthest off.
            error = np.nan_to_num(np.abs(self.probabilities(trial) / p - 1), nan=_TINY)
            wrong = np.where(wrong, error + _TINY, 0)
        else:
            wrong = wrong[:, None] * (1 + np.isnan(trial.result))
        return trial.fault(wrong, detail, result=trial.result, expected=expected)

    def maskable(self, x: np.ndarray) -> np.ndarray:
        """The very negative logits, which a Taylor form may take as they are or as masks."""
        order = self.model.order
        return (x < -max(50, 2 * order) if order else np.zeros_like(x, bool)) & (x != MASK)

    def may_be_masked(self, x: np.ndarray) -> np.ndarray:
        """The rows that may count as fully masked, whose result is a matter of convention."""
        return (self.maskable(x) | (x == MASK)).all(-1)

    def _wrong(
        self, trial: Trial, x: np.ndarray, expected: Expected, relative: float | None
    ) -> np.ndarray:
        allowed = relative or self.allowed(trial.fmt)
        wrong = self._beyond(trial, x, expected, allowed)
        if wrong.any() and relative is None and self.model.order:
            wrong = self._beyond(trial, x, expected, allowed * self.model.condition(x))
        if self.is_approximate:
            distance = np.abs(self.probabilities(trial) - expected.p).sum(-1, keepdims=True) / 2
            wrong &= ~(distance <= 2 * self.slack(x.shape[-1]) + allowed) & (not self.is_gross)
        return wrong

    def _beyond(
        self, trial: Trial, x: np.ndarray, expected: Expected, allowed: np.ndarray | float
    ) -> np.ndarray:
        # Rounding a logit, or a logarithm on the way, costs a small probability more.
        allowed = allowed * np.maximum(expected.log / (-4 if self.logarithms else -8), 1)
        if self.logarithms:
            error = trial.result - expected.log
            error[(trial.result == MASK) & (expected.log < -0.99 * trial.fmt.largest)] = 0
        else:
            size = np.maximum(np.abs(expected.p), _TINY)
            error = (trial.result - expected.p) / np.copysign(size, expected.p)
            allowed = np.minimum(allowed, 1 / _TINY) + self.floor(trial.fmt) / size
        masked = x == MASK
        if masked.any():
            leaks = trial.result != (MASK if self.logarithms else 0)
            error = np.where(masked, np.where(leaks, np.nan, 0), error)
        # An error in the sum is common to the row, so it cannot excuse errors that differ.
        common = self.sum_allowed(trial)
        shared = np.fmax.reduce(error - allowed, -1, keepdims=True).clip(-common, common)
        return ~(np.abs(error - shared) <= allowed * (1 + 1e-9))

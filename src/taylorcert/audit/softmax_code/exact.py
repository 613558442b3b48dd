"""Softmax and Taylor softmax in ball arithmetic, straight from their definitions."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import arb, arb_poly

from taylorcert.balls.precision import to_ball, working_precision
from taylorcert.minima.minimum import minimum

_BITS = 512  # Cancellation costs 0.81 bits an order, which leaves far more than float64 holds.


@dataclass(frozen=True)
class ExactSoftmax:
    """The ordinary softmax, or the Taylor softmax of some order. A row is masked by -inf."""

    order: int | None = None
    monotone: bool = False

    def __str__(self) -> str:
        if self.order is None:
            return "softmax"
        return f"{'monotone ' * self.monotone}Taylor softmax of order {self.order}"

    def probabilities(self, row: np.ndarray) -> np.ndarray:
        with working_precision(_BITS):
            weights = self._weights(row)
            return _over(weights, sum(weights))

    def pull_back(self, row: np.ndarray, v: np.ndarray) -> np.ndarray:
        """The gradient of sum(v · probabilities)."""
        with working_precision(_BITS):
            weights, slopes = self._weights(row), self._weights(row, derivative=True)
            total = sum(weights)
            mean = sum(w * each for w, each in zip(weights, v.tolist(), strict=True)) / total
            return _over([s * (e - mean) for s, e in zip(slopes, v.tolist(), strict=True)], total)

    def sensitivity(self, row: np.ndarray) -> np.ndarray:
        """How far each probability moves per unit of relative error in the polynomial's terms."""
        probabilities = np.abs(self.probabilities(row))
        if self.order is None:
            return probabilities
        with working_precision(_BITS):
            sizes = [arb(0) if x is None else self._series(abs(x)) for x in self._logits(row)]
            shares = _over(sizes, abs(sum(self._weights(row))))
        return (shares + probabilities * shares.sum()) / 2

    def weight(self, x: float) -> float:
        """Of a Taylor softmax, before normalising."""
        with working_precision(_BITS):
            return float(self._weights(np.array([x]))[0])

    def _weights(self, row: np.ndarray, derivative: bool = False) -> list[arb]:
        logits = self._logits(row)
        if self.order is None:
            top = float(row.max())
            return [arb(0) if x is None else (x - top).exp() for x in logits]
        series = self._series.derivative() if derivative else self._series
        return [arb(0) if x is None else series(x) for x in logits]

    def _logits(self, row: np.ndarray) -> list[arb | None]:
        logits = [None if x == -math.inf else arb(x) for x in row.tolist()]
        if not self.monotone:
            return logits
        return [None if x is None else x.max(self._minimiser) for x in logits]

    @cached_property
    def _series(self) -> arb_poly:
        return arb_poly([1 / arb(math.factorial(k)) for k in range((self.order or 0) + 1)])

    @cached_property
    def _minimiser(self) -> arb:
        assert self.order
        return to_ball(Fraction(minimum(self.order, digits=40).x_star))


def _over(numerators: list[arb], total: arb) -> np.ndarray:
    return np.array([float(each / total) for each in numerators])

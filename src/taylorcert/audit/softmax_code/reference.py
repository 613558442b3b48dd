"""The softmax that a function should compute, on many rows at once.

It works with logarithms in float64, and takes f_n as a product over its roots, so nothing overflows
or cancels. It shares no code with the kernels. The tests hold it to 1e-12 of ball arithmetic.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from flint import fmpz_poly

from taylorcert.balls.precision import working_precision
from taylorcert.exact.polynomials import scaled_taylor_coefficients

MASK = -math.inf


class Expected(NamedTuple):
    """The probabilities, and the logarithms of their sizes, which do not underflow."""

    p: np.ndarray
    log: np.ndarray


@dataclass(frozen=True)
class Softmax:
    """The ordinary softmax, or a Taylor softmax. Rows lie along the last axis, and -inf masks."""

    order: int | None = None
    monotone: bool = False
    anchor: bool = False

    def __str__(self) -> str:
        if self.order is None:
            return "softmax"
        form = "anchored " if self.anchor else "monotone " * self.monotone
        return f"{form}Taylor softmax of order {self.order}"

    def __call__(self, x: np.ndarray) -> Expected:
        with np.errstate(all="ignore"):
            log, sign = self._weights(x)
            log = log - log.max(-1, keepdims=True)
            weights = sign * np.exp(log)
            total = weights.sum(-1, keepdims=True)
            return Expected(weights / total, log - np.log(np.abs(total)))

    def condition(self, x: np.ndarray) -> np.ndarray | float:
        """How much cancellation magnifies a relative error in the polynomial's terms."""
        if self.order is None:
            return 1.0
        z = self._arguments(x)
        own = np.exp(_taylor(np.abs(z), self.order)[0] - _taylor(z, self.order)[0])
        return (own + (own * np.abs(self(x).p)).sum(-1, keepdims=True)) / 2

    def weight(self, x: np.ndarray) -> np.ndarray:
        """Of a plain or monotone Taylor softmax, before normalising."""
        log, sign = self._weights(x)
        return sign * np.exp(log)

    def pull_back(self, x: np.ndarray, v: np.ndarray, logarithms: bool) -> np.ndarray:
        """The gradient of sum(v · p), or of sum(v · log p). `v` is 0 where x is masked."""
        p = self(x).p
        u = v if logarithms else v * p
        gradient = u - p * u.sum(-1, keepdims=True)
        if self.order is None:
            return gradient
        z = self._arguments(x)
        (log, sign), (slope, slope_sign) = _taylor(z, self.order), _taylor(z, self.order - 1)
        gradient *= sign * slope_sign * np.exp(slope - log)
        if self.anchor:  # Every argument falls as the maximum rises.
            gradient -= (x == x.max(-1, keepdims=True)) * gradient.sum(-1, keepdims=True)
        return gradient

    def _weights(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray | float]:
        if self.order is None:
            return x, 1.0
        log, sign = _taylor(self._arguments(x), self.order)
        return np.where(x == MASK, MASK, log), sign

    def _arguments(self, x: np.ndarray) -> np.ndarray:
        """What f_n is applied to; 0 where x is masked."""
        assert self.order
        z, kept = x, x != MASK
        if self.anchor or self.monotone:
            (minimiser,) = _roots(self.order - 1)[0]
            if self.anchor:
                peak = -minimiser * (kept.sum(-1, keepdims=True) - 1) ** (1 / self.order)
                z = x - x.max(-1, keepdims=True) + peak
            z = np.maximum(z, minimiser)
        return np.where(kept, z, 0.0)


def _taylor(x: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """log |f_n(x)| and the sign."""
    real, pairs = _roots(n)
    scale = 1 / np.maximum(np.abs(x), 1)  # Keeps the product below 65^64.
    product, t = np.full_like(x, 1 / math.factorial(n)), x * scale
    for root in real:
        product *= t - root * scale
    for pair in pairs:
        product *= np.square(t - pair.real * scale) + np.square(pair.imag * scale)
    with np.errstate(divide="ignore"):
        return np.log(np.abs(product)) - n * np.log(scale), np.sign(product)


@cache
def _roots(n: int) -> tuple[list[float], list[complex]]:
    """The real root of f_n, if n is odd, and one of each conjugate pair."""
    with working_precision(80):
        roots = [complex(r) for r, _ in fmpz_poly(scaled_taylor_coefficients(n)).complex_roots()]
    return [r.real for r in roots if r.imag == 0], [r for r in roots if r.imag > 0]

"""An exact polynomial as the reference of a sweep."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import arb, arb_poly, ctx

from taylorcert.balls.precision import to_ball, working_precision
from taylorcert.exact.floats import FloatFormat
from taylorcert.exact.polynomials import horner
from taylorcert.sweeps.references import BITS, SETTLED, Reference

_MAX_OPEN = 32  # Unsettled results in a piece that are left to ball arithmetic.


class ExactPolynomial(Reference):
    """A polynomial with rational coefficients, in ascending order."""

    name = "the exact polynomial"

    def __init__(self, coefficients: Sequence[Fraction], fmt: FloatFormat) -> None:
        self.fmt = fmt
        self._balls = lru_cache(None)(lambda bits: arb_poly([*map(to_ball, coefficients)]))
        with working_precision(BITS):
            self._slope = self._balls(BITS).derivative()
        self._series = lru_cache(64)(self._series_about)

    def ball(self, x: float) -> arb:
        return self._balls(ctx.prec)(arb(x))

    def is_plain(self, low: float, high: float) -> bool:
        with working_precision(4 * BITS):
            left, right = self.ball(low), self.ball(high)
            slope = self._slope(arb(low).union(arb(high)))
            ulps = {*self._ulp_exponents(left), *self._ulp_exponents(right)}
            return (slope > 0 or slope < 0 or slope == 0) and left * right > 0 and len(ulps) == 1

    def _estimate(
        self, x: np.ndarray, y: np.ndarray, centre: float = 0.0
    ) -> tuple[np.ndarray, float]:
        series, errors = self._series(centre)
        offsets = x - centre
        true = horner(series, offsets)
        slack = horner(errors, np.abs(offsets, out=offsets))
        distance = np.abs(y - true)
        size = np.abs(true, out=true)
        ceilings = (distance + slack) / self._ulps(size - slack)
        floors = (distance - slack) / self._ulps(size + slack)
        floor = float(np.fmax.reduce(floors, initial=0.0))
        if np.count_nonzero(ceilings > floor + SETTLED * (1 + floor)) <= _MAX_OPEN:
            ceilings[np.isnan(ceilings)] = np.inf  # float64 overflowed: ball arithmetic decides.
            return ceilings, floor
        # The terms cancel in float64 too. About the middle of each half they cancel less.
        halves = zip(np.array_split(x, 2), np.array_split(y, 2), strict=True)
        left, right = (self._estimate(u, v, float(u[len(u) // 2])) for u, v in halves)
        return np.concatenate([left[0], right[0]]), max(left[1], right[1])

    def _series_about(self, centre: float) -> tuple[list[float], list[float]]:
        """The coefficients in powers of x - centre, and those of a bound on their error.

        Term k meets at most 3k + 2 roundings in Horner's rule. The constant covers underflow.
        """
        with working_precision(4 * BITS):
            balls = self._balls(ctx.prec)(arb_poly([centre, 1])).coeffs()
            balls += [arb(0)] * (2 - len(balls))  # So that Horner's rule gives an array.
            errors = [
                float(c.abs_upper() * (3 * k + 4) * 2.0**-53 + 2 * c.rad()) + 1e-300
                for k, c in enumerate(balls)
            ]
        return [float(c) for c in balls], errors

    def _ulps(self, size: np.ndarray) -> np.ndarray:
        normal = np.maximum(size, 2.0**self.fmt.min_exponent, out=size)
        binade = (normal.view(np.int64) & (0x7FF << 52)).view(np.float64)
        return binade * 2.0 ** (1 - self.fmt.precision)

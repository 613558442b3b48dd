"""From any x to a whole k and a remainder r in the interval of a fit: f(x) = 2^k·f(r)."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flint import arb

from taylorcert.balls.intervals import End, Interval
from taylorcert.balls.precision import decide, round_to_float
from taylorcert.emitting.rounding import Arguments
from taylorcert.exact.floats import FloatFormat
from taylorcert.schemes.bounds import half_ulp
from taylorcert.schemes.emulation import CONTRACTIONS, Emulation
from taylorcert.schemes.values import Value, floor, nearest, variable
from taylorcert.signs.functions import Exponential
from taylorcert.sweeps.floatline import floats, ordinals


@dataclass(frozen=True)
class Reduction:
    """A `nudge` moves every seam by a few floats."""

    target: Exponential
    interval: Interval
    fmt: FloatFormat
    nudge: int = 0

    @cached_property
    def period(self) -> float:
        return math.log(2) if self.target.is_natural else 1.0

    @cached_property
    def start(self) -> float:
        """Of the piece with k = 0, in periods."""
        periods = self.interval.low.ball() * self.target.rate() / arb.const_log2()
        return round(float(periods), 25) + self.nudge * 2.0 ** (2 - self.fmt.precision)

    @property
    def is_aligned(self) -> bool:
        """Whether the seams are at the whole numbers, where they must stay to give exact powers."""
        return not self.target.is_natural and self.start.is_integer()

    @property
    def lowest(self) -> float:
        """From here down the result is 0."""
        return math.floor((self.fmt.min_exponent - self.fmt.precision - 2) * self.period)

    @cached_property
    def last(self) -> float:
        """The largest x at which the exponential does not overflow."""
        fmt = self.fmt
        limit = arb(int(fmt.largest) + 2 ** (fmt.max_exponent - fmt.precision))
        return decide(lambda: round_to_float(limit.log() / self.target.rate(), fmt, "down"))

    @property
    def highest(self) -> float:
        """Here the result is infinite."""
        return math.ceil((self.fmt.max_exponent + 3) * self.period)

    @property
    def normal_range(self) -> tuple[int, int]:
        """Between these, both 2^k and the result are normal numbers."""
        low = self.fmt.min_exponent + max(self.start, 0) + 0.5
        high = self.fmt.max_exponent + min(self.start, 0) + 0.5
        return math.ceil(low * self.period), math.floor(high * self.period)

    def split(self, x: Value) -> tuple[Value, Value]:
        k = self._whole(x).named("k")
        if not self.target.is_natural:
            return k, (x - k).named("r")
        high, low = self._log2_parts
        note = "log(2) is in two parts, and k times the first is exact (Cody and Waite)."
        return k, ((x - k * high).named("rough", note) - k * low).named("r")

    def _whole(self, x: Value) -> Value:
        if self.is_aligned and self.interval.high == End():
            return -floor(-x)  # So that x = 0 has r = 0.
        if self.is_aligned:
            return floor(x) - self.start if self.start else floor(x)
        periods = x * (1 / self.period) if self.target.is_natural else x
        middle = self.start + 0.5
        return nearest(periods - middle if middle else periods)

    @property
    def _largest_k(self) -> int:
        return math.ceil(abs(self.lowest) / self.period + abs(self.start)) + 1

    @cached_property
    def _log2_parts(self) -> tuple[float, float]:
        unit = 2.0 ** (self._largest_k.bit_length() - self.fmt.precision)
        high = round(math.log(2) / unit) * unit
        return high, decide(lambda: round_to_float(arb.const_log2() - high, self.fmt))

    @cached_property
    def seams(self) -> dict[bool, tuple[np.ndarray, np.ndarray]]:
        """By contraction: the last x of each piece, and the first x of the next."""
        return {contract: self._find_seams(contract) for contract in CONTRACTIONS}

    def _find_seams(self, contract: bool) -> tuple[np.ndarray, np.ndarray]:
        fmt = self.fmt
        whole = Emulation(self._whole(variable("x", fmt)), contract)
        first, last = whole(np.array([self.lowest, self.last], fmt.name)).tolist()
        k = np.arange(first + 1, last + 1)
        guess = (k + self.start) * self.period
        slack = (np.abs(guess) + abs(self.start) + 1) * 2.0 ** (4 - fmt.precision)
        before, after = ordinals(guess - slack, fmt), ordinals(guess + slack, fmt)
        assert (whole(floats(before, fmt)) < k).all() and (whole(floats(after, fmt)) >= k).all()
        while (wide := np.flatnonzero(after > before + 1)).size:  # Bisection: k never falls.
            middle = before[wide] // 2 + after[wide] // 2 + (before[wide] & after[wide] & 1)
            is_past = whole(floats(middle, fmt)) >= k[wide]
            after[wide[is_past]], before[wide[~is_past]] = middle[is_past], middle[~is_past]
        return floats(before, fmt), floats(after, fmt)

    @cached_property
    def remainders(self) -> Arguments:
        """Within a piece r never falls, so its extremes are at the ends of the pieces."""
        r, ends = self.split(variable("x", self.fmt))[1], [self.lowest, self.last]
        found = np.concatenate(
            [
                Emulation(r, contract)(np.concatenate([*sides, np.array(ends, self.fmt.name)]))
                for contract, sides in self.seams.items()
            ]
        )
        low, high = float(found.min()), float(found.max())
        size = arb(max(-low, high))
        error = half_ulp(size, self.fmt)
        if self.target.is_natural:
            first, second = self._log2_parts
            tail = abs(arb(second)) * self._largest_k
            error += half_ulp(size + error + tail * 2, self.fmt) + half_ulp(tail, self.fmt)
            error += abs(arb.const_log2() - first - second) * self._largest_k
        return Arguments(self.fmt, low, high, error)

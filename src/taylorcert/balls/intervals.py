"""Closed intervals with exact ends: -log(2)/2 is not rounded to a float."""

import math
from dataclasses import dataclass
from typing import Any

from flint import arb, fmpq

from taylorcert.balls.notation import exact_text, polynomial_text
from taylorcert.balls.precision import decide, round_to_float, to_mpf
from taylorcert.balls.reals import Real, compare
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FloatFormat
from taylorcert.exact.rounding import Direction

_ZERO, _TWO = fmpq(0), fmpq(2)


@dataclass(frozen=True)
class End:
    """The number offset + logs·log(base), or an infinity. Equal numbers have equal fields."""

    offset: fmpq = _ZERO
    logs: fmpq = _ZERO
    base: fmpq = _TWO  # Above 1 and not a power, so that log(4) is 2·log(2).
    infinite: int = 0  # The sign of an infinity.

    @property
    def exact(self) -> fmpq | None:
        return None if self.logs or self.infinite else self.offset

    def ball(self) -> arb:
        if self.infinite:
            return arb(self.infinite * math.inf)
        offset = arb(self.offset)
        return offset + arb(self.logs) * arb(self.base).log() if self.logs else offset

    def rounded(self, fmt: FloatFormat, direction: Direction) -> float:
        if self.infinite:
            return self.infinite * math.inf
        if self.exact is not None:
            return fmt.round(self.exact, direction)
        return decide(lambda: round_to_float(self.ball(), fmt, direction))

    def _mpmath_(self, prec: int, rounding: str) -> Any:
        return to_mpf(self.ball, prec, rounding)

    def __str__(self) -> str:
        if self.infinite:
            return "inf" if self.infinite > 0 else "-inf"
        multiple = [self.offset, fmpq(self.logs.numerator)]
        text = polynomial_text(multiple, f"log({exact_text(self.base)})")
        return text if self.logs.denominator == 1 else f"{text}/{self.logs.denominator!s}"


@dataclass(frozen=True)
class Interval:
    """The real numbers from `low` to `high`, finite ends included."""

    low: End
    high: End

    @property
    def is_point(self) -> bool:
        return self.low == self.high

    def __contains__(self, x: Real) -> bool:
        above = self.low.infinite or compare(self.low, x) <= 0
        return bool(above and (self.high.infinite or compare(x, self.high) <= 0))

    def float_range(self, fmt: FloatFormat) -> tuple[float, float]:
        """The least and greatest finite values of the format that lie in the interval."""
        low = max(self.low.rounded(fmt, "up"), -fmt.largest)
        high = min(self.high.rounded(fmt, "down"), fmt.largest)
        if low > high:
            raise InputError(f"no {fmt.name} value lies in the interval {quoted(self, 60)}")
        return low, high

    def __str__(self) -> str:
        opening, closing = "[("[bool(self.low.infinite)], "])"[bool(self.high.infinite)]
        return f"{opening}{self.low}, {self.high}{closing}"


WHOLE_LINE = Interval(End(infinite=-1), End(infinite=1))


def is_infinite(x: Real) -> bool:
    return isinstance(x, End) and bool(x.infinite)

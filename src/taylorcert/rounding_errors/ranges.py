"""Underflow and overflow, found by running `arithmetic.weight` on numbers that carry a range.

Any operation may lose as much as the smallest normal number, which covers flushing to zero.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from flint import arb

from taylorcert.exact.floats import FLOAT32, FLOAT64, FloatFormat
from taylorcert.kernels import arithmetic
from taylorcert.kernels.weights import LARGEST_REGULAR_TOTAL, SMALL_PROBABILITY, UNSCALED_ORDERS
from taylorcert.rounding_errors.pieces import (
    compounded,
    magnitudes,
    need,
    on_every_piece,
    unit_roundoff,
)

LONGEST_ROW = 1 << 22
LOST_ULPS = 2.0**-6  # What underflow may cost a probability.


class _Format(NamedTuple):
    slack: arb  # More than a rounding, and more than the error of a constant.
    tiny: arb
    negligible: arb  # A relative loss that is too small to follow any further.


def _format(dtype: FloatFormat) -> _Format:
    u = unit_roundoff(dtype)
    return _Format(2 * u, arb(2) ** dtype.min_exponent, u * 2.0**-20)


_ZERO, _ONE, _HUGE = arb(0), arb(1), arb(2) ** 100_000


@dataclass
class _Ranged:
    """A value from low to high as computed with an unbounded exponent, and what underflow changes.

    That is at most relative·|value| + absolute. Of the products that led to the value, none
    exceeds `peak`, nor `excess` times the value itself.
    """

    dtype: _Format
    low: arb
    high: arb
    relative: arb
    absolute: arb
    peak: arb
    excess: arb

    def like(self, value: "_Ranged | float") -> "_Ranged":
        return value if isinstance(value, _Ranged) else _given(self.dtype, arb(value), arb(value))

    def __mul__(self, factor: "_Ranged | float") -> "_Ranged":
        a, b = self, self.like(factor)
        (least_a, most_a), (least_b, most_b) = magnitudes(a.low, a.high), magnitudes(b.low, b.high)
        if a is b or (a.low >= 0 and b.low >= 0):
            low, high = least_a * least_b, most_a * most_b
        else:
            ends = a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high
            low, high = reduce(arb.min, ends), reduce(arb.max, ends)
        absolute = a.absolute * (most_b * (1 + b.relative) + b.absolute)
        absolute += b.absolute * most_a * (1 + a.relative)
        result = self._rounded(low, high, compounded(a.relative, b.relative), absolute)
        result.peak = a.peak.max(b.peak).max(magnitudes(result.low, result.high)[1])
        result.excess = _ONE.max(_over(a.excess, least_b)).max(_over(b.excess, least_a))
        return result

    __rmul__ = __mul__

    def __add__(self, term: "_Ranged | float") -> "_Ranged":
        """Of two values that are not negative."""
        a, b = self, self.like(term)
        assert a.low >= 0 and b.low >= 0
        relative, absolute = a.relative.max(b.relative), a.absolute + b.absolute
        result = self._rounded(a.low + b.low, a.high + b.high, relative, absolute)
        result.peak, result.excess = a.peak.max(b.peak).max(result.high), _ONE
        return result

    def __sub__(self, term: "_Ranged | float") -> "_Ranged":
        """Of a scaled logit and a scaled constant, which cannot overflow."""
        b = self.like(term)
        absolute = self._lost() + b._lost()
        return self._rounded(self.low - b.high, self.high - b.low, _ZERO, absolute)

    def _lost(self) -> arb:
        return self.absolute + self.relative * magnitudes(self.low, self.high)[1]

    def _rounded(self, low: arb, high: arb, relative: arb, absolute: arb) -> "_Ranged":
        slack, tiny, negligible = self.dtype
        low, high = low - abs(low) * slack, high + abs(high) * slack
        least, absolute = magnitudes(low, high)[0], absolute * (1 + slack)
        if not least * (1 - relative) - absolute > tiny:
            absolute += tiny
        if least > 0 and absolute <= least * negligible:
            relative, absolute = relative + absolute / least, _ZERO
        return _Ranged(self.dtype, low, high, relative, absolute, _ZERO, _ZERO)


def _given(dtype: _Format, low: arb, high: arb) -> _Ranged:
    low, high = low - abs(low) * dtype.slack, high + abs(high) * dtype.slack
    return _Ranged(dtype, low, high, _ZERO, _ZERO, _ZERO, _ZERO)


def _over(excess: arb, least: arb) -> arb:
    return excess / least if least > 0 else excess * _HUGE


class _Logit(NamedTuple):
    """A logit that is known only by its product with the scale."""

    scaled: _Ranged

    def __mul__(self, scale: object) -> _Ranged:  # type: ignore[override]
        return self.scaled._rounded(self.scaled.low, self.scaled.high, _ZERO, _ZERO)


def _check(
    order: int,
    dtype: FloatFormat,
    scaling: tuple[float, float, float],
    span: tuple[float, float],
    holds: Callable[[_Ranged], bool],
    what: str,
) -> None:
    """`scaling` is the least scale, the greatest and the lead. `span` holds x times the scale."""
    kind = _format(dtype)
    scale = _given(kind, arb(scaling[0]), arb(scaling[1]))

    def on_piece(low: arb, high: arb) -> bool:
        weight = arithmetic.weight(_Logit(_given(kind, low, high)), order, scale, scaling[2])
        return weight.relative <= relative_loss(dtype) and holds(weight)

    on_every_piece(*span, on_piece, f"{what}, at order {order} in {dtype.name}")


def relative_loss(dtype: FloatFormat) -> arb:
    """What underflow may add to the relative error of a weight, or of a total."""
    return unit_roundoff(dtype) * 2.0**-10


def prove_scaled_rows(order: int, dtype: FloatFormat) -> tuple[arb, arb]:
    """No total overflows, and underflow costs a probability at most LOST_ULPS.

    Returns bounds on the weight of an entry at its own scale.
    """
    scaling, tiny = arithmetic.row_scaling(order, dtype.bits), _format(dtype).tiny
    top, base, lead = scaling.top, scaling.base_scale, scaling.lead
    least, most = arb(2) ** -24, arb(lead) * arb(top) ** order * (15 if order > 32 else 3)
    need(most * LONGEST_ROW * tiny < 1, f"a total of order {order} has a normal reciprocal")
    regular = (least if dtype is FLOAT32 else arb(0.5)) / LARGEST_REGULAR_TOTAL[dtype.bits]
    need(regular > SMALL_PROBABILITY[dtype.bits], "no probability of a regular row is small")
    least_top = 2**8 / unit_roundoff(dtype)  # Of the largest weight in a row that is scaled down.
    allowed = 2 * unit_roundoff(dtype) * tiny * least_top * LOST_ULPS
    lost_in_sum = LONGEST_ROW * (allowed / least_top + 16 * tiny / least)
    need(lost_in_sum <= relative_loss(dtype), "underflow in a sum is negligible")

    def fits(weight: _Ranged) -> bool:
        return weight.peak <= dtype.largest and weight.high <= most

    def is_whole(weight: _Ranged) -> bool:
        return weight.absolute.is_zero() and weight.low >= least

    def is_top(weight: _Ranged) -> bool:
        return weight.absolute.is_zero() and weight.low >= least_top

    def loses_little(weight: _Ranged) -> bool:
        return fits(weight) and weight.absolute <= allowed

    # At the base scale nothing underflows. Past the top, an overflow sends the row to be scaled.
    everywhere = -dtype.largest, dtype.largest
    _check(order, dtype, (base, base, lead), everywhere, is_whole, "nothing underflows")
    _check(order, dtype, (base, base, lead), (-top, top), fits, "nothing overflows")
    scale = base / 2
    while True:
        is_last = scale * scaling.floor < 2.0**-6  # From here on the roots hardly matter.
        scales = 0.0 if is_last else scale, scale, lead
        _check(order, dtype, scales, (-top, top), loses_little, "underflow costs little")
        for span in ((-top, -top / 2), (top / 2, top)):
            _check(order, dtype, scales, span, is_top, "the largest weight is large")
        if is_last:
            return least, most
        scale /= 2


def prove_unscaled_rows(order: int) -> None:
    """In float64 without a scale nothing underflows, and no weight is below 1/2."""
    what, largest = "an unscaled weight is at least 1/2", FLOAT64.largest

    def holds(weight: _Ranged) -> bool:
        return weight.absolute.is_zero() and weight.low >= 0.5

    _check(order, FLOAT64, (1.0, 1.0, 1.0), (-largest, largest), holds, what)
    if order <= UNSCALED_ORDERS:
        scaling, span = arithmetic.row_scaling(order, 64), (-FLOAT32.largest, FLOAT32.largest)
        scales = scaling.base_scale, scaling.base_scale, scaling.lead
        what = "float64 has room for any float32"
        _check(order, FLOAT64, scales, span, lambda weight: weight.peak <= 2.0**900, what)


def prove_taylor_exp(order: int, dtype: FloatFormat, result: FloatFormat) -> None:
    """Nothing underflows, and something overflows only if the result is too large as well."""
    scale, lead = arithmetic.exp_scaling(order, has_spare_range=result.bits < dtype.bits)
    room, end = arb(dtype.largest) / result.largest, result.largest * scale

    def holds(value: _Ranged) -> bool:
        return value.absolute.is_zero() and (value.peak <= dtype.largest or value.excess <= room)

    _check(order, dtype, (scale, scale, lead), (-end, end), holds, "taylor_exp stays in range")

"""The relative error of a weight, found by running `arithmetic.weight` on numbers that carry one.

The exponent is unbounded here, so a power of two as the scale changes nothing: `ranges` does the
rest. Each operation rounds once or, where it is fused into the next, not at all.
"""

from dataclasses import dataclass
from typing import NamedTuple

from flint import arb, arb_poly

from taylorcert.exact.floats import FloatFormat
from taylorcert.exact.polynomials import scaled_taylor_coefficients
from taylorcert.kernels import arithmetic
from taylorcert.kernels.constants import FACTORS
from taylorcert.rounding_errors.constants import true_minimiser
from taylorcert.rounding_errors.pieces import (
    as_stored,
    compounded,
    magnitudes,
    on_every_piece,
    unit_roundoff,
)


class _Setting(NamedTuple):
    u: arb
    constants: dict[float, tuple[arb, arb]]  # The true value of each, and its error as stored.


@dataclass
class _Signed:
    """An exact value from low to high, computed to within relative·|value| + absolute."""

    setting: _Setting
    low: arb
    high: arb
    relative: arb
    absolute: arb

    def __sub__(self, constant: float) -> "_Signed":
        u, (true, error) = self.setting.u, self.setting.constants[constant]
        assert self.relative.is_zero(), "only an input has a constant taken from it"
        absolute = (self.absolute + error) * (1 + u)
        return _Signed(self.setting, self.low - true, self.high - true, u, absolute)

    def __mul__(self, other: "_Signed") -> "_Signed":
        assert other is self, "a signed value is only ever squared"
        u, (least, most) = self.setting.u, magnitudes(self.low, self.high)
        relative, absolute = self.relative, self.absolute
        if least > 1:  # Either form is a bound. Away from 0, this one is the tighter.
            relative, absolute = relative + absolute / least, arb(0)
        absolute = absolute * (2 * most * (1 + relative) + absolute) * (1 + u)
        relative = compounded(relative, relative, u)
        return _Signed(self.setting, least * least, most * most, relative, absolute)

    def __add__(self, constant: float) -> "_Positive":
        true, error = self.setting.constants[constant]
        assert true > 0 and self.low >= 0, "only a positive constant is added, and to a square"
        # A quotient of linear functions is greatest at one end.
        first, last = (
            (self.relative * end + self.absolute + error) / (end + true)
            for end in (self.low, self.high)
        )
        return _Positive(self.setting.u, compounded(first.max(last), self.setting.u))


@dataclass
class _Positive:
    u: arb
    relative: arb

    def __mul__(self, other: "_Positive") -> "_Positive":
        return _Positive(self.u, compounded(self.relative, other.relative, self.u))


def prove_weight_error(
    order: int, dtype: FloatFormat, factors: list[tuple[arb, arb]], allowed: arb
) -> None:
    """For every finite x, clamped or not, the weight is within `allowed` of n!·f_n, relatively."""
    constants = {
        shipped: (true, abs(as_stored(shipped, dtype) - true))
        for pairs in zip(FACTORS[order], factors, strict=True)
        for shipped, true in zip(*pairs, strict=True)
    }
    assert len(constants) == order
    setting, clamp = _Setting(unit_roundoff(dtype), constants), _clamp_error(order, dtype)

    def holds(low: arb, high: arb) -> bool:
        weight = arithmetic.weight(_Signed(setting, low, high, arb(0), arb(0)), order)
        return compounded(weight.relative, clamp) <= allowed

    what = f"a {dtype.name} weight of order {order} is within its share of the bound"
    on_every_piece(-dtype.largest, dtype.largest, holds, what)


def _clamp_error(order: int, dtype: FloatFormat) -> arb:
    """The code clamps at a float just right of x_n*, where f_n is a little larger."""
    f = arb_poly(scaled_taylor_coefficients(order))
    return abs(f(arb(arithmetic.minimiser(order, dtype.bits))) / f(true_minimiser(order)) - 1)

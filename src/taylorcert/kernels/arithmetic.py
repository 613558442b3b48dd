"""f_n in floats, as a product over its complex roots.

Everything here uses operators and `xp.where` alone. So it runs on the arrays of any framework, on
the SIMD values of `fused.simd`, and on the numbers with which `rounding_errors` bounds its error.
"""

from typing import Any, NamedTuple

from taylorcert.kernels.constants import (
    FACTORS,
    INVERSE_FACTORIAL,
    X_STAR_UP_FLOAT32,
    X_STAR_UP_FLOAT64,
)
from taylorcert.kernels.jobs import Array


def minimiser(order: int, bits: int) -> float:
    """x_n* in the working type. Rounded up: the nearest float may lie where f_n still falls."""
    return (X_STAR_UP_FLOAT64 if bits == 64 else X_STAR_UP_FLOAT32)[order]


def clamp(xp: Any, x: Array, order: int, bits: int) -> Array:
    """max(x, x_n*), for x of the working type. NaN stays NaN."""
    floor = minimiser(order, bits)
    return xp.where(x < floor, floor, x)


def times(a: Array, b: Array) -> Array:
    """a·b, with no operation where one of them is the number 1."""
    if type(b) is float and b == 1.0:
        return a
    return b if type(a) is float and a == 1.0 else a * b


def weight(x: Array, order: int, scale: Array = 1.0, lead: Array = 1.0) -> Array:
    """lead·scaleⁿ·n!·f_n(x), with no cancellation. A power of two as `scale` adds no error."""
    scaled, square, product = times(x, scale), times(scale, scale), lead
    for real, imaginary_squared in FACTORS[order]:
        distance = scaled - times(scale, real)
        product = times(product, distance * distance + times(square, imaginary_squared))
    return product


def slope(x: Array, order: int, bits: int, scale: Array = 1.0, lead: Array = 1.0) -> Array:
    """The derivative of `weight`. It has the sign of x − x_n*, and is 0 at the clamp."""
    linear = times(x - minimiser(order, bits), scale)
    return times(weight(x, order - 1, scale, lead * order) * linear, scale)


class RowScaling(NamedTuple):
    """How a row's weights are kept within the working type, at one order.

    The row's scale is the power of two that brings max(|x|, floor) into (top/2, top]. Its largest
    weight is then small enough to be summed, and large enough that nothing of value underflows.
    """

    top: float
    floor: float
    lead: float

    @property
    def base_scale(self) -> float:
        """The scale of a row whose logits are all within the floor."""
        return self.top / self.floor


def row_scaling(order: int, bits: int) -> RowScaling:
    """A scaled row's largest weight is at least 2¹⁰ over the unit roundoff. Then whatever is
    flushed to 0 on the way to a weight is far less than an ulp of any probability.
    """
    exponent = 1 - (-(63 if bits == 64 else 34) // order)
    lead = 1.0 if bits == 64 else 2.0 ** min(0, 100 - exponent * order)
    return RowScaling(2.0**exponent, max(2.0**exponent, 64.0), lead)


def exp_scaling(order: int, has_spare_range: bool) -> tuple[float, float]:
    """The scale and lead that make `weight` f_n itself, and overflow only where f_n does."""
    scale = 1.0 if has_spare_range else 1 / 16
    return scale, INVERSE_FACTORIAL[order] / scale**order


def two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded sum and its exact rounding error (Knuth, TAOCP vol. 2, section 4.2.2)."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def power_of_two_above(xp: Any, x: Array, precision: int) -> Array:
    """The least power of two that is at least x > 0, if 2^precision·x is finite.

    NextPowerTwo of Rump, Ogita and Oishi (2008). It needs no bit operation, which ONNX lacks.
    """
    large = x * 2.0**precision
    return xp.maximum((large + x) - large, x)

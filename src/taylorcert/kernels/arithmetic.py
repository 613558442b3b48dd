"""The arithmetic that the portable and the fused kernels share.

Everything here uses operators and `xp.where` alone, so it runs on the arrays of any framework and
on the SIMD values of `fused.simd`.
"""

import math
from typing import Any, NamedTuple

from taylorcert.kernels.constants import FACTORS, LARGEST, X_STAR_UP_FLOAT32, X_STAR_UP_FLOAT64

Array = Any
EXP = 0  # In place of an order: the exponential itself.

# The scale at which n!·f_n·scaleⁿ fits float32 for |x| < 32, at every order that we ship.
BASE_SCALE = 1 / 16


class Form(NamedTuple):
    """Which function gives the weights, and whether the result is a probability or its log."""

    order: int
    monotone: bool = False
    log: bool = False


def largest_mask(dtype: str, form: Form) -> float:
    # Attention code adds finfo.min to its scores. exp turns that into 0; a polynomial would not.
    return -math.inf if form.order == EXP else -LARGEST[dtype] / 2


def is_masked(x: Array, dtype: str, form: Form) -> Array:
    """Where logits that arrived as `dtype` are masked by their value. Never at NaN."""
    return x <= largest_mask(dtype, form)


def clamp(xp: Any, x: Array, form: Form, bits: int = 64) -> Array:
    """max(x, x_n*) in the monotone form, for x of the working type. NaN stays NaN."""
    if not form.monotone:
        return x
    # Rounded up, because the nearest float may lie where f_n still falls.
    floor = (X_STAR_UP_FLOAT64 if bits == 64 else X_STAR_UP_FLOAT32)[form.order]
    return xp.where(x < floor, floor, x)


def quadratic(x: Array, factor: tuple[float, float], scale: Array) -> Array:
    """scale²·|x − root|² for one pair of complex roots: positive by construction."""
    real, imaginary_squared = factor
    distance = (x - real) * scale
    return distance * distance + imaginary_squared * scale * scale


def weight(x: Array, order: int, scale: Array = 1.0, lead: Array = 1.0) -> Array:
    """lead·scaleⁿ·n!·f_n(x), with no cancellation. Powers of two as `scale` add no error."""
    product = lead
    for factor in FACTORS[order]:
        product = product * quadratic(x, factor, scale)
    return product


def slope(x: Array, order: int, scale: float = 1.0, lead: float = 1.0) -> Array:
    """The derivative of `weight` in float64. It has the sign of x − x_n*, and is 0 at the clamp."""
    linear = (x - X_STAR_UP_FLOAT64[order]) * (order * scale * scale * lead)
    return weight(x, order - 1, scale, lead=linear)


def two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded sum and its exact rounding error (Knuth, TAOCP vol. 2, section 4.2.2)."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)

"""The kernels on the array API, for every framework, device and transformation.

Values are computed on detached logits, under a power-of-two scale that rules out overflow.
Automatic differentiation through that scale would underflow, so derivatives come in separately,
through `_growth`.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from taylorcert.kernels.arithmetic import (
    BASE_SCALE,
    EXP,
    Array,
    Form,
    clamp,
    quadratic,
    two_sum,
    weight,
)
from taylorcert.kernels.constants import FACTORS, INVERSE_FACTORIAL


def _unchanged(x: Array) -> Array:
    return x


class Framework(NamedTuple):
    xp: Any
    detach: Callable[[Array], Array] | None = None  # None where no derivative can be asked for.
    pin: Callable[[Array], Array] = _unchanged  # Stops a compiler from regrouping across it.


def normalise(on: Framework, x: Array, keep: Array, axis: Any, form: Form) -> Array:
    """Probabilities, or their logs, over the entries to keep. x has the working type."""
    xp = on.xp
    # Masked entries go before anything is computed from them, or their gradient would be NaN.
    x = clamp(xp, xp.where(keep, x, 0.0), form, xp.finfo(x.dtype).bits)
    fixed = on.detach(x) if on.detach else x
    distribution = _softmax if form.order == EXP else _taylor_softmax
    p, result = distribution(on, fixed, keep, axis, form)
    if on.detach:
        growth = _growth(on, x, form.order)
        total_growth = 1.0 + xp.sum(p * (growth - 1.0), axis=axis, keepdims=True)
        if form.log:
            result = result + (xp.log(growth) - xp.log(total_growth))
        else:
            result = result * growth / total_growth
    return xp.where(keep, result, -math.inf if form.log else 0.0)


def taylor_exp(on: Framework, x: Array, form: Form) -> Array:
    """f_n(x) elementwise. x has the working type."""
    xp = on.xp
    x = clamp(xp, x, form, xp.finfo(x.dtype).bits)
    fixed = on.detach(x) if on.detach else x
    # With 1/n! first and every large factor above 1, a partial product overflows only if f_n does.
    lead = INVERSE_FACTORIAL[form.order] / BASE_SCALE**form.order
    value = weight(fixed, form.order, _constant(on, x, BASE_SCALE), _constant(on, x, lead))
    if on.detach:
        value = value * _growth(on, xp.where(xp.isinf(x), 0.0, x), form.order)
    return value


def _softmax(on: Framework, x: Array, keep: Array, axis: Any, form: Form) -> tuple[Array, Array]:
    xp = on.xp
    peak = xp.max(xp.where(keep, x, -math.inf), axis=axis, keepdims=True)
    # Left alone, the rounding of x − peak would cost |x − peak| ulps.
    gap, error = two_sum(x, -peak)
    weights = xp.exp(gap)
    weights = xp.where(keep, weights + weights * xp.where(xp.isfinite(error), error, 0.0), 0.0)
    total = _total(xp, weights, axis)
    p = weights / total
    return p, gap - xp.log(total) if form.log else p


def _taylor_softmax(
    on: Framework, x: Array, keep: Array, axis: Any, form: Form
) -> tuple[Array, Array]:
    xp, order = on.xp, form.order
    # One scale for the row cancels in the quotient. It puts the largest |x| in [2, 4), since
    # [1, 2) would need a subnormal scale; the lead then keeps the total between 2 and 2¹²⁸.
    scale = _scale(xp, xp.max(xp.abs(x), axis=axis, keepdims=True))
    lead = _constant(on, x, 2.0 ** (8 - order))
    weights = xp.where(keep, weight(x, order, scale, lead), 0.0)
    total = _total(xp, weights, axis)
    p = weights / total
    if not form.log:
        return p, p
    # Where p underflows, the entry's weight is taken again at a scale of its own.
    own_scale = on.pin(_scale(xp, xp.abs(x)))
    own_weight = weight(x, order, own_scale, lead)
    far = xp.log(own_weight) - xp.log(total) + order * xp.log(scale / own_scale)
    return p, xp.where(p >= xp.finfo(x.dtype).smallest_normal, xp.log(p), far)


def _growth(on: Framework, x: Array, order: int) -> Array:
    """f(x)/f(x₀), where x₀ is x detached: exactly 1, with the relative derivatives of f."""
    assert on.detach
    fixed = on.detach(x)
    if order == EXP:
        return on.xp.exp(x - fixed)
    scale = _scale(on.xp, on.xp.abs(fixed))
    growth = 1.0
    for factor in FACTORS[order]:
        term = quadratic(x, factor, scale)
        growth = growth * (1.0 + (term - on.detach(term)) / on.detach(term))
    return growth


def _total(xp: Any, weights: Array, axis: Any) -> Array:
    """A sum whose accuracy does not depend on the order of addition; 1 for a fully masked row."""
    rough = xp.sum(weights, axis=axis, keepdims=True)
    # Multiples of a unit this coarse add without rounding, and what is left over is tiny.
    unit = 4.0 * _spacing(xp, xp.where(rough == 0.0, 1.0, rough))
    coarse = xp.round(weights / unit) * unit
    rest = xp.sum(weights - coarse, axis=axis, keepdims=True)
    return xp.where(rough == 0.0, 1.0, xp.sum(coarse, axis=axis, keepdims=True) + rest)


def _scale(xp: Any, magnitude: Array) -> Array:
    """The power of two that brings a magnitude into (2, 4], but at most BASE_SCALE."""
    floor = 4 / BASE_SCALE
    spacing = _spacing(xp, xp.where(magnitude < floor, floor, magnitude))
    return 2 * float(xp.finfo(magnitude.dtype).eps) / spacing


def _spacing(xp: Any, x: Array) -> Array:
    """The gap below a positive float: the array API's way to an exact power of two."""
    return x - xp.nextafter(x, xp.zeros_like(x))


def _constant(on: Framework, like: Array, value: float) -> Array:
    return value if on.pin is _unchanged else on.pin(on.xp.asarray(value, dtype=like.dtype))

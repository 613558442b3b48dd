"""The error bounds of Taylor softmax, as balls at the working precision.

docs/choosing-an-order.md derives them.
"""

from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from flint import arb, ctx

from taylorcert.balls.intervals import Interval
from taylorcert.minima.enclosure import enclose_minimiser, factorial


class Ratio(NamedTuple):
    """e^(−t)·f_n(t), and what it lacks of 1. Either may be tiny, so both are kept."""

    value: arb
    shortfall: arb


def peak(n: int, classes: int) -> arb:
    """Where the anchored form puts the largest logit: |x_n*|·(K − 1)^(1/n)."""
    if classes == 1:
        return arb(0)  # Arb may give NaN for a root of 0.
    return -enclose_minimiser(n, ctx.prec) * arb(classes - 1).root(n)


def anchored_bound(n: int, classes: int) -> arb:
    """The theorem `anchored-error`: a bound on the total variation distance from softmax."""
    return ratio(n - 1, peak(n, classes)).shortfall


def plain_bound(n: int, logits: Interval) -> arb:
    """A bound on the relative error of each probability: the ratio's fall across the interval."""
    if logits.is_point:
        return arb(0)
    low, high = ratio(n, logits.low.ball()), ratio(n, logits.high.ball())
    # Two balls around one number. The first is narrow for ratios near 0, the second near 1.
    fall = (low.value - high.value).intersection(high.shortfall - low.shortfall)
    return fall / high.value


def ratio(n: int, t: arb) -> Ratio:
    """Sum outward from the term tⁿ/n!, to the side where the terms shrink, so that little cancels.

    The cost grows as √n where |t| is close to n, and does not grow with n elsewhere.
    """
    term = (-t).exp() * t**n / factorial(n, ctx.prec)
    if abs(t) < n + 1:
        shortfall = term * t / (n + 1) * _nested_sum(t / k for k in count(n + 2))
        return Ratio(1 - shortfall, shortfall)
    value = term * _nested_sum(k / t for k in range(n, 0, -1))
    return Ratio(value, 1 - value)


def _nested_sum(factors: Iterable[arb]) -> arb:
    """1 + a + ab + abc + …, for factors a, b, c, … that shrink in size."""
    total = term = arb(1)
    negligible = arb((1, -ctx.prec))
    for factor in factors:
        term *= factor
        if abs(term) < negligible and abs(factor) < 1:
            # This term and all later ones are below a geometric series.
            return total + arb(0, (abs(term) / (1 - abs(factor))).abs_upper())
        total += term
    return total

"""A first guess at t = −x_n*. Nothing here is trusted: a bad guess can only fail to certify."""

import math

from flint import arb

from taylorcert.balls.precision import working_precision

# Heuristic: from here on the asymptote is closer than Newton's method can get in floats.
_ASYMPTOTIC_ORDER = 10**8

# w = W(1/e), the root of w·e^(w+1) = 1. Times 10^18 it must keep its fraction, so it is long.
_SLOPE = "0.278464542761073795109358739022980155439477488619746"


def first_guess(n: int) -> arb:
    """An exact point within about 10^-7 of −x_n*."""
    if n < _ASYMPTOTIC_ORDER:
        return arb(_polish(n, asymptote(n)))
    with working_precision(n.bit_length() + 53):
        return (arb(_SLOPE) * (n - 1) + _offset(n)).mid()


def asymptote(n: int) -> float:
    """What −x_n* approaches as n grows."""
    return float(_SLOPE) * (n - 1) + _offset(n)


def _offset(n: int) -> float:
    w = float(_SLOPE)
    return w / (1 + w) * math.log(math.sqrt(2 * math.pi * (n - 1)) * (1 + w) / w)


def _polish(n: int, t: float) -> float:
    """Newton's method in floats on n·ln t + t − ln n! + ln M(t) = 0, whose slope is n/(t·M)."""
    for _ in range(8):
        series = 1.0
        for k in range(n + 24, n, -1):
            series = 1 - series * t / k
        step = (n * math.log(t) + t - math.lgamma(n + 1) + math.log(series)) * t * series / n
        t -= step
        if abs(step) < 1e-5:
            break
    return t

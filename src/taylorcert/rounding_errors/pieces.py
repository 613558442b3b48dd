"""Proving something for every real number in a range, a piece at a time."""

import math
from collections.abc import Callable
from fractions import Fraction

from flint import arb

from taylorcert.exact.floats import FloatFormat

_MOST_PIECES = 4000


class Unproved(Exception):
    """A bound that the analysis could not show. That does not make it false."""


def need(holds: bool, what: str) -> None:
    """`holds` must be a comparison of balls that is true only if it is certain."""
    if not holds:
        raise Unproved(f"could not show that {what}")


def on_every_piece(low: float, high: float, holds: Callable[[arb, arb], bool], what: str) -> None:
    """Split [low, high] until `holds` is true of each piece."""
    waiting = [(low, high)]
    for _ in range(_MOST_PIECES):
        low, high = waiting.pop()
        if not holds(arb(low), arb(high)):
            middle = _middle(low, high)
            waiting += [(low, middle), (middle, high)]
        if not waiting:
            return
    need(False, f"{what}, near {low:.6g}")


def _middle(low: float, high: float) -> float:
    if high <= 0:
        return -_middle(-high, -low) if low else 0.0
    if low < 0:
        return 0.0
    return math.sqrt(max(low, 1)) * math.sqrt(high) if high > 4 * max(low, 1) else (low + high) / 2


def unit_roundoff(dtype: FloatFormat) -> arb:
    return arb(2) ** -dtype.precision


def as_stored(constant: float, dtype: FloatFormat) -> arb:
    """A Python float as it is once a kernel has rounded it to its working type."""
    return arb(constant if dtype.bits == 64 else dtype.round(Fraction(constant)))


def magnitudes(low: arb, high: arb) -> tuple[arb, arb]:
    """The least and the greatest |x| for x from low to high."""
    return low.max(-high).max(arb(0)), high.max(-low)


def compounded(*errors: arb) -> arb:
    """The relative error of a product whose factors have these relative errors."""
    total = arb(0)
    for error in errors:
        total += error + total * error
    return total

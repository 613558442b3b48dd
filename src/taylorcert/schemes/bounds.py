"""Bounding the rounding error of a recorded evaluation, in ball arithmetic.

The bounds hold whichever products a compiler fuses: that only leaves a rounding out.
"""

import math
from typing import NamedTuple

from flint import arb

from taylorcert.exact.floats import FloatFormat
from taylorcert.schemes.values import Value, steps


class Bounded(NamedTuple):
    exact: arb  # Holds what the evaluation would give with no rounding.
    error: arb  # The computed value is at most this far from that.


def bound(result: Value, x: arb) -> Bounded:
    """For sums, products and casts of a variable that lies in the ball `x`.

    >>> from taylorcert.exact.floats import FLOAT16
    >>> from taylorcert.schemes.values import variable
    >>> x = variable("x", FLOAT16)
    >>> round(float(bound(x * x + 1, arb(1.25, 0.01)).error) * 2**11)
    3
    """
    known: dict[Value, Bounded] = {}
    for value in steps([result]):
        if value.args:
            exact, error = _before_rounding(value.op, *(known[each] for each in value.args))
            error += half_ulp(abs(exact) + error, value.fmt)
            known[value] = Bounded(exact, error.upper())
        else:
            known[value] = Bounded(x if value.op == "variable" else arb(value.number), arb(0))
    return known[result]


def _before_rounding(op: str, *args: Bounded) -> tuple[arb, arb]:
    if op == "cast":
        return args[0]
    (a, a_error), (b, b_error) = args
    if op == "*":
        return a * b, abs(a) * b_error + abs(b) * a_error + a_error * b_error
    return {"+": a + b, "-": a - b}[op], a_error + b_error


def half_ulp(value: arb, fmt: FloatFormat) -> arb:
    """The most that rounding moves a number in this ball. Infinite if it may overflow."""
    if not abs(value) <= fmt.largest:
        return arb(math.inf)
    significand, exponent = map(int, value.abs_upper().man_exp())
    # A power of two is exact, so it counts with the numbers below it.
    binade = exponent + (significand - 1).bit_length() - 1 if significand else fmt.min_exponent
    return arb(2) ** (max(binade, fmt.min_exponent) - fmt.precision)

"""How a format's floats are spaced around a double."""

import math

from taylorcert.exact.floats import FloatFormat

Box = tuple[tuple[float, float], ...]  # The least and greatest value of each coefficient.


def narrowed(box: Box, power: int, low: float, high: float) -> Box:
    return (*box[:power], (low, high), *box[power + 1 :])


def unit(value: float, fmt: FloatFormat) -> float:
    """`fmt.ulp` for a double, which may be past the format's largest."""
    size = min(max(abs(value), 2.0**fmt.min_exponent), fmt.largest)
    return math.ldexp(1, math.frexp(size)[1] - fmt.precision)


def reach(step: float, fmt: FloatFormat) -> float:
    """The size up to which every multiple of the unit `step` is a float."""
    return min(step * 2**fmt.precision, fmt.largest)


def neighbours(value: float, fmt: FloatFormat) -> tuple[float, float]:
    """The floats on either side of a value in the format's range; twice itself if it is one."""
    step = unit(value, fmt)
    return math.floor(value / step) * step, math.ceil(value / step) * step


def binade(value: float, fmt: FloatFormat) -> tuple[float, float]:
    """The range around `value` in which the floats are just the multiples of its unit."""
    step = unit(value, fmt)
    bottom, top = step * 2 ** (fmt.precision - 1), reach(step, fmt)
    if step == unit(0, fmt):
        return -top, top
    return (bottom, top) if value > 0 else (-top, -bottom)

"""Where a function turns, found on a grid and polished. This may miss a turn; the audit cannot."""

import math
from collections.abc import Callable

from flint import arb

Function = Callable[[arb], arb]

_MAX_STEPS = 40


def chebyshev_points(low: float, high: float, count: int) -> list[float]:
    """Ascending points that crowd towards the ends, as the turns of a polynomial do."""
    middle, half = (low + high) / 2, (high - low) / 2
    return [middle - half * math.cos(math.pi * k / (count - 1)) for k in range(count)]


def outside_points(width: float, reach: float, degree: int) -> list[float]:
    """Distances from an interval: close steps while roots are likely, and then long strides."""
    steps = [width / (degree + 2) ** 2 / 4]
    while steps[-1] < 2.0**60:
        is_near = steps[-1] < 8 * (reach + degree)
        steps.append(steps[-1] * (1 + 2 / (degree + 4) if is_near else 2))
    return steps


def turning_points(slope: Function, bend: Function, grid: list[arb]) -> list[tuple[arb, int]]:
    """Each x where `slope` changes sign, with 1 for a maximum and -1 for a minimum."""
    zero = arb(0)
    rising = [value > zero for value in map(slope, grid)]
    return [
        (_polish(slope, bend, float(grid[i]), float(grid[i + 1]), rises), 1 if rises else -1)
        for i, rises in enumerate(rising[:-1])
        if rises != rising[i + 1]
    ]


def _polish(slope: Function, bend: Function, low: float, high: float, rises: bool) -> arb:
    """Newton's method, kept inside its bracket. It doubles the digits, so it stops at half."""
    close = (high - low) * 1e-5
    x = (low + high) / 2
    for _ in range(_MAX_STEPS):
        point = arb(x)
        value = slope(point)
        step = float(value / bend(point))
        if low < x - step < high and abs(step) < close:
            return arb(x - step)
        low, high = (x, high) if (value > 0) == rises else (low, x)
        x = x - step if low < x - step < high else (low + high) / 2
    return point

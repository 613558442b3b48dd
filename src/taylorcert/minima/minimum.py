"""x_n* and f_n(x_n*), correctly rounded to decimal digits and to a float format."""

import math
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from flint import arb

from taylorcert.balls.precision import (
    bits_for,
    decimal_bounds,
    refine,
    round_to_digits,
    round_to_float,
    working_precision,
)
from taylorcert.errors import InputError
from taylorcert.exact.floats import FloatFormat, float_format
from taylorcert.minima.enclosure import enclose_minimiser, factorial
from taylorcert.orders import read_integer, read_order
from taylorcert.progress import Progress, silent

MAX_ORDER = 10**18
MAX_DIGITS = 100_000

_FLOAT_DIGITS = 17  # Enough to tell float64 values apart.
_FIRST_GUARD_DIGITS = 5


@dataclass(frozen=True, slots=True)
class Minimum:
    """The minimiser and the minimum of f_n, each correctly rounded.

    `mpmath.mpf` accepts each Decimal here, and keeps as many digits as its precision holds.

    Attributes
    ----------
    n : int
        The order.
    digits : int
        The number of significant digits in `x_star` and `f_min`.
    x_star, f_min : Decimal
        The minimiser x_n*, and the minimum f_n(x_n*).
    x_star_bounds, f_min_bounds : tuple of Decimal
        A lower and an upper bound on each, with more digits.
    dtype : str or None
        The float format, if one was asked for.
    x_star_float, f_min_float : float or None
        The true values, rounded once to the nearest float of `dtype`. None without a `dtype`, or
        where the value rounds to 0 or to infinity.
    x_star_up_float : float or None
        The same for x_n* rounded toward +∞, which is the value to clamp at.
    """

    n: int
    digits: int
    x_star: Decimal
    f_min: Decimal
    dtype: str | None
    x_star_float: float | None
    x_star_up_float: float | None
    f_min_float: float | None
    _x_ball: arb = field(repr=False, compare=False)
    _f_ball: arb = field(repr=False, compare=False)
    _bounds_digits: int = field(repr=False, compare=False)

    @property
    def x_star_bounds(self) -> tuple[Decimal, Decimal]:
        """Exact decimals around x_n*, so close that they alone decide every rounding here."""
        return decimal_bounds(self._x_ball, self._bounds_digits)

    @property
    def f_min_bounds(self) -> tuple[Decimal, Decimal]:
        """Exact decimals around f_n(x_n*)."""
        return decimal_bounds(self._f_ball, self._bounds_digits)

    def __repr__(self) -> str:
        names = ["n", "x_star", "f_min"]
        if self.dtype:
            names += ["dtype", "x_star_float", "x_star_up_float", "f_min_float"]
        return f"Minimum({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return minimum, (self.n, self.digits, self.dtype)  # Balls cannot be pickled.


def minimum(
    n: int, digits: int = 50, dtype: str | None = None, *, progress: Progress = silent
) -> Minimum:
    """The certified minimum of f_n(x) = 1 + x + … + xⁿ/n!, and the point where it is reached.

    Parameters
    ----------
    n : int
        An even order, from 2 to 10^18.
    digits : int
        The number of significant digits, from 1 to 100,000. Every one is correctly rounded.
    dtype : str, optional
        Also round to "float16", "bfloat16", "float32" or "float64".
    progress : callable, optional
        Called as `progress(done, total)` while the work goes on.

    Returns
    -------
    Minimum
        The minimiser `x_star` and the minimum `f_min`, with bounds on each.

    Examples
    --------
    >>> minimum(8, digits=10)
    Minimum(n=8, x_star=Decimal('-2.759002710'), f_min=Decimal('0.08327152016'))
    >>> minimum(8, dtype="float16").x_star_up_float
    -2.7578125
    """
    n, digits = read_even_order(n), read_digits(digits)
    float_type = None if dtype is None else float_format(dtype)
    # This ends: n = 2 is exact, and for larger n no value is rational (see docs/tables.md).
    return refine(
        lambda guard: _try_rounding(n, digits, float_type, guard, progress),
        first=_FIRST_GUARD_DIGITS,
        limit=None,
    )


def read_even_order(order: int) -> int:
    n = read_order(order, MAX_ORDER)
    if n % 2:
        raise InputError(f"order {n} is odd: f_{n} is unbounded below, so it has no minimum")
    return n


def read_digits(digits: int) -> int:
    count = read_integer(digits, "digits")
    if not 1 <= count <= MAX_DIGITS:
        raise InputError(f"digits out of range: choose from 1 to {MAX_DIGITS:,}")
    return count


def _try_rounding(
    n: int, digits: int, dtype: FloatFormat | None, guard: int, progress: Progress
) -> Minimum | None:
    """The rounded minimum, or None if `guard` more digits leave some rounding open."""
    decided_digits = max(digits, _FLOAT_DIGITS if dtype else 0) + guard
    # f_n(x_n*) = x_n*ⁿ/n! has n times the relative error of x_n*.
    bounds_digits = decided_digits + len(str(n))
    bits = bits_for(decided_digits) + 20
    n_factorial = factorial(n, bits)
    x_ball = enclose_minimiser(n, bits, n_factorial=n_factorial, progress=progress)
    with working_precision(bits + n.bit_length()):
        # Round from a ball that holds `x_star_bounds`, so that a checker needs only those.
        x_wide = _widen(x_ball, bounds_digits)
        f_ball = x_wide**n / n_factorial
    x_star, f_min = round_to_digits(x_wide, digits), round_to_digits(f_ball, digits)
    if x_star is None or f_min is None:
        return None
    floats: list[float | None] = [None] * 3
    if dtype:
        floats = [
            round_to_float(x_wide, dtype),
            round_to_float(x_wide, dtype, "up"),
            round_to_float(f_ball, dtype),
        ]
        if None in floats:
            return None
    x_float, x_up, f_float = (each if each and math.isfinite(each) else None for each in floats)
    name = dtype.name if dtype else None
    return Minimum(
        n, digits, x_star, f_min, name, x_float, x_up, f_float, x_ball, f_ball, bounds_digits
    )


def _widen(ball: arb, digits: int) -> arb:
    """The ball with two units of its `digits`-th digit added to the radius, unless it is exact."""
    if ball.is_exact():
        return ball
    with working_precision(30):
        slack = arb(0, (2 * ball.abs_upper() / arb(10) ** (digits - 1)).abs_upper())
    return ball + slack

"""An extreme value as a report holds and prints it."""

from dataclasses import dataclass
from decimal import Decimal

from taylorcert.balls.intervals import End
from taylorcert.balls.notation import decimal_text, is_short, rounded
from taylorcert.balls.precision import Digits, decimal_bounds
from taylorcert.balls.reals import Real
from taylorcert.signs.extrema import Extremum

DIGITS = 12


@dataclass(frozen=True)
class Bound:
    """An extreme value, certified to lie in [lower, upper], and a point where it is reached.

    Attributes
    ----------
    lower, upper : Decimal
        The enclosure, to 12 digits. Both are infinite if the function is unbounded.
    x : End or Decimal
        The point: an exact number or an infinity, or else a Decimal of 9 digits.
    where : str
        The point in words, such as "at x ≈ 0.707106781".
    """

    lower: Decimal
    upper: Decimal
    x: End | Decimal

    @classmethod
    def of(cls, extremum: Extremum) -> "Bound":
        x, value = extremum
        if value.is_finite():
            return cls(*decimal_bounds(value, DIGITS), _written(x))
        infinity = Digits("inf" if value > 0 else "-inf")
        return cls(infinity, infinity, _written(x))

    @property
    def where(self) -> str:
        if isinstance(self.x, End) and self.x.infinite:
            return f"as x → {self.x}"
        return f"at {_equation(self.x)}"

    def pair(self) -> list[str]:
        return [decimal_text(self.lower), decimal_text(self.upper)]

    def __str__(self) -> str:
        lower, upper = self.pair()
        return f"{lower if lower == upper else f'[{lower}, {upper}]'} {self.where}"


def position(x: Real) -> str:
    """`x = 1/3` for a number that is short to write, and `x ≈ 0.707106781` for any other."""
    return _equation(_written(x))


def _written(x: Real) -> End | Decimal:
    return x if isinstance(x, End) else End(x.exact) if is_short(x) else rounded(x)


def _equation(x: End | Decimal) -> str:
    return f"x = {x}" if isinstance(x, End) else f"x ≈ {decimal_text(x)}"

"""Quotients of integer polynomials in numbered unknowns, in lowest terms, on FLINT."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from flint import fmpz_mpoly, fmpz_mpoly_ctx

MAX_UNKNOWNS = 40
_RING = fmpz_mpoly_ctx.get(("v", MAX_UNKNOWNS))
_UNKNOWNS = _RING.gens()

Polynomial: TypeAlias = fmpz_mpoly


class RationalFunction:
    """above/below. Equal rational functions have equal parts, so `==` decides an identity.

    >>> v = RationalFunction.unknown(0)
    >>> (v**2 - 1) / (2 - 2 * v)
    (-v0 - 1)/(2)
    """

    def __init__(self, above: Polynomial | int, below: Polynomial | int = 1) -> None:
        top, bottom = (_RING.constant(0) + part for part in (above, below))
        if bottom.is_zero():
            raise ZeroDivisionError
        if not bottom.is_one():
            common = top.gcd(bottom) * (1 if bottom.leading_coefficient() > 0 else -1)
            top, bottom = top / common, bottom / common
        self.above, self.below = top, bottom

    @staticmethod
    def unknown(index: int) -> "RationalFunction":
        return RationalFunction(_UNKNOWNS[index])

    @property
    def unknowns(self) -> set[int]:
        return unknowns_in(self.above) | unknowns_in(self.below)

    @property
    def is_constant(self) -> bool:
        return self.above.is_constant() and self.below.is_constant()

    def at(self, index: int, value: "RationalFunction") -> "RationalFunction":
        """With `value` written for one unknown."""

        def part(polynomial: Polynomial) -> RationalFunction:
            terms = by_power(polynomial, index).items()
            return add(RationalFunction(factor) * value**power for power, factor in terms)

        return part(self.above) / part(self.below)

    def __add__(self, other: "RationalFunction | int") -> "RationalFunction":
        other = _converted(other)
        above = self.above * other.below + other.above * self.below
        return RationalFunction(above, self.below * other.below)

    def __mul__(self, other: "RationalFunction | int") -> "RationalFunction":
        other = _converted(other)
        return RationalFunction(self.above * other.above, self.below * other.below)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "RationalFunction":
        return self * -1

    def __sub__(self, other: "RationalFunction | int") -> "RationalFunction":
        return self + -other

    def __rsub__(self, other: int) -> "RationalFunction":
        return -self + other

    def __truediv__(self, other: "RationalFunction | int") -> "RationalFunction":
        return self * _converted(other) ** -1

    def __pow__(self, power: int) -> "RationalFunction":
        top, bottom = (self.above, self.below) if power >= 0 else (self.below, self.above)
        return RationalFunction(top ** abs(power), bottom ** abs(power))

    def __bool__(self) -> bool:
        return not self.above.is_zero()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RationalFunction):
            return NotImplemented
        return self.above == other.above and self.below == other.below

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"({self.above})/({self.below})"


def _converted(value: RationalFunction | int) -> RationalFunction:
    return value if isinstance(value, RationalFunction) else RationalFunction(value)


def add(terms: Iterable[RationalFunction]) -> RationalFunction:
    return sum(terms, RationalFunction(0))


def unknowns_in(polynomial: Polynomial) -> set[int]:
    return {index for index, degree in enumerate(polynomial.degrees()) if degree > 0}


def by_power(polynomial: Polynomial, index: int) -> dict[int, Polynomial]:
    """The coefficient of each power of one unknown that occurs."""
    groups: dict[int, dict[tuple[int, ...], int]] = defaultdict(dict)
    for powers, coefficient in polynomial.terms():
        groups[int(powers[index])][(*powers[:index], 0, *powers[index + 1 :])] = coefficient
    return {power: _RING.from_dict(terms) for power, terms in groups.items()}

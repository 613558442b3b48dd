"""Quotients of polynomials in x and E, in lowest terms and within the stated limits."""

from dataclasses import dataclass, field

from flint import fmpq, fmpq_mpoly, fmpz

from taylorcert.parsing.expansion import TooLarge, check_size
from taylorcert.signs.exp_polynomials import RING, E, differentiate

MAX_POWER_OF_E = 20_000
MAX_TERMS = 20_000

_ONE = RING.constant(1)


@dataclass(frozen=True)
class Quotient:
    top: fmpq_mpoly
    bottom: fmpq_mpoly = field(default_factory=lambda: _ONE)  # Monic: equal values, equal fields.

    @staticmethod
    def of(top: fmpq_mpoly, bottom: fmpq_mpoly) -> "Quotient":
        if not bottom.is_one():
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        return Quotient(top, bottom)

    @staticmethod
    def number(value: fmpq | int) -> "Quotient":
        return Quotient(RING.constant(value))

    @staticmethod
    def power_of_e(k: int) -> "Quotient":
        _check(abs(k), 0, 1)
        return Quotient(E**k) if k >= 0 else Quotient(_ONE, E**-k)

    @property
    def constant(self) -> fmpq:
        """The value of a quotient that has no x in it."""
        assert self.top.is_constant() and self.bottom.is_one()
        return self.top.leading_coefficient()

    def __neg__(self) -> "Quotient":
        return Quotient(-self.top, self.bottom)

    def __add__(self, other: "Quotient") -> "Quotient":
        if self.bottom == other.bottom:
            return Quotient.of(self.top + other.top, self.bottom)
        common = self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / common, other.bottom / common
        top = _product(self.top, theirs) + _product(other.top, mine)
        return Quotient.of(top, _product(self.bottom, theirs))

    def __sub__(self, other: "Quotient") -> "Quotient":
        return self + -other

    def __mul__(self, other: "Quotient") -> "Quotient":
        return Quotient.of(_product(self.top, other.top), _product(self.bottom, other.bottom))

    def __truediv__(self, other: "Quotient") -> "Quotient":
        return self * other.inverse()

    def inverse(self) -> "Quotient":
        leading = self.top.leading_coefficient()
        return Quotient(self.bottom / leading, self.top / leading)

    def __pow__(self, k: int) -> "Quotient":
        """For k ≥ 0. As in a power series, 0^0 is 1."""
        return Quotient(_power(self.top, k), _power(self.bottom, k))

    def derivative(self, rate: fmpq) -> "Quotient":
        top, bottom = (differentiate(each, rate) for each in (self.top, self.bottom))
        common = self.bottom.gcd(bottom)
        reduced = self.bottom / common
        return Quotient.of(
            _product(top, reduced) - _product(self.top, bottom / common),
            _product(self.bottom, reduced),
        )

    def check_size(self) -> None:
        for each in (self.top, self.bottom):
            check_size(0, height(each))


def height(p: fmpq_mpoly) -> int:
    """The bits of the largest numerator or denominator."""
    return max((c.height_bits() for c in p.coeffs()), default=0)


def _product(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    (a, b), (c, d) = left.degrees(), right.degrees()
    _check(a + c, b + d, len(left) * len(right))
    return left * right


def _power(base: fmpq_mpoly, k: int) -> fmpq_mpoly:
    if k == 0 or base.is_zero():
        return base if k else _ONE
    in_e, in_x = base.degrees()
    check_size(in_x * k, (height(base) - 1) * k)
    _check(in_e * k, in_x * k, fmpz.bin_uiui(len(base) + k - 1, k))
    return base**k


def _check(in_e: int, in_x: int, terms: int) -> None:
    """Refuse a result of these degrees, and of at most so many terms, before it is computed."""
    check_size(in_x, 0)
    if in_e > MAX_POWER_OF_E:
        raise TooLarge(
            "the exponentials are too unlike: as powers of one of them, "
            f"they pass the limit of {MAX_POWER_OF_E:,}"
        )
    if min(terms, (in_e + 1) * (in_x + 1)) > MAX_TERMS:
        raise TooLarge(f"multiplied out, the claim may pass the limit of {MAX_TERMS:,} terms")

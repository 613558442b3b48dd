"""Polynomials and exponentials, evaluated in balls and, where the value is rational, exactly."""

from dataclasses import dataclass
from functools import cached_property

from flint import arb, arb_poly, ctx, fmpq, fmpq_poly

from taylorcert.balls.effort import spend
from taylorcert.balls.intervals import End
from taylorcert.balls.reals import Computed, Rational, Real, sign
from taylorcert.errors import InputError, quoted

_MAX_EXACT_BITS = 2**21  # A longer power cannot equal anything that the input limits allow.


class Polynomial:
    """rational(x) + log(2)·logs(x). The second part comes from differentiating 2^x."""

    def __init__(self, rational: fmpq_poly, logs: fmpq_poly | None = None) -> None:
        self.rational = rational
        self.logs = fmpq_poly() if logs is None else logs
        self._bits = 0

    @property
    def is_rational(self) -> bool:
        return bool(self.logs.is_zero())

    @cached_property
    def degree(self) -> int:
        return int(max(self.rational.degree(), self.logs.degree()))

    @cached_property
    def derivative(self) -> "Polynomial":
        return Polynomial(self.rational.derivative(), self.logs.derivative())

    def balls(self) -> arb_poly:
        """The coefficients at the working precision."""
        if self._bits != ctx.prec:
            self._balls, self._bits = arb_poly(self.rational), ctx.prec
            if not self.is_rational:
                self._balls += arb_poly(self.logs) * arb.const_log2()
        return self._balls

    def __call__(self, x: arb) -> arb:
        spend((self.degree + 32) * ctx.prec**2 // 64)
        return self.balls()(x)

    def slope(self, x: arb) -> arb:
        return self.derivative(x)

    def sign_towards(self, direction: int) -> int:
        """For a rational polynomial."""
        return sign(Rational(self.rational.leading_coefficient())) * direction ** (self.degree % 2)

    def at(self, x: Real) -> Real:
        exact = None
        if self.is_rational and (x.exact is not None or self.degree <= 0):
            exact = self.rational(x.exact or 0)
        return Computed(lambda: self(x.ball()), exact)


@dataclass(frozen=True)
class Exponential:
    """e^x or 2^x."""

    name: str
    formula: str

    @property
    def is_natural(self) -> bool:
        return self.name == "exp"

    def rate(self) -> arb:
        return arb(1) if self.is_natural else arb.const_log2()

    def __call__(self, x: arb) -> arb:
        return (x if self.is_natural else x * arb.const_log2()).exp()

    def at(self, x: Real) -> Real:
        # By Lindemann and Gelfond-Schneider, it is irrational at every other algebraic x.
        if self.is_natural and isinstance(x, End) and x.logs and not x.offset:
            exact = _whole_power(x.base, x.logs)
        elif self.is_natural:
            exact = fmpq(1) if x.exact == 0 else None
        else:
            exact = None if x.exact is None else _whole_power(fmpq(2), x.exact)
        return Computed(lambda: self(x.ball()), exact)


def _whole_power(base: fmpq, exponent: fmpq) -> fmpq | None:
    if exponent.q != 1 or abs(exponent) * base.height_bits() > _MAX_EXACT_BITS:
        return None
    return base ** int(exponent.p)


EXP, EXP2 = Exponential("exp", "e^x"), Exponential("exp2", "2^x")


def exponential(name: str) -> Exponential:
    for each in (EXP, EXP2):
        if name == each.name:
            return each
    raise InputError(f"cannot approximate {quoted(name)}: choose exp or exp2")

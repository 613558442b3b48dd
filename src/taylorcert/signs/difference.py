"""A polynomial less a multiple of e^x or 2^x, on intervals whose ends may be logarithms."""

from collections.abc import Sequence

from flint import arb, fmpq, fmpq_poly

from taylorcert.balls.intervals import Interval
from taylorcert.balls.reals import Computed, Real
from taylorcert.signs.functions import Exponential, Polynomial
from taylorcert.signs.tables import Signs, polynomial_signs, rolle_signs, with_zero


class Difference:
    """p - scale·target. The scale is a constant polynomial, so it may hold log 2."""

    def __init__(self, p: fmpq_poly, scale: Polynomial, target: Exponential) -> None:
        self._p, self._scale, self._target = Polynomial(p), scale, target

    @classmethod
    def of(cls, p: fmpq_poly, scale: fmpq, target: Exponential) -> "Difference":
        return cls(p, Polynomial(fmpq_poly([scale])), target)

    @classmethod
    def of_slopes(cls, p: fmpq_poly, target: Exponential) -> "Difference":
        """The derivative of p - target."""
        zero, one = fmpq_poly(), fmpq_poly([1])
        rate = Polynomial(one) if target.is_natural else Polynomial(zero, one)
        return cls(p.derivative(), rate, target)

    def signs(self, turns: Sequence[Real], interval: Interval) -> Signs:
        """Given the stationary points of p/target, between which self/target is monotone."""
        if self._scale.degree < 0:
            return polynomial_signs(self._p.rational, interval)
        return rolle_signs(self, with_zero(turns, interval), interval)

    def __call__(self, x: arb) -> arb:
        return self._p(x) - self._scale(x) * self._target(x)

    def slope(self, x: arb) -> arb:
        return self._p.slope(x) - self._scale(x) * self._target.rate() * self._target(x)

    def at(self, x: Real) -> Real:
        p, scale, target = self._p.at(x), self._scale.at(x), self._target.at(x)
        exact = None
        if p.exact is not None and scale.exact is not None and target.exact is not None:
            exact = p.exact - scale.exact * target.exact
        return Computed(lambda: p.ball() - scale.ball() * target.ball(), exact)

    def sign_towards(self, direction: int) -> int:
        if direction < 0 and self._p.degree >= 0:
            return self._p.sign_towards(direction)
        return 1 if self._scale.rational[0] < 0 else -1

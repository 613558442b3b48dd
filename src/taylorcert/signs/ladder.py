"""The sign of P(x, e^x), by Rolle's theorem (Achatz, McCallum and Weispfenning, ISSAC 2008).

Divide by a power of e^x and differentiate, again and again, until only a polynomial is left. Then
climb back: between two zeros of each function, the one above it has at most one.
"""

from dataclasses import dataclass
from math import prod

from flint import fmpq_poly

from taylorcert.balls.intervals import Interval
from taylorcert.balls.reals import Real
from taylorcert.signs.exp_polynomials import RING, ExpPolynomial, lift
from taylorcert.signs.roots import distinct_roots
from taylorcert.signs.tables import Signs, rolle_signs, with_zero, zeros

_SHORT_WAY = 2  # Up to this degree, plain derivatives make a proof that is easier to read.


@dataclass
class Rung:
    """A function with no multiple zero but 0, and how its signs were found.

    With w = divisor·E^power, the derivative of function/w is `slope` over a positive function.
    The `turns` are the zeros of the slope and of the divisor, and 0.
    """

    function: ExpPolynomial
    power: int
    divisor: fmpq_poly
    slope: ExpPolynomial
    algebraic: fmpq_poly  # Its roots are the turns that are not zeros of the rung below.
    turns: list[Real]
    signs: Signs


def climb(function: ExpPolynomial, interval: Interval) -> list[Rung]:
    """The ladder under one of `ExpPolynomial.factors`, from the bottom up to that function.

    Going down ends: each step narrows the range of the powers of E, or else lowers the lesser
    degree of the polynomials at the two ends of that range.
    """
    steps = []
    below: ExpPolynomial | None = function
    while below is not None:
        power, divisor, slope = _step(below)
        content, factors = slope.factors()
        steps.append((below, power, divisor, slope, content * divisor))
        radical = prod((factor.poly for factor, _ in factors), start=RING.constant(1))
        below = ExpPolynomial(radical, function.rate) if factors else None

    rungs: list[Rung] = []
    for above, power, divisor, slope, algebraic in reversed(steps):
        # One list is algebraic and the other transcendental, so 0 is all that they can share.
        found = distinct_roots(algebraic, interval) + (zeros(rungs[-1].signs) if rungs else [])
        turns = with_zero(found, interval)
        rungs.append(
            Rung(
                above, power, divisor, slope, algebraic, turns, rolle_signs(above, turns, interval)
            )
        )
    return rungs


def _step(function: ExpPolynomial) -> tuple[int, fmpq_poly, ExpPolynomial]:
    terms = function.terms
    power = min(min(terms), max(terms), key=lambda k: terms[k].degree())
    slope = function.derivative.poly - power * function.rate * function.poly
    divisor = fmpq_poly([1])
    if len(terms) == 2 and terms[power].degree() > _SHORT_WAY:
        # Dividing by a whole term removes it at once. With more terms the degrees would explode.
        divisor = terms[power]
        slope = slope * lift(divisor) - function.poly * lift(divisor.derivative())
    return power, divisor, ExpPolynomial(slope, function.rate)

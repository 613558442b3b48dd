"""P(x, e^(rate·x)) for a rational polynomial P.

By Lindemann's theorem, e^x is transcendental at every algebraic x but 0. So if P has no factor in x
alone, its zeros other than 0 are transcendental, and coprime P and Q share no zero but 0.
"""

from functools import cached_property, reduce

from flint import arb, arb_poly, ctx, fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from taylorcert.balls.reals import Computed, Real
from taylorcert.signs.functions import Polynomial

RING = fmpq_mpoly_ctx.get(("E", "x"), "lex")
E, X = RING.gens()


def lift(p: fmpq_poly) -> fmpq_mpoly:
    """A polynomial in x as an element of the ring."""
    return RING.from_dict({(0, j): c for j, c in enumerate(p.coeffs()) if c})


def differentiate(p: fmpq_mpoly, rate: fmpq) -> fmpq_mpoly:
    return p.derivative("x") + rate * E * p.derivative("E")


class ExpPolynomial:
    """The function that `poly` is when E stands for e^(rate·x), with a positive rate."""

    def __init__(self, poly: fmpq_mpoly, rate: fmpq) -> None:
        self.poly, self.rate = poly, rate
        self._bits = 0

    @cached_property
    def terms(self) -> dict[int, fmpq_poly]:
        """The nonzero polynomial that multiplies each power of E, the highest first."""
        lists: dict[int, list[fmpq]] = {}
        for (k, j), c in zip(self.poly.monoms(), self.poly.coeffs(), strict=True):
            if k not in lists:
                lists[int(k)] = [0] * (j + 1)
            lists[k][j] = c
        return {k: fmpq_poly(coefficients) for k, coefficients in lists.items()}

    @cached_property
    def derivative(self) -> "ExpPolynomial":
        return ExpPolynomial(differentiate(self.poly, self.rate), self.rate)

    def __call__(self, x: arb) -> arb:
        if self._bits != ctx.prec:
            self._balls = [(arb(k * self.rate), arb_poly(p)) for k, p in self.terms.items()]
            self._bits = ctx.prec
        total = arb(0)
        for rate, p in self._balls:
            total += p(x) * (rate * x).exp()
        return total

    def slope(self, x: arb) -> arb:
        return self.derivative(x)

    def at(self, x: Real) -> Real:
        if x.exact is None:
            return Computed(lambda: self(x.ball()))
        # Exact factors, so that one which vanishes cannot drown the rest in its rounding error.
        values = {k * self.rate * x.exact: fmpq(0) for k in self.terms}
        for k, p in self.terms.items():
            values[k * self.rate * x.exact] += p(x.exact)
        is_rational = not any(value for power, value in values.items() if power)
        return Computed(
            lambda: sum((arb(value) * arb(power).exp() for power, value in values.items()), arb(0)),
            values.get(fmpq(0), fmpq(0)) if is_rational else None,
        )

    def sign_towards(self, direction: int) -> int:
        dominant = (max if direction > 0 else min)(self.terms)
        return Polynomial(self.terms[dominant]).sign_towards(direction)

    def factors(self) -> tuple[fmpq_poly, list[tuple["ExpPolynomial", int]]]:
        """A polynomial in x, and coprime factors with their multiplicities. The function isn't 0.

        Their product is the function, but for a power of E. Each factor has two terms or more,
        coprime whole coefficients, and zeros that other than 0 are simple and transcendental.
        """
        terms = self.terms
        if len(terms) == 1:
            return terms[min(terms)], []
        content = fmpq_poly()
        for p in terms.values():
            content = content.gcd(p)
        rest = self.poly / (lift(content) * E ** min(terms))
        if len(terms) == 2:  # A·E^k + B with coprime A and B has no repeated factor.
            constant = reduce(fmpq.gcd, rest.coeffs()) * (
                1 if rest.leading_coefficient() > 0 else -1
            )
            parts = [(rest / constant, 1)]
        else:
            constant, parts = rest.factor_squarefree()
        return content * constant, [(ExpPolynomial(part, self.rate), int(k)) for part, k in parts]

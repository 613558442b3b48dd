"""The leading term of a function as x falls to 0 or grows without bound, with n as a symbol.

The function is a polynomial in x, T = xⁿ/n!, exponentials, f_n(±x) and n-th powers. Those last
two are first written with a power series each, in x near 0 and in 1/x near ∞:

    near 0:  f_m(z) = e^z − z^m/m!·(z/(m + 1) + z²/((m + 1)(m + 2)) + …)
    near ∞:  f_m(z) = z^m/m!·(1 + m/z + m(m − 1)/z² + …)
    both:    (b·(1 + u))ⁿ = bⁿ·(1 + nu + n(n − 1)u²/2 + …)
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from operator import truediv
from typing import NamedTuple

from sympy import Dummy, Expr, S, exp, factorial

from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.meaning import without_derivatives
from taylorcert.theorems.core.rational_functions import (
    Polynomial,
    RationalFunction,
    by_power,
    unknowns_in,
)
from taylorcert.theorems.core.solver import check_time
from taylorcert.theorems.core.statements import ProofError, gt, need
from taylorcert.theorems.core.steps import need_value
from taylorcert.theorems.core.terms import OrderSymbol, f, x

_TERMS_TRIED = (2, 5, 10, 20)


# 1 + r(1) + r(1)·r(2) + …, given by r. Each r(k) vanishes at the end as fast as x does, or 1/x.
_Series = Callable[[int], Expr]


class _Term(NamedTuple):
    """coefficient·e^(rate·x)·T^degree·x^power."""

    coefficient: RationalFunction
    rate: Expr
    degree: int
    power: int


def leading_term_at(function: Expr, end: Expr) -> tuple[Expr, Expr]:
    """c and g such that function = c·g + o(g) as x → end. g is positive, and c has no x."""
    return _Expansion(function, end).leading_term()


class _Expansion:
    def __init__(self, function: Expr, end: Expr) -> None:
        self._at_zero = end == 0
        self._n = next(iter(function.atoms(OrderSymbol)), None)
        self._series: dict[Expr, _Series] = {}
        self._names: dict[Expr, Expr] = {}
        self._unknowns = Facts([gt(x, 0)]).unknowns
        (self._x,) = self._unknowns.value(x).unknowns
        self._value = self._unknowns.value(self._with_series(without_derivatives(function)))

    def leading_term(self) -> tuple[Expr, Expr]:
        above, below = self._leading(self._value.above), self._leading(self._value.below)
        need_value(1 / self._unknowns.term(below.coefficient))
        degree, n = above.degree - below.degree, self._n or 0
        power = x ** (degree * n + above.power - below.power)
        scale = exp((above.rate - below.rate) * x) * power / factorial(n) ** degree
        return self._unknowns.term(above.coefficient / below.coefficient), scale

    def _with_series(self, term: Expr) -> Expr:
        """A series gets a name that hides its x, so it may stand in arithmetic and nowhere else."""
        if not term.has(x):
            return term
        if isinstance(term, f):
            return self._taylor(*term.args)
        if term.is_Pow and not term.exp.is_Integer:
            return self._power(*term.args)
        if term.is_Add or term.is_Mul or term.is_Pow:
            return term.func(*map(self._with_series, term.args))
        return term

    def _named(self, key: Expr, ratio: _Series) -> Expr:
        if key not in self._names:
            self._names[key] = Dummy(real=True)
            self._series[self._names[key]] = ratio
        return self._names[key]

    def _taylor(self, m: Expr, z: Expr) -> Expr:
        need(z in (x, -x), "the series of f_n is known at x and at −x")
        if self._at_zero:
            tail = self._named(f(m, z), lambda k: z / (m + 1 + k))
            return exp(z) - z ** (m + 1) / factorial(m + 1) * tail
        return z**m / factorial(m) * self._named(f(m, z), lambda k: (m + 1 - k) / z)

    def _power(self, base: Expr, exponent: Expr) -> Expr:
        need(base.is_polynomial(x), f"{base} is not a polynomial")
        b, multiple = exponent.as_coeff_Add()
        a, n = multiple.as_coeff_Mul()
        need(a.is_Integer and b.is_Integer and n == self._n, "the power is not a multiple of n")
        (degree,), factor = base.as_poly(x).terms()[-1 if self._at_zero else 0]
        need_value(1 / factor)
        u = (base / (factor * x**degree)).expand() - 1
        series = S.One if u == 0 else self._named(base**n, lambda k: u * (n + 1 - k) / k)
        return factor**multiple * x ** (degree * multiple) * series**a * base**b

    def _leading(self, polynomial: Polynomial) -> _Term:
        groups = self._groups(polynomial)
        need(groups, "the function is 0")
        # Near ∞ a faster exponential outgrows every power. Then the power of T decides, if n is
        # large enough that no power of x can make up for it.
        rate = max(rate for rate, _ in groups)
        degrees = sorted((d for r, d in groups if r == rate), reverse=not self._at_zero)
        for count in _TERMS_TRIED:
            (coefficient, order), *rest = (self._first(groups[rate, d], count) for d in degrees)
            if not coefficient:
                continue
            least_n = self._n.first if self._n else 0
            others = zip(degrees[1:], rest, strict=True)
            if all(abs(d - degrees[0]) * least_n + later > order for d, (_, later) in others):
                return _Term(coefficient, rate, degrees[0], order if self._at_zero else -order)
            break
        raise ProofError("no one term is seen to lead for every n")

    def _groups(self, polynomial: Polynomial) -> dict[tuple[Expr, int], RationalFunction]:
        """The factor of each e^(rate·x)·T^degree. Near 0 an exponential is one more series."""
        groups = {(S.Zero, 0): RationalFunction(polynomial)}
        for index in unknowns_in(polynomial):
            meaning = self._unknowns.meanings[index]
            if meaning == x or not meaning.has(x):
                continue
            rate = meaning.args[0] / x if isinstance(meaning, exp) else S.Zero
            is_t = self._n is not None and meaning == x**self._n / factorial(self._n)
            need(is_t or (rate and rate.is_Rational), f"no series is known for {meaning}")
            if rate and self._at_zero:
                self._series[meaning] = partial(truediv, rate * x)
                continue
            split: dict[tuple[Expr, int], RationalFunction] = defaultdict(
                lambda: RationalFunction(0)
            )
            for (r, degree), part in groups.items():
                for power, factor in by_power(part.above, index).items():
                    split[r + rate * power, degree + is_t * power] += RationalFunction(factor)
            groups = split
        return {key: part for key, part in groups.items() if part}

    def _first(self, part: RationalFunction, count: int) -> tuple[RationalFunction, int]:
        """c and k with part = c·y^k + O(y^(k+1)), where y is x or 1/x. c is 0 if none is found."""
        part = self._in_y(part)
        exact_below = self._lowest(part)[1] + count + 1
        for index in part.unknowns:
            if series := self._series.get(self._unknowns.meanings[index]):
                check_time()
                total = RationalFunction(1)
                for k in range(count, 0, -1):
                    total = 1 + self._in_y(self._unknowns.value(series(k))) * total
                part = part.at(index, total)
        if part and (lowest := self._lowest(part))[1] < exact_below:
            return lowest
        return RationalFunction(0), exact_below

    def _in_y(self, value: RationalFunction) -> RationalFunction:
        return value if self._at_zero else value.at(self._x, self._unknowns.value(1 / x))

    def _lowest(self, value: RationalFunction) -> tuple[RationalFunction, int]:
        above, below = by_power(value.above, self._x), by_power(value.below, self._x)
        return RationalFunction(above[min(above)], below[min(below)]), min(above) - min(below)

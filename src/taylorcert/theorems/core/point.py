"""The value of a term at particular numbers, in exact or ball arithmetic.

This shares nothing with the proofs: f_n is the explicit polynomial, and a sum has its K terms.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from flint import arb, arb_series, fmpq
from sympy import Abs, Basic, Derivative, E, Symbol, exp, factorial, log

from taylorcert.exact.polynomials import horner
from taylorcert.theorems.core import terms
from taylorcert.theorems.core.terms import f, k, logit, total
from taylorcert.theorems.polynomial import taylor_poly
from taylorcert.theorems.roots import bracket_root, count_real_roots


class _NoValue(ArithmeticError):
    """The expression has no value here, or none that we can compute."""


@dataclass
class Point:
    """Values for the variables, and the logits. A value is exact if it can be, or a ball."""

    values: Mapping[Symbol, Any] = field(default_factory=dict)
    logits: Sequence[Any] = ()
    sums: dict[tuple[object, ...], Any] = field(default_factory=dict)
    """Sums already taken. Exact points with the same logits may share them."""
    _known: dict[Basic, Any] = field(default_factory=dict)

    def __getitem__(self, term: Basic) -> Any:
        if term not in self._known:
            self._known[term] = self._compute(term)
        return self._known[term]

    def _compute(self, term: Basic) -> Any:
        if term.is_Rational:
            return fmpq(term.p, term.q)
        if term in self.values:
            return self.values[term]
        match term:
            case Derivative():
                return self[_differentiated(term)]
            case total() if self.logits:
                return self._total(term)
            case terms.partial():
                return self._partial(term.args[0], int(self[term.args[1]]) - 1)
            case (
                terms.clamped()
                | terms.p()
                | terms.p_clamped()
                | terms.p_exact()
                | terms.p_anchored()
            ):
                return self[_written_out(term)]
            case terms.peak():
                return self._peak(term.args[0])
        return self._apply(term, *(self[part] for part in term.args))

    def _apply(self, term: Basic, *parts: Any) -> Any:
        if term.is_Add or term.is_Mul:
            return sum(parts) if term.is_Add else math.prod(parts)
        if term.is_Pow:
            return parts[0] ** _whole(parts[1])
        if term == E:
            return arb(1).exp()
        if self.logits and term in (terms.K, terms.top):
            largest = max(range(len(self.logits)), key=self.logits.__getitem__)
            return fmpq(len(self.logits) if term == terms.K else largest + 1)
        match term:
            case exp() if isinstance(parts[0], fmpq) and parts[0] == 0:
                return fmpq(1)
            case exp() | log():
                ball = arb(parts[0]) if isinstance(parts[0], fmpq) else parts[0]
                return ball.exp() if isinstance(term, exp) else ball.log()
            case Abs():
                return abs(parts[0])
            case factorial() if parts[0] >= 0:
                return fmpq(math.factorial(_whole(parts[0])))
            case f() | terms.df() | terms.dkf():
                times = _whole(parts[2]) if len(parts) == 3 else int(isinstance(term, terms.df))
                return horner(_coefficients(_whole(parts[0]), times), parts[1])
            case terms.root() | terms.x_star():
                return _root(_whole(parts[0]) - isinstance(term, terms.x_star))
            case terms.larger() if not any(isinstance(each, arb_series) for each in parts):
                a, b = parts
                return a if a >= b else b if b >= a else arb(a).max(arb(b))
            case logit() if 1 <= parts[0] <= len(self.logits):
                return self.logits[_whole(parts[0]) - 1]
            case terms.shifted_max() if self.logits:
                return max(self.logits) + parts[0]
            case terms.same():
                return fmpq(parts[0] == parts[1])
            case terms.vector():
                return parts
            case terms.softmax_of():
                n, row, shift = parts
                weights = [horner(_coefficients(_whole(n), 0), each - shift) for each in row]
                return tuple(weight / sum(weights) for weight in weights)
        raise _NoValue

    def _total(self, term: total) -> Any:
        key = term, *(str(self[each]) for each in _variables(term))
        if key not in self.sums:
            classes = ({**self.values, k: fmpq(at + 1)} for at in range(len(self.logits)))
            points = (Point(values, self.logits, self.sums) for values in classes)
            self.sums[key] = sum(point[term.args[0]] for point in points)
        return self.sums[key]

    def _peak(self, n: Basic) -> Any:
        size, others = -self[terms.x_star(n)], self[terms.K] - 1
        return size * (others if others <= 1 else arb(others).root(_whole(self[n])))

    def _partial(self, term: Basic, at: int) -> Any:
        """The slope of `term`, from its power series in one logit."""
        if term.has(terms.partial, terms.top, terms.p_anchored, terms.shifted_max, Abs):
            raise _NoValue
        logits = [
            *self.logits[:at],
            arb_series([self.logits[at], 1], prec=2),
            *self.logits[at + 1 :],
        ]
        series = Point(self.values, logits)[term]
        return series[1] if isinstance(series, arb_series) else fmpq(0)


@lru_cache(maxsize=256)
def _written_out(term: Basic) -> Basic:
    match term, term.args:
        case terms.clamped(), (n, point):
            return f(n, terms.larger(point, terms.x_star(n)))
        case terms.p_exact(), (at,):
            weights = [exp(logit(each)) for each in (at, k)]
        case terms.p_anchored(), (n, height, at):
            # The height may hold an outer sum's k, which the sum of the weights must not capture.
            if k in height.free_symbols:
                raise _NoValue
            weights = [
                terms.clamped(n, logit(each) - logit(terms.top) + height) for each in (at, k)
            ]
        case _, (n, at):
            weight = f if isinstance(term, terms.p) else terms.clamped
            weights = [weight(n, logit(each)) for each in (at, k)]
    return weights[0] / total(weights[1])


@lru_cache(maxsize=256)
def _variables(term: Basic) -> tuple[Symbol, ...]:
    return tuple(term.free_symbols)


@lru_cache(maxsize=256)
def _differentiated(term: Derivative) -> Basic:
    slope = term.doit()
    if slope.has(Derivative):
        raise _NoValue
    return slope


def _whole(value: Any) -> int:
    if not (isinstance(value, fmpq) and value.q == 1):
        raise _NoValue
    return int(value)


@lru_cache(maxsize=256)
def _coefficients(n: int, times: int) -> list[fmpq]:
    """Those of f_n, differentiated so many times."""
    if n < 0:
        raise _NoValue
    powers = range(times, n + 1)
    return [fmpq(math.perm(each, times), math.factorial(each)) for each in powers] or [fmpq(0)]


@cache
def _root(n: int) -> Any:
    if n == 1:
        return fmpq(-1)  # Exactly, so that equations about it can be confirmed.
    if not (n > 0 and n % 2 and count_real_roots(taylor_poly(n)) == 1):
        raise _NoValue
    low, high = (arb(fmpq(end.p, end.q)) for end in bracket_root(taylor_poly(n), 10**12))
    return low.union(high)

"""A statement at particular numbers, in exact or ball arithmetic. Counterexamples come from here.

This shares nothing with the proofs: f_n is the explicit polynomial, and a sum has its K terms.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from typing import Any

from flint import arb, arb_series, fmpq
from sympy import Abs, Basic, Derivative, E, Symbol, exp, factorial, log

from taylorcert.balls.precision import FIRST_BITS, working_precision
from taylorcert.exact.polynomials import horner
from taylorcert.theorems.core import terms
from taylorcert.theorems.core.statements import SIGNS, Statement
from taylorcert.theorems.core.terms import CLASSES, OrderSymbol, f, k, logit, total
from taylorcert.theorems.polynomial import taylor_poly
from taylorcert.theorems.roots import bracket_root, count_real_roots

_REALS = [fmpq(value) for value in (0, 1, -1, -2, 3, -4)] + [fmpq(2, 7)]
_LOGITS = [[fmpq(value) for value in row] for row in ([1], [0, -4, 3], [-3, -1])]
_ORDERS_TRIED = 3


class _NoValue(ArithmeticError):
    """The expression has no value here, or none that we can compute."""


@dataclass
class Point:
    """Values for the variables, and the logits. A value is exact if it can be, or a ball."""

    values: Mapping[Symbol, Any] = field(default_factory=dict)
    logits: Sequence[Any] = ()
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
                classes = range(1, len(self.logits) + 1)
                points = (Point({**self.values, k: fmpq(at)}, self.logits) for at in classes)
                return sum(point[term.args[0]] for point in points)
            case terms.partial():
                return self._partial(term.args[0], int(self[term.args[1]]) - 1)
            case terms.clamped():
                n, point = term.args
                return self[f(n, terms.larger(point, terms.x_star(n)))]
            case terms.p() | terms.p_clamped():
                weight, (n, at) = f if isinstance(term, terms.p) else terms.clamped, term.args
                return self[weight(n, logit(at)) / total(weight(n, logit(k)))]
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
            case terms.same():
                return fmpq(parts[0] == parts[1])
            case terms.vector():
                return parts
            case terms.softmax_of():
                n, row, shift = parts
                weights = [horner(_coefficients(_whole(n), 0), each - shift) for each in row]
                return tuple(weight / sum(weights) for weight in weights)
        raise _NoValue

    def _partial(self, term: Basic, at: int) -> Any:
        """The slope of `term`, from its power series in one logit."""
        if term.has(terms.partial, terms.top, Abs):
            raise _NoValue
        logits = [
            *self.logits[:at],
            arb_series([self.logits[at], 1], prec=2),
            *self.logits[at + 1 :],
        ]
        series = Point(self.values, logits)[term]
        return series[1] if isinstance(series, arb_series) else fmpq(0)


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


def truth(statement: Statement, point: Point | None = None) -> bool | None:
    """Whether the conclusion holds at a point. None if that is unsure, or a condition fails."""
    point = point or Point()
    if statement.relation not in SIGNS or not _meets(statement, point):
        return None
    try:
        with working_precision(FIRST_BITS):
            left, right = point[statement.left], point[statement.right]
            if isinstance(left, tuple) and isinstance(right, tuple):
                exact = all(isinstance(each, fmpq) for each in (*left, *right))
                answers = {"=": left == right, "≠": left != right}
                return answers.get(statement.relation) if exact else None
            gap = left - right
    except (ArithmeticError, ValueError):
        return None
    # A ball that holds 0 is neither above it, nor below it, nor equal to it.
    sign = 1 if gap > 0 else -1 if gap < 0 else 0 if gap == 0 else None
    return None if sign is None else sign in SIGNS[statement.relation]


def _meets(statement: Statement, point: Point) -> bool:
    return all(truth(condition, point) is True for condition in statement.given)


@lru_cache(maxsize=1024)
def counterexample(statement: Statement) -> dict[str, object] | None:
    """A point, from a small grid, at which the conditions surely hold and the conclusion fails."""
    for point in grid(statement):
        if truth(statement, point) is False:
            values = point.values.items()
            found: dict[str, object] = {
                "n" if isinstance(name, OrderSymbol) else str(name): str(value)
                for name, value in values
            }
            if point.logits:
                found["logits"] = f"[{', '.join(map(str, point.logits))}]"
            return found or {"left side": str(point[statement.left])}
    return None


def written(point: Mapping[str, object]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def can_be_met(statement: Statement) -> bool:
    """Whether some point of the grid surely meets the conditions."""
    return any(_meets(statement, point) for point in grid(statement))


def grid(statement: Statement) -> Iterator[Point]:
    variables = sorted(statement.variables, key=str)
    marks = (logit, total, terms.p, terms.p_clamped, terms.K, terms.top)
    has_classes = any(side.has(*marks, *CLASSES) for side in statement.sides)
    for logits in _LOGITS if has_classes else [[]]:
        for values in product(*(_values(variable, len(logits)) for variable in variables)):
            yield Point(dict(zip(variables, values, strict=True)), logits)


def _values(variable: Symbol, classes: int) -> list[fmpq]:
    if isinstance(variable, OrderSymbol):
        return [fmpq(variable.first + variable.stride * count) for count in range(_ORDERS_TRIED)]
    return [fmpq(each + 1) for each in range(classes)] if variable in CLASSES else _REALS

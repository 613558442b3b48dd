"""A statement at particular numbers, in exact or ball arithmetic. Counterexamples come from here.

This shares nothing with the proofs: f_n is the explicit polynomial, and a sum has its K terms.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product

from flint import arb
from sympy import Add, Basic, Derivative, E, Expr, Integer, Rational, S, Symbol, exp, log

from taylorcert.theorems.core import terms
from taylorcert.theorems.core.statements import SIGNS, Statement
from taylorcert.theorems.core.terms import (
    CLASSES,
    OrderSymbol,
    f,
    k,
    larger,
    logit,
    root,
    total,
    vector,
)
from taylorcert.theorems.polynomial import taylor_poly
from taylorcert.theorems.roots import bracket_root, count_real_roots

Point = Mapping[Symbol, Rational]
Logits = Sequence[Rational]

_REALS = [Integer(value) for value in (0, 1, -1, -2, 3, -4)]
_LOGITS = [[Integer(value) for value in row] for row in ([1], [0, -4, 3], [-3, -1])]
_ORDERS_TRIED = 3


class _NoValue(Exception):
    """The expression has no value here, or none that we can compute."""


def counterexample(statement: Statement) -> dict[str, object] | None:
    """A point, from a small grid, at which the conditions surely hold and the conclusion fails."""
    for point, logits in _grid(statement):
        if truth(statement, point, logits) is False:
            found: dict[str, object] = {str(name): str(value) for name, value in point.items()}
            if logits:
                found["logits"] = f"[{', '.join(map(str, logits))}]"
            return found or {"left side": str(_exact(statement.left, point, logits))}
    return None


def _grid(statement: Statement) -> Iterator[tuple[Point, Logits]]:
    variables = sorted(statement.variables, key=str)
    marks = (logit, total, terms.p, terms.p_clamped, terms.K)
    has_classes = any(side.has(*marks, *CLASSES) for side in statement.sides)
    for logits in _LOGITS if has_classes else [[]]:
        for values in product(*(_values(variable, len(logits)) for variable in variables)):
            yield dict(zip(variables, values, strict=True)), logits


def _values(variable: Symbol, classes: int) -> list[Integer]:
    if isinstance(variable, OrderSymbol):
        return [Integer(variable.first + variable.stride * count) for count in range(_ORDERS_TRIED)]
    return [Integer(each + 1) for each in range(classes)] if variable in CLASSES else _REALS


def truth(statement: Statement, point: Point | None = None, logits: Logits = ()) -> bool | None:
    """Whether the conclusion holds at a point. None if that is unsure, or a condition fails."""
    point = point or {}
    if statement.relation not in SIGNS:
        return None
    if not all(truth(condition, point, logits) is True for condition in statement.given):
        return None
    try:
        left, right = (_exact(side, point, logits) for side in (statement.left, statement.right))
        if isinstance(left, vector) or isinstance(right, vector):
            if not all(isinstance(s, vector) and _rational(s.args) for s in (left, right)):
                return None
            return {"=": left == right, "≠": left != right}.get(statement.relation)
        return _sign(left - right) in SIGNS[statement.relation]
    except _NoValue:
        return None


def _rational(values: Sequence[Basic]) -> bool:
    return all(value.is_Rational for value in values)


def _exact(expression: Expr, point: Point, logits: Logits) -> Expr:
    """The value at the point, in terms of rationals, exp, log and roots of f_n."""
    reals = {key: value for key, value in point.items() if key in terms.REALS}
    integers = {key: value for key, value in point.items() if key not in reals}
    if logits:
        integers[terms.K] = Integer(len(logits))
        integers[terms.top] = Integer(logits.index(max(logits)) + 1)
    # Reals go in last, after the derivatives have been taken.
    unfolded = _unfold(expression.xreplace(integers), len(logits))
    return unfolded.xreplace(reals | {logit(at + 1): value for at, value in enumerate(logits)})


def _unfold(term: Basic, classes: int) -> Expr:
    if isinstance(term, total):
        if not classes:
            raise _NoValue
        body = term.args[0]
        inner = {each: _unfold(each, classes) for each in body.atoms(total)}
        terms_of_sum = (body.xreplace(inner | {k: Integer(at + 1)}) for at in range(classes))
        return Add(*(_unfold(each, classes) for each in terms_of_sum))
    if isinstance(term, Derivative):
        return _unfold(term.expr, classes).diff(*term.variables)
    parts = [_unfold(part, classes) for part in term.args]
    match term:
        case f():
            return _polynomial(*parts)
        case terms.df():
            return _polynomial(parts[0], terms.x).diff(terms.x).xreplace({terms.x: parts[1]})
        case terms.x_star():
            return _unfold(root(parts[0] - 1), classes)
        case root() if parts == [1]:
            return S.NegativeOne  # Exactly, so that equations about it can be confirmed.
        case terms.clamped():
            return _unfold(f(parts[0], larger(parts[1], terms.x_star(parts[0]))), classes)
        case terms.p() | terms.p_clamped():
            weight, (n, at) = f if isinstance(term, terms.p) else terms.clamped, parts
            return _unfold(weight(n, logit(at)) / total(weight(n, logit(k))), classes)
        case terms.partial():
            return parts[0].diff(logit(parts[1]))
        case terms.same():
            return Integer(int(parts[0] == parts[1]))
        case terms.softmax_of():
            weights = [_polynomial(parts[0], each - parts[2]) for each in parts[1].args]
            return vector(*(weight / Add(*weights) for weight in weights))
    return term.func(*parts) if parts else term


def _polynomial(n: Expr, argument: Expr) -> Expr:
    if not (n.is_Integer and n >= 0):
        raise _NoValue
    return Add(*(argument**power / math.factorial(power) for power in range(n + 1)))


def _sign(value: Expr) -> int:
    if value.is_Rational:
        return (value.p > 0) - (value.p < 0)
    ball = _ball(value)
    # A ball that holds 0 is neither above it nor below it.
    if ball > 0:
        return 1
    if ball < 0:
        return -1
    raise _NoValue


def _ball(value: Basic) -> arb:
    """An enclosure. It is rigorous at whatever precision FLINT happens to be set to."""
    if value.is_Rational:
        return arb(value.p) / value.q
    if value == E:
        return arb(1).exp()
    if isinstance(value, root):
        low, high = _root_bracket(value.args[0])
        return _ball(low).union(_ball(high))
    balls = [_ball(part) for part in value.args]
    if value.is_Add:
        return sum(balls, arb(0))
    if value.is_Mul:
        return math.prod(balls, start=arb(1))
    if value.is_Pow and value.exp.is_Integer:
        return balls[0] ** int(value.exp)
    if isinstance(value, exp | log):
        return balls[0].exp() if isinstance(value, exp) else balls[0].log()
    if isinstance(value, larger):
        return balls[0].max(balls[1])
    raise _NoValue


@cache
def _root_bracket(n: Expr) -> tuple[Rational, Rational]:
    if not (n.is_Integer and n > 0 and n % 2 and count_real_roots(taylor_poly(n)) == 1):
        raise _NoValue
    return bracket_root(taylor_poly(n), 10**12)

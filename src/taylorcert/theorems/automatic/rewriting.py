"""Equations that write every order and derivative of f in terms of f_n alone."""

from collections.abc import Iterable
from functools import cache, lru_cache

from sympy import Add, Basic, Expr, factorial

from taylorcert.theorems import rules
from taylorcert.theorems.core.terms import OrderSymbol, df, dkf, f, n0, n1, x
from taylorcert.theorems.definitions import FIRST, RECURRENCE
from taylorcert.theorems.library.identities import critical_point, derivative
from taylorcert.theorems.statements import eq
from taylorcert.theorems.steps import Step, algebra


def term(order: Expr) -> Expr:
    """The last term of the polynomial of that order."""
    return x**order / factorial(order)


def equations(terms: Iterable[Basic]) -> list[Step]:
    """One for each f in the terms that needs it, each after those that its right side needs."""
    calls = sorted({call for each in terms for call in each.atoms(f, df, dkf)}, key=str)
    values, slopes = [], []
    for call in calls:
        order, point = call.args[:2]
        if isinstance(call, dkf):
            slopes.append(_higher_slope(order, int(call.args[2])).at({x: point}))
            order -= call.args[2]
        elif isinstance(call, df):
            slopes.append(_slope().at({n0: order, x: point}))
        if not isinstance(order, OrderSymbol):
            values.append(_value(order).at({x: point}))
    return list({each.statement: each for each in (*values, *slopes)}.values())


@lru_cache(maxsize=256)
def _value(order: Expr) -> Step:
    shift, n = order.as_coeff_Add()
    if order == 0:
        return FIRST
    if shift == 1 and n != 0:
        return RECURRENCE.at({n1: order})
    between = [n + each for each in range(min(shift, 0) + 1, max(shift, 0) + 1)]
    start, known = (1, [FIRST]) if n == 0 else (f(n, x), [])
    terms = Add(*map(term, between))
    goal = eq(f(order, x), start + (terms if shift > 0 else -terms))
    return algebra(goal, *known, *(RECURRENCE.at({n1: each}) for each in between))


@cache
def _slope() -> Step:
    return algebra(eq(df(n0, x), f(n0, x) - term(n0)), critical_point["difference"])


@lru_cache(maxsize=256)
def _higher_slope(order: Expr, times: int) -> Step:
    step = derivative.at({n1: order})
    for k in range(2, times + 1):
        known = rules.differentiation(step), derivative.at({n1: order - k + 1})
        step = algebra(eq(dkf(order, x, k), f(order - k, x)), *known)
    return step

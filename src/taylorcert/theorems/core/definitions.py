"""What the functions in terms.py mean. These are the only statements taken without a check."""

from sympy import factorial

from taylorcert.theorems.core.statements import Statement, eq, le, ne
from taylorcert.theorems.core.steps import Basis, Step
from taylorcert.theorems.core.terms import (
    clamped,
    even2,
    f,
    i,
    k,
    larger,
    logit,
    n0,
    n1,
    p,
    p_clamped,
    top,
    total,
    x,
    x_star,
)


def _define(statement: Statement) -> Step:
    return Step(statement, Basis.DEFINITION, "definition")


def _normalise(probability: type, weight: type, n: object) -> Step:
    weights = total(weight(n, logit(k)))
    return _define(eq(probability(n, i), weight(n, logit(i)) / weights).when(ne(weights, 0)))


FIRST = _define(eq(f(0, x), 1))
RECURRENCE = _define(eq(f(n1, x), f(n1 - 1, x) + x**n1 / factorial(n1)))
CLAMP = _define(eq(clamped(even2, x), f(even2, larger(x, x_star(even2)))))
SOFTMAX = _normalise(p, f, n0)
CLAMPED_SOFTMAX = _normalise(p_clamped, clamped, even2)
LARGEST = _define(le(logit(i), logit(top)))

DEFINITIONS = (FIRST, RECURRENCE, CLAMP, SOFTMAX, CLAMPED_SOFTMAX, LARGEST)

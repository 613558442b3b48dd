"""What the functions in terms.py mean. These statements are taken without a check."""

from sympy import factorial

from taylorcert.theorems.core.statements import Statement, eq, le, ne
from taylorcert.theorems.core.steps import Basis, Step, StepError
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

# What the rules and the checks take for granted about the symbols. The report lists these.
ASSUMED = (
    "The polynomial is smooth at every order: it has every derivative at every real point.",
    "The minimiser names some real number, and the root does too. That the polynomial is least at "
    "the one, or 0 at the other, is known only from the extreme and intermediate value theorems.",
    "There is at least one class, each has a real logit, and one of them has the largest.",
    "The exponential is positive, is 1 at 0, and turns sums into products. The logarithm has the "
    "sign of its argument less 1. Both are smooth, with the usual derivatives.",
    "Whole powers, factorials, absolute values and maxima obey their usual laws, and 0 to the "
    "power 0 is 1. A function has equal values at equal arguments.",
)


def by_definition(statement: Statement) -> Step:
    """The definition that reads just so. A proof can thus spell out what it starts from."""
    for definition in DEFINITIONS:
        if definition.statement == statement:
            return definition
    raise StepError("this is not a definition", statement)

"""What the functions in terms.py mean. These statements are taken without a check."""

from sympy import Expr, exp, factorial

from taylorcert.theorems.core.statements import Statement, eq, ge, le, ne
from taylorcert.theorems.core.steps import Basis, Step, StepError
from taylorcert.theorems.core.terms import (
    K,
    c,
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
    p_anchored,
    p_clamped,
    p_exact,
    peak,
    s,
    shifted_max,
    t,
    top,
    total,
    x,
    x_star,
)


def _define(statement: Statement) -> Step:
    return Step(statement, Basis.DEFINITION, "definition")


def _normalise(probability: Expr, weight: Expr) -> Step:
    """The probability of class i is its weight over the sum of the weights."""
    weights = total(weight.xreplace({i: k}))
    return _define(eq(probability, weight / weights).when(ne(weights, 0)))


FIRST = _define(eq(f(0, x), 1))
RECURRENCE = _define(eq(f(n1, x), f(n1 - 1, x) + x**n1 / factorial(n1)))
CLAMP = _define(eq(clamped(even2, x), f(even2, larger(x, x_star(even2)))))
SOFTMAX = _normalise(p(n0, i), f(n0, logit(i)))
CLAMPED_SOFTMAX = _normalise(p_clamped(even2, i), clamped(even2, logit(i)))
LARGEST = _define(le(logit(i), logit(top)))
EXACT_SOFTMAX = _normalise(p_exact(i), exp(logit(i)))
ANCHORED_SOFTMAX = _normalise(p_anchored(even2, c, i), clamped(even2, logit(i) - logit(top) + c))
# Together: the peak is |x_n*|·(K − 1)^(1/n).
PEAK = _define(eq(peak(even2) ** even2, (K - 1) * x_star(even2) ** even2))
PEAK_SIGN = _define(ge(peak(even2), 0))
# A maximum is the least upper bound.
SHIFTED_MAX_ABOVE = _define(le(logit(i) + t, shifted_max(t)))
SHIFTED_MAX_LEAST = _define(le(shifted_max(t), s).when(le(logit(top) + t, s)))

DEFINITIONS = (
    FIRST,
    RECURRENCE,
    CLAMP,
    SOFTMAX,
    CLAMPED_SOFTMAX,
    LARGEST,
    EXACT_SOFTMAX,
    ANCHORED_SOFTMAX,
    PEAK,
    PEAK_SIGN,
    SHIFTED_MAX_ABOVE,
    SHIFTED_MAX_LEAST,
)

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

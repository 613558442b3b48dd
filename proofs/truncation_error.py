"""Lagrange's bound on the error of f_n, at every order and for all real x."""

from sympy import Abs, Derivative, Expr, S, exp, factorial
from taylorcert.theorems.library.critical_point import critical_point, value_at_zero

from taylorcert.theorems import rules
from taylorcert.theorems.definitions import RECURRENCE
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import f, n0, n1, x
from taylorcert.theorems.theorem import theorem

n = n0  # Every order from 0.
error = exp(x) - f(n, x)
next_term = x ** (n + 1) / factorial(n + 1)


def stays_positive(g: Expr, rate: int, *known: Step) -> Step:
    """A lemma: g > 0 for x > 0, because it starts so and g′ ≥ rate·g."""
    start = rules.series(function=g, end=S.Zero)
    coefficient = algebra(gt(start.statement.right[0], 0))
    slope = algebra(ge(Derivative(g, x), rate * g).when(gt(x, 0)), *known)
    return rules.gronwall(start, coefficient, slope, rate=S(rate))


@theorem("truncation-error", le(Abs(error), exp(Abs(x)) * Abs(x) ** (n + 1) / factorial(n + 1)))
def truncation_error(goal: Statement) -> list[Step]:
    """The derivative of the error is the error plus the last term. So to the right of 0 the error
    is positive and below the bound. To the left it changes sign from each order to the next, and so
    is smaller than the next term."""
    slope = critical_point["difference"]
    above_one = stays_positive(exp(x) - 1, 1)
    positive = stays_positive(error, 1, slope)
    bounded = stays_positive(exp(x) * next_term - error, 1, slope, above_one)
    right = algebra(goal.when(gt(x, 0)), positive, bounded)

    mirror = {x: -x}
    alternates = stays_positive((-1) ** (n + 1) * error.subs(mirror), -1, slope.at(mirror))
    signs = alternates.at(mirror), alternates.at({n: n + 1, x: -x})
    left = algebra(goal.when(lt(x, 0)), RECURRENCE.at({n1: n + 1}), *signs, above_one.at(mirror))
    return [rules.cases(right, left, algebra(goal.when(eq(x, 0)), value_at_zero()))]


if __name__ == "__main__":
    run(truncation_error)

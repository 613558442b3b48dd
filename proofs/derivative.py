"""The derivative of f_n is f_{n−1}."""

from sympy import factorial

from taylorcert.theorems import rules
from taylorcert.theorems.definitions import by_definition
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import df, f, n1, x
from taylorcert.theorems.theorem import theorem

n = n1  # Every order from 1.


@theorem("derivative", eq(df(n, x), f(n - 1, x)))
def derivative(goal: Statement) -> list[Step]:
    """Differentiate the recurrence, and use induction."""
    constant = by_definition(eq(f(0, x), 1))
    recurrence = by_definition(eq(f(n, x), f(n - 1, x) + x**n / factorial(n)))
    slope = rules.differentiation(recurrence)

    base = algebra(
        eq(df(1, x), f(0, x)), constant, rules.differentiation(constant), slope.at({n: 1})
    )
    step = algebra(eq(df(n + 1, x), f(n, x)).when(goal), slope.at({n: n + 1}), recurrence)
    return [rules.induction(base, step, goal=goal)]


if __name__ == "__main__":
    run(derivative)

"""Where f_n is flat, it equals its last term."""

from functools import cache

from sympy import factorial
from taylorcert.theorems.library.derivative import derivative

from taylorcert.theorems import rules
from taylorcert.theorems.definitions import (
    FIRST,
    RECURRENCE,
)
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import (
    df,
    f,
    n0,
    n1,
    x,
)
from taylorcert.theorems.theorem import theorem

n = n0  # Every order from 0.
last_term = x**n / factorial(n)


@theorem(
    "critical-point",
    difference=eq(f(n, x) - df(n, x), last_term),
    value=eq(f(n, x), last_term).when(eq(df(n, x), 0)),
)
def critical_point(difference: Statement, value: Statement) -> list[Step]:
    """The derivative is the same polynomial without its last term."""
    first = algebra(eq(f(0, x) - df(0, x), 1), FIRST, rules.differentiation(FIRST))
    later = algebra(difference.at({n: n1}), derivative.step, RECURRENCE)
    always = rules.induction(first, later.at({n1: n + 1}), goal=difference)
    return [always, algebra(value, always)]


@cache
def value_at_zero() -> Step:
    """A lemma: f_n(0) = 1."""
    goal = eq(f(n, 0), 1)
    step = algebra(eq(f(n + 1, 0), 1).when(goal), RECURRENCE.at({n1: n + 1, x: 0}))
    return rules.induction(FIRST.at({x: 0}), step, goal=goal)


if __name__ == "__main__":
    run(critical_point)

"""What follows from the recurrence for f_n, at every order."""

from functools import cache

from sympy import Derivative, exp, factorial

from taylorcert.theorems.definitions import FIRST, RECURRENCE
from taylorcert.theorems.rules import differentiation, induction, mean_value
from taylorcert.theorems.statements import Statement, eq, gt, lt
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import df, even0, f, n0, n1, x
from taylorcert.theorems.theorem import theorem


@theorem("derivative", eq(df(n1, x), f(n1 - 1, x)))
def derivative(goal: Statement) -> list[Step]:
    """Differentiate the recurrence, and use induction."""
    slope = differentiation(RECURRENCE)
    base = algebra(goal.at({n1: 1}), FIRST, differentiation(FIRST), slope.at({n1: 1}))
    step = algebra(goal.at({n1: n1 + 1}).when(goal), slope.at({n1: n1 + 1}), RECURRENCE)
    return [induction(base, step, goal=goal)]


@theorem(
    "critical-point",
    eq(f(n0, x) - df(n0, x), x**n0 / factorial(n0)),
    eq(f(n0, x), x**n0 / factorial(n0)).when(eq(df(n0, x), 0)),
)
def critical_point(identity: Statement, at_critical_point: Statement) -> list[Step]:
    """The derivative is the same polynomial without its last term."""
    (slope,) = derivative.parts
    first = algebra(identity.at({n0: 0}), FIRST, differentiation(FIRST))
    later = algebra(identity.at({n0: n1}), slope, RECURRENCE)
    difference = induction(first, later.at({n1: n0 + 1}), goal=identity)
    return [difference, algebra(at_critical_point, difference)]


@cache
def value_at_zero() -> Step:
    """f_n(0) = 1."""
    goal = eq(f(n0, 0), 1)
    step = algebra(goal.at({n0: n0 + 1}).when(goal), RECURRENCE.at({n1: n0 + 1, x: 0}))
    return induction(FIRST.at({x: 0}), step, goal=goal)


@theorem(
    "remainder",
    eq(Derivative(exp(-x) * f(n0, x), x), -exp(-x) * x**n0 / factorial(n0)),
    gt(f(even0, x), exp(x)).when(lt(x, 0)),
    lt(f(even0, x), exp(x)).when(gt(x, 0)),
)
def remainder(identity: Statement, above: Statement, below: Statement) -> list[Step]:
    """At even orders the ratio of the polynomial to the exponential falls, and it is 1 at 0."""
    n = even0
    ratio = exp(-x) * f(n, x)
    slope = algebra(identity, critical_point.parts[0])
    falling = lt(Derivative(ratio, x), 0)
    on_left = algebra(falling.when(lt(x, 0)), slope.at({n0: n}))
    on_right = algebra(falling.when(gt(x, 0)), slope.at({n0: n}))
    left = mean_value(on_left, function=ratio, variable=x, span=lt(x, 0))
    right = mean_value(on_right, function=ratio, variable=x, span=lt(0, x))
    one = value_at_zero().at({n0: n})
    return [slope, algebra(above, one, left), algebra(below, one, right)]

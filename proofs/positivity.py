"""At every even order, f_n(x) = 1 + x + … + xⁿ/n! is positive for all real x.

Run this file to check the proof. Then change a sign in it, and run it again.
"""

from functools import cache

from sympy import factorial, oo
from taylorcert.theorems.library.critical_point import critical_point, value_at_zero
from taylorcert.theorems.library.derivative import derivative

from taylorcert.theorems import rules
from taylorcert.theorems.definitions import (
    FIRST,
    by_definition,
)
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import (
    df,
    even0,
    even2,
    f,
    n0,
    n1,
    x,
    x_star,
)
from taylorcert.theorems.theorem import theorem

n = even2  # Every even order from 2.
star = x_star(n)


@cache
def minimum() -> tuple[Step, Step]:
    """A lemma: f_n is least at some point x_n*, and is flat there."""
    # f_n is built one term at a time, so its leading term is xⁿ/n!.
    constant = by_definition(eq(f(0, x), 1))
    recurrence = by_definition(eq(f(n1, x), f(n1 - 1, x) + x**n1 / factorial(n1)))
    rises_left = rules.leading_term(constant, recurrence, n=n, end=-oo)
    rises_right = rules.leading_term(constant, recurrence, n=n, end=oo)
    least = rules.extreme_value(rises_left, rises_right, n=n)
    return least, rules.fermat(least, point=star)


@theorem("positivity", gt(f(even0, x), 0))
def positivity(goal: Statement) -> list[Step]:
    """The polynomial rises at both ends, so it is least at a critical point. That point is not 0,
    so the value there, an even power over a factorial, is positive."""
    least, flat = minimum()
    steep_at_zero = algebra(
        eq(df(n, 0), 1), derivative.at({n1: n, x: 0}), value_at_zero().at({n0: n - 1})
    )
    not_zero = algebra(ne(star, 0), flat, steep_at_zero)
    value = algebra(
        eq(f(n, star), star**n / factorial(n)), flat, critical_point["value"].at({n0: n, x: star})
    )
    lowest = algebra(gt(f(n, star), 0), value, not_zero)
    from_two = algebra(gt(f(n, x), 0), least, lowest)

    at_order_zero = algebra(gt(f(0, x), 0), FIRST)
    return [rules.induction(at_order_zero, from_two.at({n: even0 + 2}), goal=goal)]


if __name__ == "__main__":
    run(positivity)

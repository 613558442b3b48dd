"""At every even order from 2, f_n falls to a single minimum at x_n*, and then rises."""

from functools import cache

from taylorcert.theorems.library.derivative import derivative
from taylorcert.theorems.library.positivity import minimum, positivity

from taylorcert.theorems import rules
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import (
    df,
    even0,
    even2,
    f,
    n1,
    odd,
    t,
    x,
    x_star,
)
from taylorcert.theorems.theorem import theorem

n = even2  # Every even order from 2.
star = x_star(n)


@cache
def odd_orders_rise() -> Step:
    """A lemma: at odd orders, if x < t then f_n(t) > f_n(x)."""
    uphill = algebra(gt(df(odd, x), 0), derivative.at({n1: odd}), positivity.at({even0: odd - 1}))
    return rules.mean_value(uphill, function=f(odd, x), variable=x, span=lt(x, t))


@theorem(
    "unique-minimum",
    flat=eq(df(n, star), 0),
    falls=lt(df(n, x), 0).when(lt(x, star)),
    rises=gt(df(n, x), 0).when(gt(x, star)),
    least=gt(f(n, x), f(n, star)).when(ne(x, star)),
)
def unique_minimum(
    _flat: Statement, falls: Statement, rises: Statement, least: Statement
) -> list[Step]:
    """The second derivative is the positive polynomial of two orders less, so the first derivative
    rises and changes sign only once."""
    _, flat = minimum()
    slope, slope_rises = derivative.at({n1: n}), odd_orders_rise().at({odd: n - 1})
    zero = algebra(eq(f(n - 1, star), 0), flat, slope.at({x: star}))
    left = algebra(falls, slope, zero, slope_rises.at({t: star}))
    right = algebra(rises, slope, zero, slope_rises.at({x: star, t: x}))

    down = rules.mean_value(left, function=f(n, x), variable=x, span=lt(x, star))
    up = rules.mean_value(right, function=f(n, x), variable=x, span=lt(star, x))
    return [flat, left, right, algebra(least, down, up)]


if __name__ == "__main__":
    run(unique_minimum)

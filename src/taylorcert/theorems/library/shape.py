"""The shape of the graph: positive with one minimum at even orders, one root at odd orders."""

from functools import cache

from sympy import Expr, factorial, oo

from taylorcert.theorems import rules
from taylorcert.theorems.definitions import CLAMP, FIRST, RECURRENCE, SOFTMAX
from taylorcert.theorems.library.identities import critical_point, derivative, value_at_zero
from taylorcert.theorems.statements import IS_C1, Statement, eq, ge, gt, le, lt, ne
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import (
    clamped,
    df,
    even0,
    even2,
    f,
    i,
    k,
    larger,
    logit,
    n0,
    n1,
    odd,
    p,
    root,
    s,
    t,
    total,
    x,
    x_star,
)
from taylorcert.theorems.theorem import theorem

n = even2
star = x_star(n)


def _ends(order: Expr) -> list[Step]:
    return [rules.leading_term(FIRST, RECURRENCE, n=order, end=end) for end in (-oo, oo)]


def _slope(order: Expr, point: Expr = x) -> Step:
    """f_order′(point) = f_{order−1}(point)."""
    return derivative.parts[0].at({n1: order, x: point})


@cache
def _minimum() -> tuple[Step, Step]:
    """f_n is least at x_n*, and flat there."""
    least = rules.extreme_value(*_ends(n), n=n)
    return least, rules.fermat(least, point=star)


@theorem("positivity", gt(f(even0, x), 0))
def positivity(goal: Statement) -> list[Step]:
    """The polynomial rises at both ends, so it is least at a critical point. That point is not 0,
    so the value there, an even power over a factorial, is positive."""
    least, flat = _minimum()
    one = value_at_zero().at({n0: n - 1})
    not_flat_at_zero = algebra(ne(df(n, x), 0).when(eq(x, 0)), _slope(n), one)
    not_zero = rules.contraposition(not_flat_at_zero).at({x: star})
    value = critical_point.parts[1].at({n0: n, x: star})
    lowest = algebra(gt(f(n, star), 0), flat, not_zero, value)
    first = algebra(goal.at({even0: 0}), FIRST)
    later = algebra(goal.at({even0: n}), lowest, least)
    return [rules.induction(first, later.at({n: even0 + 2}), goal=goal)]


@cache
def _odd_orders_rise(span: Statement) -> Step:
    """At odd orders f(t) exceeds f(x) if the span is x < t, and is no less if it is x ≤ t."""
    rising = algebra(gt(df(odd, x), 0), _slope(odd), positivity.parts[0].at({even0: odd - 1}))
    return rules.mean_value(rising, function=f(odd, x), variable=x, span=span)


def _slope_beside_minimum(goal: Statement, span: Statement, low: Expr, high: Expr) -> Step:
    """The sign of f_n′ = f_{n−1} at x, because that rises and is 0 at x_n*."""
    rises = _odd_orders_rise(span).at({odd: n - 1, x: low, t: high})
    return algebra(goal, _slope(n), _slope(n, star), _minimum()[1], rises)


@theorem(
    "unique-minimum",
    eq(df(n, star), 0),
    lt(df(n, x), 0).when(lt(x, star)),
    gt(df(n, x), 0).when(gt(x, star)),
    gt(f(n, x), f(n, star)).when(ne(x, star)),
)
def unique_minimum(
    _: Statement, falls: Statement, rises: Statement, least: Statement
) -> list[Step]:
    """The second derivative is the positive polynomial of two orders less, so the first derivative
    rises and changes sign only once."""
    left = _slope_beside_minimum(falls, lt(x, t), x, star)
    right = _slope_beside_minimum(rises, lt(x, t), star, x)
    down = rules.mean_value(left, function=f(n, x), variable=x, span=lt(x, star))
    up = rules.mean_value(right, function=f(n, x), variable=x, span=lt(star, x))
    on_left = algebra(least.when(lt(x, star)), down)
    on_right = algebra(least.when(ge(x, star)), up)
    return [_minimum()[1], left, right, rules.cases(on_left, on_right)]


@theorem(
    "odd-root",
    eq(f(odd, root(odd)), 0),
    lt(f(odd, x), 0).when(lt(x, root(odd))),
    gt(f(odd, x), 0).when(gt(x, root(odd))),
    lt(p(odd, i), 0).when(lt(logit(i), root(odd)), gt(total(f(odd, logit(k))), 0)),
)
def odd_root(_: Statement, left: Statement, right: Statement, probability: Statement) -> list[Step]:
    """The derivative has even order and is positive, so the polynomial crosses 0 exactly once."""
    zero = rules.intermediate_value(*_ends(odd), n=odd)
    rises = _odd_orders_rise(lt(x, t))
    negative = algebra(left, zero, rises.at({t: root(odd)}))
    positive = algebra(right, zero, rises.at({x: root(odd), t: x}))
    weight = negative.at({x: logit(i)})
    return [zero, negative, positive, algebra(probability, weight, SOFTMAX.at({n0: odd}))]


@theorem("minimiser-bounds", gt(star, -n), le(star, -1), lt(x_star(n + 2), star))
def minimiser_bounds(lower: Statement, upper: Statement, moves_left: Statement) -> list[Step]:
    """Two more orders add a pair of terms to the derivative, and the sign of that pair is plain.
    The sign of the derivative at a point tells on which side the minimiser lies."""
    flat, falls, _, _ = unique_minimum.parts
    no_fall = _slope_beside_minimum(ge(df(n, x), 0).when(ge(x, star)), le(x, t), star, x)
    no_rise = _slope_beside_minimum(le(df(n, x), 0).when(le(x, star)), le(x, t), x, star)
    is_left, is_right = rules.contraposition(no_fall), rules.contraposition(no_rise)
    pair = algebra(
        eq(df(n + 2, x), df(n, x) + x**n * (x + n + 1) / factorial(n + 1)),
        *(_slope(n + 2), _slope(n), RECURRENCE.at({n1: n + 1}), RECURRENCE.at({n1: n})),
    )
    line = algebra(eq(df(2, x), x + 1), _slope(2), RECURRENCE.at({n1: 1}), FIRST)
    first = algebra(eq(x_star(2), -1), line.at({x: x_star(2)}), flat.at({n: 2}))

    far = {x: -n - 2}
    following = lower.at({n: n + 2}).when(lower)
    still_falling = algebra(lt(df(n + 2, -n - 2), 0).when(lower), falls.at(far), pair.at(far))
    step = algebra(following, still_falling, is_left.at({n: n + 2, **far}))
    above = rules.induction(algebra(lower.at({n: 2}), first), step, goal=lower)

    already_rising = gt(df(n + 2, star), 0).when(gt(star**n, 0))
    rising = algebra(already_rising, flat, pair.at({x: star}), above)
    left = algebra(moves_left.when(upper), rising, is_right.at({n: n + 2, x: star}))
    step = algebra(upper.at({n: n + 2}).when(upper), left)
    below = rules.induction(algebra(upper.at({n: 2}), first), step, goal=upper)
    return [above, below, algebra(moves_left, below, left)]


@theorem(
    "monotone-clamp",
    gt(clamped(n, x), 0),
    le(clamped(n, x), clamped(n, t)).when(le(x, t)),
    Statement(clamped(n, x), IS_C1, x),
)
def monotone_clamp(positive: Statement, monotone: Statement, _: Statement) -> list[Step]:
    """The clamped form is constant up to the minimiser and rises after it, and both pieces are flat
    where they meet."""
    flat, _falls, rises, _least = unique_minimum.parts
    value = positivity.parts[0].at({even0: n, x: larger(x, star)})
    left = algebra(eq(clamped(n, x), f(n, star)).when(le(x, star)), CLAMP)
    right = algebra(eq(clamped(n, x), f(n, x)).when(ge(x, star)), CLAMP)

    uphill = algebra(gt(df(n, s), 0).when(ge(x, star), gt(s, x)), rises.at({x: s}))
    up = rules.mean_value(uphill, function=f(n, s), variable=s, span=le(x, t))
    least = _minimum()[0].at({x: larger(t, star)})
    from_left = algebra(monotone.when(lt(x, star)), left, CLAMP.at({x: t}), least)
    from_right = algebra(monotone.when(ge(x, star)), right, right.at({x: t}), up)
    return [
        algebra(positive, CLAMP, value),
        rules.cases(from_left, from_right),
        rules.gluing(left, right, flat, point=star),
    ]

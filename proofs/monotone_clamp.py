"""Holding f_n at its minimum to the left of x_n* makes it positive, monotone and C¹."""

from taylorcert.theorems.library.positivity import minimum, positivity
from taylorcert.theorems.library.unique_minimum import unique_minimum

from taylorcert.theorems import rules
from taylorcert.theorems.definitions import by_definition
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import IS_C1, Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import clamped, df, even0, even2, f, larger, s, t, x, x_star
from taylorcert.theorems.theorem import theorem

n = even2  # Every even order from 2.
star = x_star(n)


@theorem(
    "monotone-clamp",
    positive=gt(clamped(n, x), 0),
    monotone=le(clamped(n, x), clamped(n, t)).when(le(x, t)),
    smooth=Statement(clamped(n, x), IS_C1, x),
)
def monotone_clamp(positive: Statement, monotone: Statement, _smooth: Statement) -> list[Step]:
    """The clamped form is constant up to the minimiser and rises after it, and both pieces are flat
    where they meet."""
    clamp = by_definition(eq(clamped(n, x), f(n, larger(x, star))))
    left = algebra(eq(clamped(n, x), f(n, star)).when(le(x, star)), clamp)
    right = algebra(eq(clamped(n, x), f(n, x)).when(ge(x, star)), clamp)

    least, _ = minimum()
    uphill = algebra(
        gt(df(n, s), 0).when(ge(x, star), gt(s, x)), unique_minimum["rises"].at({x: s})
    )
    up = rules.mean_value(uphill, function=f(n, s), variable=s, span=le(x, t))
    from_left = algebra(
        monotone.when(lt(x, star)), left, clamp.at({x: t}), least.at({x: larger(t, star)})
    )
    from_right = algebra(monotone.when(ge(x, star)), right, right.at({x: t}), up)
    return [
        algebra(positive, clamp, positivity.at({even0: n, x: larger(x, star)})),
        rules.cases(from_left, from_right),
        rules.gluing(left, right, unique_minimum["flat"], point=star),
    ]


if __name__ == "__main__":
    run(monotone_clamp)

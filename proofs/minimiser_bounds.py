"""The minimiser x_n* lies in (−n, −1], and moves left as the order grows."""

from sympy import factorial
from taylorcert.theorems.library.derivative import derivative
from taylorcert.theorems.library.unique_minimum import unique_minimum

from taylorcert.theorems import rules
from taylorcert.theorems.definitions import FIRST, RECURRENCE
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import df, even2, n1, x, x_star
from taylorcert.theorems.theorem import theorem

n = even2  # Every even order from 2.
star, next_star = x_star(n), x_star(n + 2)


@theorem("minimiser-bounds", lower=gt(star, -n), upper=le(star, -1), moves_left=lt(next_star, star))
def minimiser_bounds(lower: Statement, upper: Statement, moves_left: Statement) -> list[Step]:
    """Two more orders add a pair of terms to the derivative, and the sign of that pair is plain.
    The sign of the derivative at a point tells on which side the minimiser lies."""
    flat, falls, rises = (unique_minimum[part] for part in ("flat", "falls", "rises"))
    is_left = algebra(lt(x, star).when(lt(df(n, x), 0)), flat, rises)
    is_right = algebra(gt(x, star).when(gt(df(n, x), 0)), flat, falls)
    pair = algebra(
        eq(df(n + 2, x), df(n, x) + x**n * (x + n + 1) / factorial(n + 1)),
        *(derivative.at({n1: order}) for order in (n, n + 2)),
        *(RECURRENCE.at({n1: order}) for order in (n, n + 1)),
    )
    line = algebra(eq(df(2, x), x + 1), FIRST, RECURRENCE.at({n1: 1}), derivative.at({n1: 2}))
    first = algebra(eq(x_star(2), -1), line.at({x: x_star(2)}), flat.at({n: 2}))

    far = {x: -n - 2}
    still_falling = algebra(lt(df(n + 2, -n - 2), 0).when(lower), falls.at(far), pair.at(far))
    step = algebra(gt(next_star, -n - 2).when(lower), still_falling, is_left.at({n: n + 2, **far}))
    above = rules.induction(algebra(gt(x_star(2), -2), first), step, goal=lower)

    already_rising = algebra(gt(df(n + 2, star), 0).when(upper), flat, pair.at({x: star}), above)
    left = algebra(moves_left.when(upper), already_rising, is_right.at({n: n + 2, x: star}))
    step = algebra(le(next_star, -1).when(upper), left)
    below = rules.induction(algebra(le(x_star(2), -1), first), step, goal=upper)
    return [above, below, algebra(moves_left, below, left)]


if __name__ == "__main__":
    run(minimiser_bounds)

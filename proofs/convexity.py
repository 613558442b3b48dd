"""At every even order from 2, f_n is strictly convex."""

from taylorcert.theorems.library.derivative import derivative
from taylorcert.theorems.library.positivity import positivity

from taylorcert.theorems import rules
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import dkf, even0, even2, n1, x
from taylorcert.theorems.theorem import theorem

n = even2  # Every even order from 2.


@theorem("convexity", gt(dkf(n, x, 2), 0))
def convexity(goal: Statement) -> list[Step]:
    """The second derivative is the polynomial of two orders less, which is positive."""
    second = rules.differentiation(derivative.at({n1: n}))
    return [algebra(goal, second, derivative.at({n1: n - 1}), positivity.at({even0: n - 2}))]


if __name__ == "__main__":
    run(convexity)

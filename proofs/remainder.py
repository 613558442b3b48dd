"""At even orders f_n lies above exp to the left of 0, and below it to the right."""

from sympy import Derivative, exp, factorial
from taylorcert.theorems.library.critical_point import critical_point, value_at_zero

from taylorcert.theorems import rules
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import even0, f, n0, x
from taylorcert.theorems.theorem import theorem

n = even0  # Every even order. The first statement is about every order, n0.


@theorem(
    "remainder",
    slope=eq(Derivative(exp(-x) * f(n0, x), x), -exp(-x) * x**n0 / factorial(n0)),
    above=gt(f(n, x), exp(x)).when(lt(x, 0)),
    below=lt(f(n, x), exp(x)).when(gt(x, 0)),
)
def remainder(slope: Statement, above: Statement, below: Statement) -> list[Step]:
    """At even orders the ratio of the polynomial to the exponential falls, and it is 1 at 0."""
    ratio = exp(-x) * f(n, x)
    identity = algebra(slope, critical_point["difference"])
    falling = lt(Derivative(ratio, x), 0)
    on_left = algebra(falling.when(lt(x, 0)), identity.at({n0: n}))
    on_right = algebra(falling.when(gt(x, 0)), identity.at({n0: n}))
    left = rules.mean_value(on_left, function=ratio, variable=x, span=lt(x, 0))
    right = rules.mean_value(on_right, function=ratio, variable=x, span=lt(0, x))
    one = value_at_zero().at({n0: n})
    return [identity, algebra(above, one, left), algebra(below, one, right)]


if __name__ == "__main__":
    run(remainder)

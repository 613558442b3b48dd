"""At every odd order f_n has one real root r_n, so a Taylor softmax can be negative."""

from sympy import oo
from taylorcert.theorems.library.unique_minimum import odd_orders_rise

from taylorcert.theorems import rules
from taylorcert.theorems.definitions import FIRST, RECURRENCE, SOFTMAX
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import f, i, k, logit, n0, odd, p, root, t, total, x
from taylorcert.theorems.theorem import theorem

n = odd  # Every odd order.
r = root(n)


@theorem(
    "odd-root",
    zero=eq(f(n, r), 0),
    negative=lt(f(n, x), 0).when(lt(x, r)),
    positive=gt(f(n, x), 0).when(gt(x, r)),
    probability=lt(p(n, i), 0).when(lt(logit(i), r), gt(total(f(n, logit(k))), 0)),
)
def odd_root(
    _zero: Statement, negative: Statement, positive: Statement, probability: Statement
) -> list[Step]:
    """The derivative has even order and is positive, so the polynomial crosses 0 exactly once."""
    falls_left = rules.leading_term(FIRST, RECURRENCE, n=n, end=-oo)
    rises_right = rules.leading_term(FIRST, RECURRENCE, n=n, end=oo)
    zero = rules.intermediate_value(falls_left, rises_right, n=n)
    left = algebra(negative, zero, odd_orders_rise().at({t: r}))
    right = algebra(positive, zero, odd_orders_rise().at({x: r, t: x}))
    return [zero, left, right, algebra(probability, left.at({x: logit(i)}), SOFTMAX.at({n0: n}))]


if __name__ == "__main__":
    run(odd_root)

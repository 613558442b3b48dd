"""The gradient of the cross-entropy of Taylor softmax, for the true class y."""

from sympy import log
from taylorcert.theorems.library.derivative import derivative
from taylorcert.theorems.library.distribution import taylor_shares

from taylorcert.theorems import rules
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import even2, f, i, j, k, logit, n1, p, partial, same, total, x, y
from taylorcert.theorems.theorem import theorem

n = even2  # Every even order from 2.
weight_sum = total(f(n, logit(k)))


@theorem(
    "gradient",
    eq(
        partial(-log(p(n, y)), j),
        f(n - 1, logit(j)) / weight_sum - same(j, y) * f(n - 1, logit(y)) / f(n, logit(y)),
    ),
)
def gradient(goal: Statement) -> list[Step]:
    """Differentiate the logarithm of the quotient, then lower the order of each derivative."""
    shares = [step.at({i: y}) for step in taylor_shares()]
    loss = algebra(eq(-log(p(n, y)), -log(f(n, logit(y)) / weight_sum)), *shares)
    slopes = [derivative.at({n1: n, x: logit(each)}) for each in (j, y)]
    return [algebra(goal, *shares, rules.chain_rule(loss, by=j), *slopes)]


if __name__ == "__main__":
    run(gradient)

"""A shift of the logits leaves softmax as it is, and a shift by the largest keeps it in range."""

from sympy import Derivative, exp

from taylorcert.theorems import rules
from taylorcert.theorems.definitions import LARGEST
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import K, c, i, k, logit, top, total, x
from taylorcert.theorems.theorem import theorem

shifted, shifted_sum = exp(logit(i) - logit(top)), total(exp(logit(k) - logit(top)))


@theorem(
    "softmax-shift",
    invariant=eq(
        exp(logit(i) - c) / total(exp(logit(k) - c)), exp(logit(i)) / total(exp(logit(k)))
    ),
    term_positive=gt(shifted, 0),
    term_small=le(shifted, 1),
    sum_large=ge(shifted_sum, 1),
    sum_small=le(shifted_sum, K),
)
def softmax_shift(*goals: Statement) -> list[Step]:
    """A shift multiplies every weight by one factor, which cancels. After a shift by the largest
    logit no exponent is positive, and one is 0."""
    invariant, term_positive, term_small, sum_large, _ = goals
    weights = rules.termwise_sum(algebra(gt(exp(logit(i)), 0)))
    scaled = rules.termwise_sum(algebra(eq(exp(logit(i) - c), exp(-c) * exp(logit(i)))))

    uphill = algebra(gt(Derivative(exp(x), x), 0))
    at_most_one = rules.mean_value(uphill, function=exp(x), variable=x, span=le(x, 0))
    positive = algebra(term_positive)
    small = algebra(term_small, LARGEST, at_most_one.at({x: logit(i) - logit(top)}))
    large = algebra(sum_large, rules.one_term(positive).at({i: top}))
    return [algebra(invariant, weights, scaled), positive, small, large, rules.termwise_sum(small)]


if __name__ == "__main__":
    run(softmax_shift)

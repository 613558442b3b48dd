"""Softmax and Taylor softmax, for any number K of classes."""

from functools import cache

from sympy import Derivative, Rational, exp, log

from taylorcert.theorems import rules
from taylorcert.theorems.definitions import CLAMPED_SOFTMAX, LARGEST, SOFTMAX
from taylorcert.theorems.library.identities import derivative
from taylorcert.theorems.library.shape import monotone_clamp, positivity, unique_minimum
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt
from taylorcert.theorems.steps import Step, algebra, computation
from taylorcert.theorems.terms import (
    K,
    c,
    even0,
    even2,
    f,
    i,
    j,
    k,
    logit,
    n0,
    n1,
    p,
    p_clamped,
    partial,
    same,
    softmax_of,
    t,
    top,
    total,
    vector,
    x,
    x_star,
    y,
)
from taylorcert.theorems.theorem import theorem

n = even2
star = x_star(n)


def _normalised(positive: Step, definition: Step) -> tuple[Step, Step, Step]:
    """From a positive weight function: the weight of a class, their positive sum, and its share."""
    weight = positive.at({x: logit(i)})
    weights = rules.termwise_sum(weight)
    return weight, weights, algebra(definition.statement.conclusion, weights, definition)


@cache
def _taylor() -> tuple[Step, Step, Step]:
    return _normalised(positivity.parts[0].at({even0: n}), SOFTMAX.at({n0: n}))


@theorem(
    "distribution",
    gt(p(n, i), 0),
    eq(total(p(n, k)), 1),
    gt(p_clamped(n, i), 0),
    eq(total(p_clamped(n, k)), 1),
    le(p_clamped(n, i), p_clamped(n, j)).when(le(logit(i), logit(j))),
)
def distribution(*goals: Statement) -> list[Step]:
    """Positive weights over their sum. Clamped weights keep the order of the logits."""
    positive, _, clamped_positive, _, ordered = goals
    weight, weights, share = _taylor()
    steps = [algebra(positive, weight, weights, share), rules.termwise_sum(share)]
    weight, weights, share = _normalised(monotone_clamp.parts[0], CLAMPED_SOFTMAX)
    steps += [algebra(clamped_positive, weight, weights, share), rules.termwise_sum(share)]
    monotone = monotone_clamp.parts[1].at({x: logit(i), t: logit(j)})
    return [*steps, algebra(ordered, monotone, weights, share, share.at({i: j}))]


@theorem(
    "gradient",
    eq(
        partial(-log(p(n, y)), j),
        f(n - 1, logit(j)) / total(f(n, logit(k)))
        - same(j, y) * f(n - 1, logit(y)) / f(n, logit(y)),
    ),
)
def gradient(goal: Statement) -> list[Step]:
    """Differentiate the logarithm of the quotient, then lower the order of each derivative."""
    weight, weights, share = (step.at({i: y}) for step in _taylor())
    loss = algebra(eq(-log(p(n, y)), -log(share.statement.right)), weight, weights, share)
    slopes = [derivative.parts[0].at({n1: n, x: logit(each)}) for each in (j, y)]
    return [algebra(goal, weight, weights, share, rules.chain_rule(loss, by=j), *slopes)]


@theorem(
    "softmax-shift",
    eq(exp(logit(i) - c) / total(exp(logit(k) - c)), exp(logit(i)) / total(exp(logit(k)))),
    gt(exp(logit(i) - logit(top)), 0),
    le(exp(logit(i) - logit(top)), 1),
    ge(total(exp(logit(k) - logit(top))), 1),
    le(total(exp(logit(k) - logit(top))), K),
)
def softmax_shift(*goals: Statement) -> list[Step]:
    """A shift multiplies every weight by one factor, which cancels. After a shift by the largest
    logit no exponent is positive, and one is 0."""
    invariant, term_positive, term_small, sum_large, _ = goals
    weights = rules.termwise_sum(algebra(gt(exp(logit(i)), 0)))
    scaled = rules.termwise_sum(algebra(eq(exp(logit(i) - c), exp(-c) * exp(logit(i)))))
    slope = algebra(gt(Derivative(exp(x), x), 0))
    rises = rules.mean_value(slope, function=exp(x), variable=x, span=le(x, 0))
    at_most_one = algebra(le(exp(x), 1).when(le(x, 0)), rises)
    positive = algebra(term_positive)
    small = algebra(term_small, LARGEST, at_most_one.at({x: logit(i) - logit(top)}))
    large = algebra(sum_large, rules.one_term(positive).at({i: top}))
    return [algebra(invariant, weights, scaled), positive, small, large, rules.termwise_sum(small)]


def _shares(*weights: int) -> vector:
    return vector(*(Rational(weight, sum(weights)) for weight in weights))


@theorem(
    "taylor-no-shift",
    eq(softmax_of(2, vector(5, 1, 0), 0), _shares(37, 5, 2)),
    eq(softmax_of(2, vector(5, 1, 0), 5), _shares(2, 10, 17)),
    lt(
        f(n, star) / (f(n, star) + f(n, star + 1)),
        f(n, star - 1) / (f(n, star - 1) + f(n, star)),
    ),
)
def taylor_no_shift(before: Statement, after: Statement, every_order: Statement) -> list[Step]:
    """An exact witness at order 2. At any even order, take two logits: the minimiser, and 1 more.
    Shifting both down by 1 raises the probability of the first."""
    lowest = positivity.parts[0].at({even0: n, x: star})
    higher = [unique_minimum.parts[3].at({x: star + side}) for side in (-1, 1)]
    return [computation(before), computation(after), algebra(every_order, lowest, *higher)]

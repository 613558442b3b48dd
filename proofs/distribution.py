"""At even orders Taylor softmax is a probability distribution, for any number of classes."""

from functools import cache

from taylorcert.theorems.library.monotone_clamp import monotone_clamp
from taylorcert.theorems.library.positivity import positivity

from taylorcert.theorems import rules
from taylorcert.theorems.definitions import (
    CLAMPED_SOFTMAX,
    SOFTMAX,
)
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import (
    even0,
    even2,
    i,
    j,
    k,
    logit,
    n0,
    p,
    p_clamped,
    t,
    total,
    x,
)
from taylorcert.theorems.theorem import theorem

n = even2  # Every even order from 2.


def normalised(positive: Step, definition: Step) -> tuple[Step, Step, Step]:
    """From a positive weight function: the weight of a class, their positive sum, and its share."""
    weight = positive.at({x: logit(i)})
    weights = rules.termwise_sum(weight)
    return weight, weights, algebra(definition.statement.conclusion, weights, definition)


@cache
def taylor_shares() -> tuple[Step, Step, Step]:
    """A lemma: those three, for the weight f_n."""
    return normalised(positivity.at({even0: n}), SOFTMAX.at({n0: n}))


@theorem(
    "distribution",
    positive=gt(p(n, i), 0),
    sums_to_one=eq(total(p(n, k)), 1),
    clamped_positive=gt(p_clamped(n, i), 0),
    clamped_sums_to_one=eq(total(p_clamped(n, k)), 1),
    ordered=le(p_clamped(n, i), p_clamped(n, j)).when(le(logit(i), logit(j))),
)
def distribution(*goals: Statement) -> list[Step]:
    """Positive weights over their sum. Clamped weights keep the order of the logits."""
    positive, _, clamped_positive, _, ordered = goals
    weight, weights, share = taylor_shares()
    steps = [algebra(positive, weight, weights, share), rules.termwise_sum(share)]
    weight, weights, share = normalised(monotone_clamp["positive"], CLAMPED_SOFTMAX)
    steps += [algebra(clamped_positive, weight, weights, share), rules.termwise_sum(share)]
    monotone = monotone_clamp["monotone"].at({x: logit(i), t: logit(j)})
    return [*steps, algebra(ordered, monotone, weights, share, share.at({i: j}))]


if __name__ == "__main__":
    run(distribution)

"""With the largest logit moved to a peak, the clamped form is close to softmax for all logits."""

from functools import cache

from sympy import Abs, Derivative, Expr, exp, factorial
from taylorcert.theorems.library.critical_point import critical_point, value_at_zero
from taylorcert.theorems.library.derivative import derivative
from taylorcert.theorems.library.minimiser_bounds import minimiser_bounds
from taylorcert.theorems.library.monotone_clamp import monotone_clamp
from taylorcert.theorems.library.positivity import minimum, positivity
from taylorcert.theorems.library.remainder import remainder
from taylorcert.theorems.library.unique_minimum import unique_minimum

from taylorcert.theorems import rules
from taylorcert.theorems.definitions import (
    ANCHORED_SOFTMAX,
    CLAMP,
    EXACT_SOFTMAX,
    LARGEST,
    PEAK,
    PEAK_SIGN,
    RECURRENCE,
    SHIFTED_MAX_ABOVE,
    SHIFTED_MAX_LEAST,
)
from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt
from taylorcert.theorems.steps import Step, algebra
from taylorcert.theorems.terms import (
    K,
    c,
    clamped,
    df,
    even0,
    even2,
    f,
    i,
    j,
    k,
    logit,
    n0,
    n1,
    p_anchored,
    p_exact,
    peak,
    s,
    shifted_max,
    t,
    top,
    total,
    x,
    x_star,
)
from taylorcert.theorems.theorem import theorem

n = even2  # Every even order from 2.
star, least = x_star(n), f(n, x_star(n))
ours, exact = p_anchored(n, c, i), p_exact(i)


def moved(index: Expr) -> Expr:
    """A logit, once the largest is at c."""
    return logit(index) - logit(top) + c


def moved_after_shift(index: Expr) -> Expr:
    """The same, if every logit was first shifted by t."""
    return logit(index) + t - shifted_max(t) + c


def ratio(order: Expr, point: Expr) -> Expr:
    return exp(-point) * f(order, point)


def distance(height: Expr) -> Expr:
    """The total variation distance from softmax, with the peak at this height."""
    return total(Abs(p_anchored(n, height, k) - p_exact(k))) / 2


def bound_at(order: Expr, height: Expr) -> Expr:
    return 1 - ratio(order, height) + (K - 1) * f(order, x_star(order)) * exp(-height)


def bound(order: Expr) -> Expr:
    """The chance that a Poisson count, whose mean is the peak, reaches the order."""
    return 1 - ratio(order - 1, peak(order))


@theorem(
    "anchored-error",
    invariant=eq(clamped(n, moved_after_shift(i)) / total(clamped(n, moved_after_shift(k))), ours),
    ordered=le(ours, p_anchored(n, c, j)).when(le(logit(i), logit(j))),
    strictly_ordered=lt(ours, p_anchored(n, c, j)).when(lt(logit(i), logit(j)), gt(moved(j), star)),
    any_peak=le(distance(c), bound_at(n, c)).when(ge(c, 0)),
    error=le(distance(peak(n)), bound(n)),
    improves=le(bound(n + 2), bound(n)),
)
def anchored_error(*goals: Statement) -> list[Step]:
    """The anchored form moves the largest logit to a height c, and is compared with softmax, q.
    A shift moves the largest logit too, and cancels. No weight falls further short of exp than the
    top one, and none exceeds it by more than the minimum of the polynomial. So the form is a
    mixture in which softmax has nearly the whole share. The chosen peak is the height that makes
    this bound least, and two more orders lower it at every height."""
    invariant, ordered, strictly_ordered, any_peak, error, improves = goals
    _, weights, share = shares()

    largest = SHIFTED_MAX_ABOVE.at({i: top}), SHIFTED_MAX_LEAST.at({s: logit(top) + t})
    each = algebra(eq(clamped(n, moved_after_shift(i)), clamped(n, moved(i))), *largest)
    unmoved = algebra(invariant, each, rules.termwise_sum(each), weights, share)

    pair, both = {x: moved(i), t: moved(j)}, (weights, share, share.at({i: j}))
    in_order = algebra(ordered, monotone_clamp["monotone"].at(pair), *both)
    apart = algebra(strictly_ordered, weight_rises().at(pair), *both)

    anywhere = algebra(any_peak, *mixture())
    at_peak = algebra(error, anywhere.at({c: peak(n)}), PEAK_SIGN, bound_at_peak())

    best = peak_is_best().at({n: n + 2, c: peak(n)})
    lower = next_order_is_better().at({c: peak(n)})
    ends = bound_at_peak(), bound_at_peak().at({n: n + 2})
    falls = algebra(improves, PEAK_SIGN, best, lower, *ends)
    return [unmoved, in_order, apart, anywhere, at_peak, falls]


@cache
def shares() -> tuple[Step, Step, Step]:
    """A lemma: a weight is positive, so is their sum, and a probability is their quotient."""
    weight = monotone_clamp["positive"].at({x: moved(i)})
    weights = rules.termwise_sum(weight)
    share = algebra(ANCHORED_SOFTMAX.statement.conclusion, weights, ANCHORED_SOFTMAX)
    return weight, weights, share


def weight_rises() -> Step:
    """A lemma: if x < t, and t is above the clamp, then t has the larger weight."""
    rises = unique_minimum["rises"].at({x: s})
    uphill = algebra(gt(df(n, s), 0).when(ge(x, star), gt(s, x)), rises)
    up = rules.mean_value(uphill, function=f(n, s), variable=s, span=lt(x, t))
    goal = lt(clamped(n, x), clamped(n, t)).when(lt(x, t), gt(t, star))
    return algebra(goal, CLAMP, CLAMP.at({x: t}), up, unique_minimum["least"].at({x: t}))


def weight_at_least() -> Step:
    """A lemma: below the peak, the ratio of a weight to exp is at least that at the peak."""
    slope = algebra(le(Derivative(ratio(n, x), x), 0), remainder["slope"].at({n0: n}))
    falls = rules.mean_value(slope, function=ratio(n, x), variable=x, span=le(x, c))
    uphill = algebra(gt(Derivative(exp(x), x), 0))
    smaller = rules.mean_value(uphill, function=exp(x), variable=x, span=le(x, star))
    goal = ge(clamped(n, x), ratio(n, c) * exp(x)).when(le(x, c), ge(c, 0))
    flat = falls.at({x: star}), smaller, minimiser_bounds["upper"], positive(star)
    left = algebra(goal.when(lt(x, star)), CLAMP, *flat)
    return rules.cases(left, algebra(goal.when(ge(x, star)), CLAMP, falls))


def weight_at_most() -> tuple[Step, Step]:
    """A lemma: a weight is at most exp from 0 on, and at most exp plus the minimum anywhere."""
    one = value_at_zero().at({n0: n})
    facts = CLAMP, remainder["below"].at({even0: n}), one, minimiser_bounds["upper"]
    from_zero = algebra(le(clamped(n, x), exp(x)).when(ge(x, 0)), *facts)

    # Left of 0 the derivative, of odd order, is below exp. So f_n − exp falls.
    uphill = gt(Derivative(ratio(n - 1, x), x), 0).when(lt(x, 0))
    uphill_step = algebra(uphill, remainder["slope"].at({n0: n - 1}))
    odd = rules.mean_value(uphill_step, function=ratio(n - 1, x), variable=x, span=lt(x, 0))
    downhill = algebra(
        lt(df(n, s) - exp(s), 0).when(lt(x, 0), lt(s, x)),
        derivative.at({n1: n, x: s}),
        odd.at({x: s}),
        value_at_zero().at({n0: n - 1}),
    )
    gap = rules.mean_value(downhill, function=f(n, s) - exp(s), variable=s, span=le(star, x))
    anywhere = le(clamped(n, x), exp(x) + least)
    return from_zero, algebra(anywhere, CLAMP, from_zero, gap, positive(star))


def mixture() -> list[Step]:
    """A lemma: the distance is at most 1 less the share of softmax, and a bound on that share."""
    _, weights, share = shares()
    heavy, light = total(clamped(n, moved(k))), total(exp(moved(k)))
    portion, high = ratio(n, c) * light / heavy, ge(c, 0)

    term = algebra(gt(exp(moved(i)), 0))
    terms, unmoved = rules.termwise_sum(term), rules.termwise_sum(algebra(gt(exp(logit(i)), 0)))
    scaled = rules.termwise_sum(algebra(eq(exp(moved(i)), exp(c - logit(top)) * exp(logit(i)))))
    softmax = algebra(eq(exact, exp(moved(i)) / light), EXACT_SOFTMAX, unmoved, scaled)

    lower = ge(clamped(n, moved(i)), ratio(n, c) * exp(moved(i))).when(high)
    each = algebra(lower, weight_at_least().at({x: moved(i)}), LARGEST)
    every = rules.termwise_sum(each)
    gap = le(Abs(ours - exact), ours + (1 - 2 * portion) * exact).when(high)
    gaps = rules.termwise_sum(algebra(gap, share, softmax, weights, terms, each, every))
    ones = rules.termwise_sum(share), rules.termwise_sum(softmax)
    rest = algebra(le(distance(c), 1 - portion).when(high), gaps, *ones, weights)

    # Each class but the top one may be too heavy by the minimum.
    from_zero, anywhere = weight_at_most()
    slack = algebra(ge(exp(moved(i)) + least - clamped(n, moved(i)), 0), anywhere.at({x: moved(i)}))
    extra = algebra(
        le(heavy, light + (K - 1) * least).when(high),
        rules.one_term(slack).at({i: top}),
        from_zero.at({x: c}),
    )
    top_term = rules.one_term(term).at({i: top})
    large = algebra(
        ge(portion, 1 - bound_at(n, c)).when(high),
        *(weights, every, extra, top_term, positive(c), positive(star)),
    )
    return [rest, large, weights]


def positive(point: Expr) -> Step:
    return positivity.at({even0: n, x: point})


@cache
def last_term_at_peak() -> Step:
    """A lemma: at the peak, the last term of f_n is K − 1 times the minimum."""
    value = critical_point["value"].at({n0: n, x: star})
    goal = eq(peak(n) ** n / factorial(n), (K - 1) * least)
    return algebra(goal, unique_minimum["flat"], value, PEAK)


@cache
def bound_at_peak() -> Step:
    last_term = RECURRENCE.at({n1: n, x: peak(n)})
    return algebra(eq(bound_at(n, peak(n)), bound(n)), last_term, last_term_at_peak())


def peak_is_best() -> Step:
    """A lemma: as a function of the height, the bound falls up to the peak and then rises."""
    function, best = bound_at(n, x), peak(n)
    slope = Derivative(function, x)
    facts = critical_point["difference"].at({n0: n}), last_term_at_peak(), PEAK_SIGN
    sign = algebra(eq(slope, exp(-x) * (x**n - best**n) / factorial(n)), *facts)
    downhill = algebra(le(slope, 0).when(ge(c, 0), gt(x, c), lt(x, best)), sign, PEAK_SIGN)
    uphill = algebra(ge(slope, 0).when(gt(x, best)), sign, PEAK_SIGN)
    down = rules.mean_value(downhill, function=function, variable=x, span=le(c, best))
    up = rules.mean_value(uphill, function=function, variable=x, span=le(best, c))
    return algebra(le(bound_at(n, best), bound_at(n, c)).when(ge(c, 0)), down, up)


def next_order_is_better() -> Step:
    """A lemma: two more orders raise f_n right of 0, and lower its minimum."""
    pair = algebra(
        eq(f(n + 2, x), f(n, x) + x ** (n + 1) * (x + n + 2) / factorial(n + 2)),
        *(RECURRENCE.at({n1: order}) for order in (n + 1, n + 2)),
    )
    higher = algebra(ge(f(n + 2, c), f(n, c)).when(ge(c, 0)), pair.at({x: c}))
    lowest, _ = minimum()
    lower = algebra(
        lt(f(n + 2, x_star(n + 2)), least),
        lowest.at({n: n + 2, x: star}),
        pair.at({x: star}),
        *(minimiser_bounds[side] for side in ("lower", "upper")),
    )
    return algebra(le(bound_at(n + 2, c), bound_at(n, c)).when(ge(c, 0)), higher, lower)


if __name__ == "__main__":
    run(anchored_error)

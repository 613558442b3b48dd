"""Each kind of step refuses what does not follow. These are the tests of the trusted part."""

from itertools import product

import pytest
from sympy import Abs, Derivative, Rational, S, Tuple, exp, log, oo, sqrt

from taylorcert.theorems import rules
from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.definitions import FIRST, RECURRENCE
from taylorcert.theorems.core.notation import PLAIN
from taylorcert.theorems.core.solver import Feasibility
from taylorcert.theorems.core.statements import (
    LEADS,
    SIGNS,
    TENDS,
    ProofError,
    Statement,
    compare,
    eq,
    ge,
    gt,
    le,
    lt,
    ne,
)
from taylorcert.theorems.core.steps import Basis, Step, algebra, computation
from taylorcert.theorems.core.terms import (
    K,
    c,
    df,
    even0,
    even2,
    f,
    i,
    j,
    k,
    larger,
    logit,
    n0,
    n1,
    odd,
    p,
    partial,
    root,
    s,
    t,
    total,
    x,
    x_star,
)
from taylorcert.theorems.core.theorem import Theorem


def assumed(statement):
    return Step(statement, Basis.DEFINITION, "assumed")


def limit(n, end, value):
    return Statement(f(n, x), TENDS, Tuple(value, x, end))


@pytest.mark.parametrize(
    ("goal", "premises"),
    [
        (gt(x**2, 0), []),
        (ge(x**odd, 0), []),
        (eq(x**n0, 0).when(eq(x, 0)), []),  # 0^0 is 1.
        (gt(x**even2, 0), []),
        (ge(1 / x**2, 0), []),
        (eq(log(x), log(x)), []),
        (eq(sqrt(x) ** 2 + 0 * x, sqrt(x)), []),
        (eq(f(n0 - 1, x), f(n0 - 1, x)), []),
        (gt(exp(x) - 1, 0), []),
        (gt(x, 0), [ge(x, 0)]),
        (gt(x, 0), [gt(x, 0).when(gt(t, 0))]),
        (gt(x * t, 0).when(gt(x, 0)), []),
        (eq(f(n0, x), 0), [eq(x * f(n0, x), 0)]),
        (eq(Derivative(f(n1, x), x), 0).when(eq(f(n1, x), 1)), []),
        (eq(total(x * logit(k)), 0).when(eq(logit(i), 0)), []),
        (gt(f(odd, x), 0), [gt(f(even0, x), 0)]),
        (gt(x, 0).when(gt(1 / t, 0), gt(x, 0)), []),
        (gt(log(K + x), 0).when(ge(x, 0)), []),  # SymPy holds K + x - 1 to be positive.
        (gt(log(K + n0), 0), []),
        (gt((K + n0 - 1) ** even2, 0), []),
        (ge(root(even0) ** 2, 0), []),
        (gt(x**t, 0).when(gt(x, 0)), []),
        (ge(logit(k) ** 2, 0), []),
        (ge(total(logit(x) * logit(k)) ** 2, 0), []),
        (eq(Derivative(x**2, x, 2), 2 * x), []),
        (gt(f(odd, x), 0), [gt(f(odd, x), f(odd, t) ** 2), gt(f(even0, x), 0)]),
        (gt(x, 0).when(gt(x, 0).when(gt(t, 0))), []),
        (gt(x, 0), [gt(x, 0).when(ge(x**2, 0).when(gt(t, 0)))]),
        (ge(x_star(odd) ** 2, 0), []),
        (eq(Derivative(x * Derivative(t * s, t), x), 2 * s).when(eq(t, s)), []),
        (
            eq(total(Derivative(t * s, t) * logit(k)), total(Derivative(s * s, s) * logit(k))).when(
                eq(t, s)
            ),
            [],
        ),
        (eq(partial(t * logit(i), i), partial(logit(i) ** 2, i)).when(eq(t, logit(i))), []),
        (eq(Derivative(Abs(x), x), 1).when(ge(x, 0)), []),
        (ge(partial(Abs(logit(i)), i) ** 2, 0), []),
        (ne(t, 0), [ge(Abs(1 / t), 0).when(ne(t, 0))]),  # A law must not rule out t = 0.
        (ne(t, 0), [ge(log(1 / t) ** 2, 0).when(gt(t, 0))]),
        (ge(x ** (2 * n0 - 2), 0), []),
        (gt(x**n0, 0).when(lt(x, 0)), []),
        (gt(x ** (n1 - 1), 0).when(ge(x, 0)), []),
        (ge(p(odd, i) ** 2, 0), []),
        (eq((1 + 2**n0) * 3**n0, 3**n0 + 5**n0), []),
        (ge(partial(larger(logit(i), 0), i) ** 2, 0), []),
    ],
)
def test_algebra_refuses(goal, premises):
    with pytest.raises(ProofError):
        algebra(goal, *map(assumed, premises))


@pytest.mark.parametrize(("given", "wanted"), list(product(SIGNS, SIGNS)))
def test_algebra_passes_between_relations_exactly_when_it_may(given, wanted):
    goal = compare(2 * x, wanted, 2 * t).when(compare(x, given, t))
    if SIGNS[given] <= SIGNS[wanted]:
        assert algebra(goal).statement == goal
    else:
        with pytest.raises(ProofError):
            algebra(goal)


@pytest.mark.parametrize(
    "goal",
    [
        eq(f(2, 1), 3),
        lt(exp(2), Rational(7389, 1000)),
        gt(x**2 + 1, 0),
        eq(x_star(4), -1),
        eq(f(1, Rational(1, 10**20)), 1.0),
        eq(1 / (1 + 1 / f(1, -1)), 0),
        eq(x_star(3), root(2)),
    ],
)
def test_computation_refuses(goal):
    with pytest.raises(ProofError):
        computation(goal)


@pytest.mark.parametrize(
    ("statement", "values"),
    [
        (gt(f(even0, x), 0), {even0: 3}),
        (gt(f(even0, x), 0), {even0: n0}),
        (gt(f(even0, x), 0), {even0: even0 - 2}),
        (gt(f(even0, x), 0), {x: 1 / t}),
        (gt(f(even0, x), 0), {x: odd}),
        (eq(Derivative(x**2, x), 2 * x), {x: t**2}),
        (gt(exp(logit(i)), 0), {i: k}),
        (gt(K, 0), {K: 0}),
        (gt(K, 0), {K: i}),
        (limit(even2, oo, oo), {x: -x}),
    ],
)
def test_an_instance_stays_in_range(statement, values):
    with pytest.raises(ProofError):
        assumed(statement).at(values)


GOAL = gt(f(even0, x), 0)
NEXT = GOAL.at({even0: even0 + 2})
HIDDEN = ge(1 / (1 + 1 / n0), 0)
RISING = gt(df(odd, x), 0)
SPAN = {"function": f(odd, x), "variable": x, "span": lt(s, t)}
LEFT, RIGHT = eq(larger(x, c), c).when(le(x, c)), eq(larger(x, c), x).when(ge(x, c))
G, SLOPE = 1 - x, Derivative(1 - x, x)
START, AT_ZERO = Statement(G, LEADS, Tuple(1, 1, 0)), gt(SLOPE, 0).when(gt(x, 0), eq(G, 0))
TERMS = FIRST.statement, RECURRENCE.statement


@pytest.mark.parametrize(
    ("rule", "premises", "details"),
    [
        (rules.induction, [GOAL.at({even0: 2}), NEXT.when(GOAL)], {"goal": GOAL}),
        (rules.induction, [GOAL.at({even0: 0}), GOAL.when(GOAL)], {"goal": GOAL}),
        (rules.induction, [GOAL.at({even0: 0}), NEXT.when(NEXT)], {"goal": GOAL}),
        (rules.induction, [gt(x, 0), gt(x, 0)], {"goal": gt(x, 0)}),
        (rules.induction, [HIDDEN.at({n0: 0}), HIDDEN.at({n0: n0 + 1})], {"goal": HIDDEN}),
        (rules.cases, [gt(x**2, 0).when(lt(x, 0)), gt(x**2, 0).when(gt(x, 0))], {}),
        (rules.cases, [gt(x, 0).when(gt(x, 0)), le(x, 0).when(le(x, 0))], {}),
        (rules.cases, [gt(x, 0), gt(x, 0)], {}),
        (rules.leading_term, [TERMS[0], gt(f(n1, x), TERMS[1].right)], {"n": n1, "end": oo}),
        (
            rules.leading_term,
            [TERMS[0], eq(f(n1, x), f(n1 - 1, x) + x**n1 * exp(-x))],
            {"n": n1, "end": oo},
        ),
        (rules.fermat, [ge(x**2, 1 / t**2)], {"point": 1 / t}),
        (rules.gluing, [LEFT.at({c: x}), RIGHT.at({c: x}), eq(1, 1)], {"point": x}),
        (
            rules.mean_value,
            [gt(1, 0)],
            {"function": logit(i), "variable": logit(i), "span": lt(s, t)},
        ),
        (rules.contraposition, [gt(x * t, 0).when(gt(x, 0), gt(t, 0))], {}),
        (rules.contraposition, [gt(1 / x, 0).when(gt(x, 0))], {}),
        (rules.differentiation, [eq(x, 0).when(eq(x, 0))], {}),
        (rules.differentiation, [ge(x**2, 0)], {}),
        (rules.differentiation, [eq(larger(x, c), larger(c, x))], {}),
        (rules.differentiation, [eq(x**n0, x**n0)], {}),
        (rules.leading_term, TERMS, {"n": even0, "end": oo}),
        (rules.leading_term, TERMS, {"n": n1, "end": -oo}),
        (rules.leading_term, TERMS, {"n": n1, "end": 5}),
        (rules.leading_term, [eq(f(0, x), exp(x)), TERMS[1]], {"n": n1, "end": oo}),
        (rules.leading_term, [TERMS[0], eq(f(n1, x), f(n1 - 1, x) + 1)], {"n": n1, "end": oo}),
        (rules.extreme_value, [limit(odd, -oo, -oo), limit(odd, oo, oo)], {"n": odd}),
        (rules.extreme_value, [limit(even2, -oo, oo), limit(even2, oo, oo)], {"n": odd}),
        (rules.intermediate_value, [limit(even2, -oo, oo), limit(even2, oo, oo)], {"n": even2}),
        (rules.fermat, [ge(x**2, 0)], {"point": Rational(1)}),
        (rules.fermat, [ge(x, x)], {"point": x}),
        (rules.fermat, [ge(x, 0).when(ge(x, 0))], {"point": Rational(0)}),
        (rules.mean_value, [RISING], SPAN | {"function": -f(odd, x)}),
        (rules.mean_value, [RISING], SPAN | {"span": gt(s, t)}),
        (rules.mean_value, [RISING], SPAN | {"span": lt(1 / s, t)}),
        (rules.mean_value, [RISING.when(gt(x, 0))], SPAN),
        (rules.mean_value, [RISING.when(gt(x, x / 2))], SPAN | {"span": lt(x / 2, t)}),
        (rules.mean_value, [ne(df(odd, x), 0)], SPAN),
        (rules.mean_value, [gt(df(odd, x), -1)], SPAN),
        (rules.gluing, [LEFT, RIGHT, eq(0, 0)], {"point": c}),
        (rules.gluing, [LEFT.conclusion.when(lt(x, c)), RIGHT, eq(1, 0)], {"point": c}),
        (rules.gluing, [LEFT, RIGHT.conclusion.when(gt(x, c)), eq(1, 0)], {"point": c}),
        (rules.even_and_odd, [GOAL, GOAL], {"goal": GOAL.at({even0: n0})}),
        (
            rules.even_and_odd,
            [GOAL.at({even0: even2}), GOAL.at({even0: odd})],
            {"goal": GOAL.at({even0: n0})},
        ),
        (
            rules.mean_value,
            [gt(Derivative(Derivative(x**2, x), x), 0)],
            SPAN | {"function": Derivative(x**2, x)},
        ),
        (rules.mean_value, [ge(Derivative(-1 / x, x), 0)], SPAN | {"function": -1 / x}),
        (rules.series, [], {"function": f(n0, x) - 1 - x, "end": 0}),  # Not the same for all n.
        (rules.series, [], {"function": x**n1 - x**3, "end": oo}),
        (rules.series, [], {"function": 1 / (x - 1), "end": 0}),
        (rules.series, [], {"function": exp(x**2), "end": oo}),
        (rules.series, [], {"function": Abs(x - 1), "end": 0}),
        (rules.series, [], {"function": (n0 + x) ** n0, "end": 0}),
        (rules.series, [], {"function": f(n1, 2 * x), "end": 0}),
        (rules.series, [], {"function": x, "end": 1}),
        # Under any of these, a series would pass for a constant.
        (rules.series, [], {"function": Derivative(f(n1, x), x) - f(n1, x) / x, "end": oo}),
        (rules.series, [], {"function": 1 - x * exp(1 / ((1 + x) ** n1 - 1)), "end": 0}),
        (rules.series, [], {"function": 1 + log((1 + x) ** n1 - 1), "end": 0}),
        (rules.series, [], {"function": Abs((1 + x) ** n1 - 1) - x, "end": 0}),
        (rules.series, [], {"function": total((1 + x) ** n1 * logit(k)) + 1 / x, "end": 0}),
        (rules.first_crossing, [START, gt(2, 0), AT_ZERO], {}),
        (rules.first_crossing, [START, gt(1, 0).when(gt(t, 0)), AT_ZERO], {}),
        (rules.first_crossing, [START, gt(1, 0), ge(SLOPE, 0).when(gt(x, 0), eq(G, 0))], {}),
        (rules.first_crossing, [START, gt(1, 0), lt(SLOPE, 0).when(gt(x, 0), eq(G, 0))], {}),
        (rules.first_crossing, [START, gt(1, 0), gt(SLOPE, 0).when(eq(G, 0))], {}),
        (
            rules.first_crossing,
            [START, gt(1, 0), gt(SLOPE, 0).when(gt(x, 0), gt(x, 2), eq(G, 0))],
            {},
        ),
        (
            rules.first_crossing,
            [START, gt(1, 0), gt(SLOPE, 0).when(gt(x, 0), ne(x, 1), eq(G, 0))],
            {},
        ),
        (
            rules.first_crossing,
            [START, gt(1, 0), gt(SLOPE, 0).when(gt(x, 0), lt(x, x**2), eq(G, 0))],
            {},
        ),
        (rules.gronwall, [START, gt(1, 0), ge(SLOPE, -1).when(gt(x, 0))], {"rate": -1 / G}),
        (rules.gronwall, [START, gt(1, 0), le(SLOPE, G).when(gt(x, 0))], {"rate": S.One}),
        (
            rules.induction,
            [gt(0, x).when(lt(x, 0)), gt(0, x).when(lt(x, n0 + 1), gt(0, x))],
            {"goal": gt(0, x).when(lt(x, n0))},
        ),
        (rules.cases, [gt(x, 0).when(gt(x, 0)), gt(x, 0).when(gt(t, 0), le(x, 0))], {}),
        (rules.termwise_sum, [ne(logit(i), 0)], {}),
        (rules.termwise_sum, [gt(logit(i), 0).when(gt(logit(i), 0))], {}),
        (rules.termwise_sum, [ge(total(logit(i) * logit(k)), 0)], {}),
        (rules.one_term, [le(logit(i), 0)], {}),
        (rules.one_term, [gt(logit(i), 0).when(gt(logit(i), 0))], {}),
        (rules.chain_rule, [eq(logit(i), 0).when(eq(logit(i), 0))], {"by": j}),
        (rules.chain_rule, [eq(x, larger(logit(i), 0))], {"by": j}),
        (rules.chain_rule, [eq(x, total(logit(i) * logit(k)))], {"by": j}),
        (rules.chain_rule, [eq(logit(i), logit(i))], {"by": x}),
    ],
)
def test_a_rule_refuses(rule, premises, details):
    with pytest.raises(ProofError):
        rule(*map(assumed, premises), **details)


def test_a_series_is_taken_after_the_derivatives():
    function = 1 - 2 * Derivative((1 + x) ** n1, x)
    assert rules.series(function=function, end=0).statement.right == (1 - 2 * n1, 1, 0)


def test_a_rule_takes_checked_steps_only():
    with pytest.raises(ProofError):
        rules.differentiation(eq(x, 0))


def test_the_mean_value_rule_is_strict_only_on_a_proper_span():
    rising = assumed(RISING.when(gt(c, 0)))
    strict = gt(f(odd, t), f(odd, s)).when(lt(s, t), gt(c, 0))
    weak = ge(f(odd, t), f(odd, s)).when(le(s, t), gt(c, 0))
    assert rules.mean_value(rising, **SPAN).statement == strict
    assert rules.mean_value(rising, **SPAN | {"span": le(s, t)}).statement == weak


@pytest.mark.parametrize("steps", [[], [FIRST], [gt(x, 0)]])
def test_a_proof_must_end_at_its_goal(steps):
    assert not Theorem("false", (gt(x, 0),), lambda goal: steps).check().verdict.holds


def test_the_order_of_a_probability_is_shown_unless_it_is_n():
    assert PLAIN.statement(eq(p(0, i), p(n0, i))) == "for n ≥ 0: p_i^{(0)} = p_i"


@pytest.mark.parametrize(
    "goal",
    [
        gt(x + t, 1).when(gt(x + t, 2)),
        ge(c * (1 - c), 0).when(ge(c, 0), le(c, 1)),
        le(Abs(x + t), Abs(x) + Abs(t)),
        eq(Derivative(x**3 * exp(t), x, 2), 6 * x * exp(t)),
        eq(Derivative(x * Derivative(t * s, t), x), s),
        eq(Derivative(1 / x, x), -1 / x**2).when(gt(x, 0)),
        eq(Derivative(x**n0, x), n0 * x**n0 / x).when(ne(x, 0)),
        eq(exp(x / 2) ** 2 * exp(x / 3) ** 3, exp(x + t) * exp(x - t)),
        eq(exp(x), exp(t) * exp(s)).when(eq(t + s, x)),
        eq((-x) ** odd, -(x**odd)),
        le(x**n1, t**n1).when(ge(x, 0), le(x, t)),
        ge(n0 * (n0 - 1), 0),
        eq((1 + 2**n0) * 3**n0, 3**n0 + 6**n0),
    ],
)
def test_algebra_accepts(goal):
    assert algebra(goal).statement == goal
    with pytest.raises(ProofError):
        algebra(goal.conclusion.negated().when(*goal.given))


def test_work_is_bounded_by_a_count():
    facts = Facts([gt(x**5 * t - s**3 * c, 1), lt(t**4 + s**4 + c**4 + x**4, 3)])
    hard = facts.formula(gt(x * t * s * c, 1))
    assert facts.allow(hard, work=100).feasibility is Feasibility.TOO_HARD

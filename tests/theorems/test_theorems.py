"""Every theorem is proved, and the same proof rejects a false variant of it."""

from dataclasses import replace

import pytest
from sympy import Derivative, Integer, exp, factorial

from taylorcert.claims import Verdict
from taylorcert.theorems import rules
from taylorcert.theorems.catalogue import THEOREMS
from taylorcert.theorems.core import evaluate
from taylorcert.theorems.core.statements import SIGNS, eq, ge, gt, le, lt
from taylorcert.theorems.core.terms import (
    K,
    c,
    clamped,
    df,
    dkf,
    even0,
    even2,
    f,
    i,
    j,
    k,
    logit,
    n0,
    n1,
    odd,
    p,
    root,
    s,
    shifted_max,
    t,
    top,
    total,
    x,
    x_star,
)
from taylorcert.theorems.statements import ProofError
from taylorcert.theorems.steps import Basis, Step, algebra
from taylorcert.theorems.theorem import Theorem, theorem

n = even2
GRADIENT = THEOREMS["gradient"].goals[0]
BEFORE, AFTER, _ = THEOREMS["taylor-no-shift"].goals
TRUNCATION = THEOREMS["truncation-error"].goals[0]
INVARIANT, _, STRICT, ANY_PEAK, ERROR, IMPROVES = THEOREMS["anchored-error"].goals

# The theorem, which of its goals to replace, and with what.
FALSE_VARIANTS = [
    ("derivative", 0, eq(df(n1, x), f(n1, x))),
    ("derivative", 0, eq(df(n1, x), -f(n1 - 1, x))),
    ("critical-point", 0, eq(f(n0, x) - df(n0, x), x**n0 / factorial(n0 + 1))),
    ("critical-point", 1, eq(f(n0, x), -(x**n0) / factorial(n0)).when(eq(df(n0, x), 0))),
    ("positivity", 0, gt(f(odd, x), 0)),
    ("positivity", 0, ge(f(even0, x), 1)),
    ("unique-minimum", 1, lt(df(n, x), 0).when(le(x, x_star(n)))),
    ("unique-minimum", 3, gt(f(n, x), f(n, x_star(n)))),
    ("odd-root", 1, gt(f(odd, x), 0).when(lt(x, root(odd)))),
    ("minimiser-bounds", 0, gt(x_star(n), 1 - n)),
    ("minimiser-bounds", 1, lt(x_star(n), -1)),
    ("minimiser-bounds", 2, gt(x_star(n + 2), x_star(n))),
    ("remainder", 1, gt(f(odd, x), exp(x)).when(lt(x, 0))),
    ("remainder", 2, gt(f(even0, x), exp(x)).when(gt(x, 0))),
    ("monotone-clamp", 1, le(f(n, x), f(n, t)).when(le(x, t))),
    ("monotone-clamp", 1, lt(clamped(n, x), clamped(n, t)).when(lt(x, t))),
    ("distribution", 0, gt(p(odd, i), 0)),
    ("distribution", 1, eq(total(p(n, k)), K)),
    ("distribution", 4, le(p(n, i), p(n, j)).when(le(logit(i), logit(j)))),
    ("gradient", 0, GRADIENT.at({n - 1: n})),
    ("gradient", 0, replace(GRADIENT, right=-GRADIENT.right)),
    ("softmax-shift", 2, lt(exp(logit(i) - logit(top)), 1)),
    ("softmax-shift", 4, le(total(exp(logit(k) - logit(top))), K - 1)),
    ("taylor-no-shift", 1, replace(AFTER, right=BEFORE.right)),
    ("convexity", 0, ge(dkf(n, x, 2), 1)),
    ("convexity", 0, gt(dkf(odd, x, 2), 0)),
    ("truncation-error", 0, replace(TRUNCATION, right=TRUNCATION.right / exp(abs(x)))),
    ("truncation-error", 0, replace(TRUNCATION, relation="<")),
    (
        "anchored-error",
        0,
        replace(INVARIANT, left=INVARIANT.left.xreplace({shifted_max(t): logit(top)})),
    ),
    ("anchored-error", 2, STRICT.conclusion.when(lt(logit(i), logit(j)))),
    ("anchored-error", 3, replace(ANY_PEAK, right=1 - exp(-c) * f(n, c))),
    ("anchored-error", 4, replace(ERROR, right=ERROR.right.xreplace({n - 1: n}))),
    ("anchored-error", 5, replace(IMPROVES, relation="<")),
]


def with_goal(name, place, goal):
    goals = list(THEOREMS[name].goals)
    goals[place] = goal
    return replace(THEOREMS[name], goals=tuple(goals))


@pytest.mark.parametrize("name", THEOREMS)
def test_proved_on_conditions_that_can_be_met(name):
    claim = THEOREMS[name].check()
    assert (claim.verdict, claim.detail) == (Verdict.PROVED, "")


def test_each_theorem_has_a_false_variant():
    assert {name for name, _, _ in FALSE_VARIANTS} == set(THEOREMS)


@pytest.mark.parametrize(("name", "place", "goal"), FALSE_VARIANTS)
def test_a_false_variant_is_refuted(name, place, goal):
    claim = with_goal(name, place, goal).check()
    assert claim.verdict is Verdict.REFUTED
    assert claim.counterexample


@pytest.mark.parametrize("name", THEOREMS)
def test_no_goal_survives_negation(name):
    for place, goal in enumerate(THEOREMS[name].goals):
        if goal.relation in SIGNS:
            opposite = goal.conclusion.negated().when(*goal.given)
            assert not with_goal(name, place, opposite).check().verdict.holds


def test_a_true_statement_without_a_proof_is_undecided():
    claim = with_goal("derivative", 0, eq(df(2, x), 1 + x)).check()
    assert claim.verdict is Verdict.UNDECIDED


def test_a_false_step_that_passed_its_check_is_caught_on_numbers():
    faulty = Step(gt(f(odd, x), 0), Basis.ALGEBRA, "algebra")
    claim = Theorem("true", (gt(x**2, -1),), lambda goal: [algebra(goal, faulty)]).check()
    assert claim.verdict is Verdict.UNDECIDED
    assert "a fault in taylorcert" in claim.detail


def test_every_comparison_in_the_proofs_is_evaluated_somewhere():
    for each in THEOREMS.values():
        for line in each.lines():
            statement = line.step.statement
            if statement.relation in SIGNS:
                gap = statement.left - statement.right if statement.variables else Integer(0)
                assert any(evaluate.truth(lt(gap, 10**9), at) for at in evaluate.grid(statement))


@pytest.mark.parametrize(
    "conditions",
    [[gt(x, 1), lt(x, 0)], [lt(x**2, 0)], [lt(exp(x), 0)], [lt(n0, 0)], [lt(f(even0, x), 0)]],
)
def test_contradictory_conditions_are_reported(conditions):
    positive = [THEOREMS["positivity"].step] if even0 in conditions[0].variables else []
    absurd = theorem("absurd", le(1, 0).when(*conditions))(lambda goal: [algebra(goal, *positive)])
    claim = absurd.check()
    assert claim.verdict is Verdict.UNDECIDED
    assert "the conditions contradict each other" in claim.detail


def test_conditions_that_no_point_is_seen_to_meet_are_named():
    goal = gt(x, 5).when(gt(x, 6), lt(exp(x), 1))
    assert "no point was found" in theorem("far", goal)(lambda goal: [algebra(goal)]).check().detail


def test_one_is_not_at_most_zero():
    """t = s was once written in under the inner derivatives, so that the slope s passed for 0."""
    g = x * (Derivative(s * s, s) - Derivative(t * s, t))

    @theorem("absurd", le(1, 0))
    def absurd(goal):
        slope = algebra(le(Derivative(g, x), 0).when(eq(t, s)))
        rise = rules.mean_value(slope, function=g, variable=x, span=lt(0, 1))
        return [algebra(goal, algebra(le(s, 0).when(eq(t, s)), rise).at({s: 1, t: 1}))]

    assert absurd.check().verdict is Verdict.REFUTED


def test_parts_are_cited_by_label():
    unique = THEOREMS["unique-minimum"]
    assert unique["falls"].statement == lt(df(n, x), 0).when(lt(x, x_star(n)))
    assert unique["falls"] is unique.parts[1]
    with pytest.raises(ProofError, match="falls"):
        unique.at({x: 0})

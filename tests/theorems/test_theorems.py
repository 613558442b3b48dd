"""Every theorem is proved, and the same proof rejects a false variant of it."""

import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from sympy import exp, factorial

from taylorcert.claims import Verdict
from taylorcert.theorems.catalogue import THEOREMS
from taylorcert.theorems.core import evaluate
from taylorcert.theorems.core.statements import SIGNS, eq, ge, gt, le, lt
from taylorcert.theorems.core.terms import (
    K,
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
    odd,
    p,
    root,
    t,
    top,
    total,
    x,
    x_star,
)
from taylorcert.theorems.scripts import check_as_written, proof_text

PROOFS = Path(__file__).parents[2] / "proofs"
n = even2
GRADIENT = THEOREMS["gradient"].goals[0]
BEFORE, AFTER, _ = THEOREMS["taylor-no-shift"].goals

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
]


def with_goal(name, place, goal):
    goals = list(THEOREMS[name].goals)
    goals[place] = goal
    return replace(THEOREMS[name], goals=tuple(goals))


@pytest.mark.parametrize("name", THEOREMS)
def test_proved_and_true_wherever_it_can_be_evaluated(name):
    assert THEOREMS[name].check().verdict is Verdict.PROVED
    for line in THEOREMS[name].lines():
        assert evaluate.counterexample(line.step.statement) is None, str(line)


def test_each_theorem_has_a_false_variant():
    assert {name for name, _, _ in FALSE_VARIANTS} == set(THEOREMS)
    assert len(THEOREMS) == 12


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


@pytest.mark.parametrize("name", THEOREMS)
def test_its_script_runs(name, capsys):
    with pytest.raises(SystemExit) as stop:
        runpy.run_path(str(PROOFS / f"{name.replace('-', '_')}.py"), run_name="__main__")
    assert stop.value.code == 0
    assert "1 proved" in capsys.readouterr().out


def test_a_script_fails_if_its_text_was_changed(capsys):
    text = proof_text(THEOREMS["positivity"])
    assert check_as_written("positivity", text.replace("even n ≥ 0", "n ≥ 0")) == 1
    assert "does not say what was checked" in capsys.readouterr().out


def test_a_script_fails_if_its_theorem_does(monkeypatch):
    text = proof_text(THEOREMS["positivity"])
    monkeypatch.setitem(THEOREMS, "positivity", with_goal("positivity", 0, gt(f(odd, x), 0)))
    assert check_as_written("positivity", text) == 1

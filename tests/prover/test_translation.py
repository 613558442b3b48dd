"""A claim's statements say what the procedure for one order takes the claim to say."""

import math

import pytest
from flint import fmpq

from taylorcert.parsing.problem import read_problem
from taylorcert.prover.every_order.search import prove_every_order
from taylorcert.prover.every_order.translation import goals_of
from taylorcert.prover.orders import allowed_orders
from taylorcert.prover.verdicts import decide_order
from taylorcert.theorems.core.evaluate import truth
from taylorcert.theorems.core.point import Point
from taylorcert.theorems.statements import ProofError
from taylorcert.theorems.terms import n0, x


@pytest.mark.parametrize(
    ("claim", "conditions"),
    [
        ("sinh(x) > n/2", ""),
        ("cosh(x) > n + 1/3", ""),
        ("tanh(x) > n/3 + 1/9", ""),
        ("f(2, x) > n + 1/7", ""),
        ("(-2*x/3)^n > 1/2", ""),
        ("diff(x*f(n, -x), x, 2) > -1", ""),
        ("(x - n)/(x - n) > 0", ""),
        ("x^(-1)*x + n > 0", ""),
        ("x > n", "1/(x - 1/2) < 0"),
    ],
)
def test_the_statements_fail_just_where_the_claim_does(claim, conditions):
    goals = goals_of(read_problem(claim, conditions), n0)
    for n in range(3):
        for place in (-2, 0, 1, 3):
            here = ", ".join(filter(None, [conditions, f"x = {place}"]))
            exact = decide_order(read_problem(claim, here), n, proof=False)
            point = Point({n0: fmpq(n), x: fmpq(place)})
            fails = any(truth(goal, point) is False for goal in goals)
            assert fails == (exact is not None and exact.verdict == "refuted")


@pytest.mark.parametrize("claim", ["0*(n - 1)! + 1 > 0", "0*f(n - 1, x) + 1 > 0"])
def test_a_term_with_no_value_is_noticed_though_it_cancels(claim):
    with pytest.raises(ProofError):
        goals_of(read_problem(claim), n0)


def test_a_high_start_keeps_its_parity():
    problem = read_problem("(-1)^n*f(n, x) > 0", "odd n > 1000, x > 0")
    outcome = prove_every_order(problem, allowed_orders(problem), math.inf)
    assert outcome is None or outcome.verdict == "refuted"


def test_no_order_falls_between_the_low_ones_and_the_proof():
    problem = read_problem("n*f(n, x) > 0", "x > 0")
    outcome = prove_every_order(problem, allowed_orders(problem), math.inf)
    assert outcome.counterexample["n"] == 0

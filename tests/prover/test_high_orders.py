"""Counterexamples past the orders that are decided one by one."""

import math
from fractions import Fraction

import mpmath
import pytest
from flint import fmpq

from taylorcert.parsing.problem import read_problem
from taylorcert.prover.every_order.high_orders import refutation_at
from taylorcert.prover.every_order.hunt import hunt
from taylorcert.prover.every_order.search import prove_every_order
from taylorcert.prover.every_order.translation import translated
from taylorcert.prover.orders import allowed_orders
from taylorcert.prover.verdicts import decide_order
from taylorcert.theorems.terms import orders_from


def hunted(claim, conditions):
    problem = read_problem(claim, conditions)
    return hunt(problem, allowed_orders(problem))


def at(claim, conditions, n, x):
    return refutation_at(translated(read_problem(claim, conditions), orders_from(n)), n, fmpq(x))


def poisson(n, x):
    return mpmath.gammainc(n + 1, x, regularized=True)


@pytest.mark.parametrize(
    ("claim", "conditions", "fails"),
    [
        ("f(n, x)*(5000 - n) > 0", "even n", lambda n, x: n >= 5000 and n % 2 == 0),
        ("(n - 777)^2*f(n, x) > 0", "x >= 0", lambda n, x: n == 777 and x >= 0),
        ("f(n, x) + 1/(x^2 + (n - 200)^2) > 0", "even n", lambda n, x: (n, x) == (200, 0)),
        (
            "exp(-x)*f(n, x) >= 0.505",
            "0 <= x <= n",
            lambda n, x: x <= n and poisson(n, float(x)) < 0.505,
        ),
        (
            "f(n, x) > 1e-150",
            "even n",
            lambda n, x: sum(x**k / math.factorial(k) for k in range(n + 1)) * 10**150 <= 1,
        ),
    ],
)
def test_the_hunt_finds_a_real_counterexample(claim, conditions, fails):
    example = hunted(claim, conditions).counterexample
    assert fails(example["n"], Fraction(example["x"]))


@pytest.mark.parametrize(
    ("claim", "conditions"),
    [
        ("exp(-x)*f(n, x) >= 1/2", "0 <= x <= n"),
        ("f(n, x)*(5000 - n) > 0", "even n < 5000"),
        ("f(n, x)*(5001 - n)^2 > 0", "even n"),
    ],
)
def test_the_hunt_leaves_a_true_claim_alone(claim, conditions):
    assert hunted(claim, conditions) is None


def test_the_search_prefers_the_least_low_order():
    problem = read_problem("f(n, x) > 1e-6", "even n")
    assert prove_every_order(problem, allowed_orders(problem), math.inf).counterexample["n"] == 50


@pytest.mark.parametrize(
    ("claim", "conditions", "x"),
    [
        ("f(n, x) < 0", "x > 1", 1),
        ("f(n, x) < 0", "x/x > 0", 0),  # The condition has no value.
        ("f(n, x) < 0", "f(n, x) > exp(x)", 1),  # No ball decides the condition, which is false.
        ("f(n, x) < exp(x)", "", 1),  # Nor the claim, which is true.
        ("f(n, x) >= 1", "", 0),
    ],
)
def test_a_point_refutes_only_if_that_is_sure(claim, conditions, x):
    assert at(claim, conditions, 2000, x) is None


@pytest.mark.parametrize("x", [-7, -1, 0, 3])
@pytest.mark.parametrize(
    "claim", ["diff(f(n, x), x) > 1/5", "diff(f(n + 1, -x), x, 2) > 1", "diff(f(n, x), x, 6) > 0"]
)
def test_a_point_agrees_with_the_procedure_for_one_order(claim, x):
    exact = decide_order(read_problem(claim, f"x = {x}"), 5, proof=False)
    assert (at(claim, "", 5, x) is not None) == (exact.verdict == "refuted")

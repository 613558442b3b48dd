"""Proofs for every order, held to the procedure for one order."""

import math
import re
import subprocess
import time

import pytest
from every_order_claims import FALSE, TRUE
from programs import require

import taylorcert as tc
from taylorcert.parsing.problem import read_problem
from taylorcert.prover.every_order.search import prove_every_order
from taylorcert.prover.every_order.translation import goals_of
from taylorcert.prover.orders import allowed_orders
from taylorcert.prover.verdicts import decide_order
from taylorcert.theorems.automatic.search import automatically
from taylorcert.theorems.statements import ProofError
from taylorcert.theorems.terms import orders_from

ALZER = next(each for each in TRUE if "(n + 1)/(n + 2)*(exp(x)" in each[0])
MESSERLI = next(each for each in TRUE if "> 2*(" in each[0])
# Every other one, to keep the suite quick.
SAMPLE = list(dict.fromkeys([*TRUE[::2], ALZER, MESSERLI]))


def search(claim, conditions, deadline=math.inf):
    problem = read_problem(claim, conditions)
    return prove_every_order(problem, allowed_orders(problem), deadline)


# Each needs a chain of estimates, the variances, or a wider claim.
ESTIMATED = [
    ("abs(f(n, x) - exp(x)) <= 1/2^n", "n >= 1, 0 <= x <= n/8"),
    ("f(n, x) >= 0.99*exp(x)", "n >= 20, 0 <= x <= n/2"),
    ("exp(-x)*f(n, x) <= 1/2^n", "n >= 1, x >= 4*n"),
    ("f(n, x) <= (4*x/n)^n", "n >= 1, x >= n"),
    ("f(n, x) <= 3^n*exp(x/3)", "x >= 0"),
    ("exp(x) - f(n, x) <= (3*x/(n + 1))^(n + 1)", "0 <= x <= 1"),
    ("diff(x*(1 - x^n/n!/f(n, x)), x) > 0", "n >= 1, x = 2"),
    ("(n/3)^n <= n! <= n^n", "n >= 1"),
    ("exp(-x)*f(n, x) <= x/(x + (x - n)^2)", "n >= 0, x > n"),
    ("1 - exp(-x)*f(n - 1, x) <= x/(n - x)^2", "n >= 1, 0 < x < n"),
]


@pytest.mark.parametrize(("claim", "conditions"), [*SAMPLE, *ESTIMATED])
def test_a_true_claim_is_proved_and_holds_at_single_orders(claim, conditions):
    assert search(claim, conditions).verdict == "proved"
    problem = read_problem(claim, conditions)
    orders = allowed_orders(problem)
    for n in (orders.first + orders.stride * k for k in (0, 3, 10) if orders.first < 100):
        outcome = decide_order(problem, n, proof=False)
        assert outcome is None or outcome.verdict == "proved"


@pytest.mark.parametrize(("claim", "conditions"), FALSE)
def test_a_false_claim_is_refuted_and_the_search_alone_does_not_prove_it(claim, conditions):
    report = tc.prove(claim, conditions, timeout=None)
    assert report.verdict == "refuted"
    problem, n = read_problem(claim, conditions), report.counterexample["n"]
    with pytest.raises(ProofError):
        for goal in goals_of(problem, orders_from(n, allowed_orders(problem).stride)):
            automatically(goal)


@pytest.mark.parametrize(
    ("claim", "conditions"),
    [
        ("f(n, x) > 0", "n != 1, n != 3, n != 5, n != 7, n != 9"),
        ("f(n, x)*(n - 5000)/(n - 5000) > 0", "even n"),
        ("f(n, x)*(5000 - n) > 0", "even n"),
    ],
)
def test_holding_at_many_orders_is_no_proof(claim, conditions):
    outcome = search(claim, conditions)
    assert outcome is None or outcome.verdict == "refuted"


def test_the_search_keeps_to_its_deadline():
    assert search(*ALZER, deadline=time.monotonic()) is None


def test_the_explanation_numbers_its_steps_and_covers_the_low_orders():
    report = tc.prove("f(n, x)*f(n, -x) >= 1", "even n >= 0", timeout=None)
    assert re.fullmatch(
        r"for every even n ≥ 2 in \d+ checked steps, and for n = 0 one by one",
        report.claims[0].detail,
    )
    text = " ".join(report.explanation.split())
    assert re.search(r"\(\d+\) For even n ≥ 2: f_n\(−x\)·f_n\(x\) ≥ 1, by cases from", text)
    assert "First crossing. If a smooth g" in text
    assert "Order 0." in text


def test_the_latex_of_a_proof_compiles(tmp_path):
    claims = ALZER, ("abs(exp(x) - f(n, x)) <= 3/(n + 1)!", "abs(x) <= 1")
    body = "\n\n".join(tc.prove(*each, timeout=None).latex for each in claims)
    page = (
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "proof.tex").write_text(page, "utf-8")
    command = [require("pdflatex"), "-interaction=nonstopmode", "proof.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout

"""`verify`, and its independent check of single orders."""

import json
import sys
from decimal import Decimal
from fractions import Fraction
from math import factorial
from types import SimpleNamespace

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy.abc import x

import taylorcert as tc
from taylorcert.claims import Claim, Verdict
from taylorcert.theorems import single_orders
from taylorcert.theorems.catalogue import COMPUTATIONS, THEOREMS, Computation
from taylorcert.theorems.roots import count_real_roots


def test_the_default_run(cli):
    status, out, _ = cli("verify", "--json")
    claims = json.loads(out)["claims"]
    assert status == 0
    names = [*THEOREMS, *(name for name, each in COMPUTATIONS.items() if each.quick)]
    assert [c["name"] for c in claims] == [*names, *(f"order-{n}" for n in range(2, 101, 2))]
    assert {c["verdict"] for c in claims} == {"proved"}
    for claim in claims[len(names) :]:
        low, high = map(Decimal, claim["isolating_interval"])
        assert low < tc.minimum(claim["n"]).x_star < high


def test_explain_says_which_steps_rest_on_a_rule(cli):
    status, out, _ = cli("verify", "positivity", "--explain")
    assert status == 0
    assert "[rule: extreme value theorem, from 4, 5]" in out
    assert "named rules in these steps: leading term," in " ".join(out.split())


def test_the_default_orders_share_a_line_unless_they_are_asked_for(cli):
    assert "order-8" not in cli("verify").out
    assert "each of 50 even orders from 2 to 100" in cli("verify").out
    assert cli("verify", "--orders", "2..8").out.count("order-") == 4


def test_a_default_order_that_fails_is_shown(monkeypatch):
    true = single_orders.taylor_poly
    monkeypatch.setattr(single_orders, "taylor_poly", lambda n: true(n) - int(n == 8))
    assert "refuted    order-8" in repr(tc.verify())


def test_it_all_fits_80_columns(cli):
    assert max(map(len, cli("verify", "--explain").out.splitlines())) <= 80


def test_a_computation_is_named_like_a_theorem(monkeypatch):
    module = SimpleNamespace(sums=lambda: Claim("slow-sum", "1 + 1 = 3", Verdict.UNDECIDED))
    monkeypatch.setitem(sys.modules, "arithmetic", module)
    monkeypatch.setitem(COMPUTATIONS, "slow-sum", Computation("slow-sum", "arithmetic:sums", False))
    assert not tc.verify("Slow_Sum")
    assert tc.verify(orders=2)


@pytest.mark.parametrize("n", [1, 3, 99])
def test_an_odd_order_is_refuted_by_a_true_counterexample(cli, n):
    status, out, _ = cli("verify", "derivative", "--orders", n, "--json")
    claim = json.loads(out)["claims"][-1]
    point = Fraction(claim["counterexample"]["x"])
    assert (status, claim["verdict"]) == (1, "refuted")
    assert sum(point**k / factorial(k) for k in range(n + 1)) < 0


@pytest.mark.parametrize("shift", ["1e-3", "1e-30", "-1e-30"])
def test_a_false_enclosure_is_refuted(monkeypatch, shift):
    bounds = [Fraction(end) + Fraction(shift) for end in tc.minimum(8).x_star_bounds]
    monkeypatch.setattr(single_orders, "minimum", lambda n: SimpleNamespace(x_star_bounds=bounds))
    assert single_orders.check_order(8).claim.verdict == "refuted"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [(-1, "no real root"), (x**2 / 1000, "f_8′ = f_7"), (-9 * x**2, "one real root")],
)
def test_a_false_polynomial_is_refuted(monkeypatch, change, complaint):
    true = single_orders.taylor_poly
    monkeypatch.setattr(single_orders, "taylor_poly", lambda n: true(n) + change * int(n == 8))
    claim = single_orders.check_order(8).claim
    assert claim.verdict == "refuted"
    assert complaint in claim.detail


@given(st.lists(st.integers(-4, 4), min_size=1, max_size=9).filter(any))
def test_sturm_counts_agree_with_sympy(coefficients):
    polynomial = sympy.Poly(coefficients, x, domain="QQ")
    assert count_real_roots(polynomial) == len(set(polynomial.real_roots()))


@pytest.mark.parametrize("name", ["Unique_Minimum", "proofs/unique_minimum.py"])
def test_names_as_people_type_them(name):
    assert [claim.name for claim in tc.verify(name).claims] == ["unique-minimum"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["positivty"], "did you mean positivity?"),
        (["8"], "--orders"),
        (["--orders", "2002"], "limit is 2,000"),
        (["--orders", "2..2000"], "cost more than the limit"),
        (["--orders", "0"], "not positive"),
    ],
)
def test_refusals(refusal, arguments, cause):
    assert cause in refusal("verify", *arguments)


def test_a_notebook_gets_escaped_html():
    assert "f_n(x) &gt; 0" in tc.verify("positivity")._repr_html_()


def test_the_polynomial():
    assert tc.taylor_polynomial(9) == sympy.exp(x).series(x, 0, 10).removeO()
    for bad in (-1, 2.5, 10**6):
        with pytest.raises(tc.InputError):
            tc.taylor_polynomial(bad)

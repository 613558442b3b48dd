"""`tc.prove` and its command: orders, the timeout and the written proof."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from programs import require

import taylorcert as tc
from taylorcert.prover import worker

CLAIMS = json.loads(Path(__file__).with_name("claims.json").read_text("utf-8"))
ENDLESS = "(x^128 - 2*(2^1000*x - 1)^2)^2 + 2^-4000 > 0"


@pytest.fixture
def no_search(monkeypatch):
    """Only single orders are decided."""
    monkeypatch.setattr("taylorcert.prover.every_order.search.prove_every_order", lambda *_: None)


def test_the_command(cli):
    status, out, _ = cli("prove", "-x <= exp(-x) - 1", "--for", "-1 < x", "--for", "x < 1")
    assert (status, out) == (0, "proved     claim: -x <= exp(-x) - 1 for -1 < x, x < 1\n1 proved\n")
    status, out, _ = cli("prove", "f(n, x) > 1e-6", "--for", "even n", "--json")
    report = json.loads(out)
    assert (status, list(report), report["ok"]) == (1, ["ok", "claims"], False)
    assert [claim["counterexample"]["n"] for claim in report["claims"]] == [50]
    assert "Rolle" in cli("prove", "exp(x) > x", "--explain").out
    assert "Rolle" in json.loads(cli("prove", "exp(x) > x", "--explain", "--json").out)["latex"]


@pytest.mark.parametrize("seconds", [0, -1, "nan", "inf"])
def test_a_bad_timeout(refusal, seconds):
    assert "timeout" in refusal("prove", "x = x", "--timeout", seconds)


def test_bad_input_that_only_the_worker_finds(refusal):
    assert "nothing meets" in refusal("prove", "x = x", "--for", "x^2 < 0")


def test_the_timeout_stops_a_long_computation_and_the_next_claim_is_served():
    report = tc.prove(ENDLESS, timeout=0.2)
    assert (report.verdict, report["claim"].detail) == ("undecided", "the timeout of 0.2 s ran out")
    assert tc.prove("exp(x) > 0")


def test_a_worker_that_has_died_is_replaced():
    assert tc.prove("exp(x) > 0")
    for process in worker._idle:
        process.kill()
        process.wait()
    assert tc.prove("exp(x) > 0")


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(3) as pool:
        reports = pool.map(lambda k: tc.prove(f"x != {k}"), range(30))
    assert [report.counterexample for report in reports] == [{"x": str(k)} for k in range(30)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_has_its_own_worker_and_nothing_imports_sympy():
    program = """
import os, sys, taylorcert as tc
from taylorcert import audit
assert tc.prove("exp(x) > x") and tc.prove("exp(x) > x", timeout=None)
assert audit.polynomial("1, 1, 1/2", (0, 1), approximates="exp")
assert not {"sympy", "z3", "numpy"} & set(sys.modules)
child = os.fork()
assert all(tc.prove(f"x != {child + k}").counterexample == {"x": str(child + k)} for k in range(50))
if child:
    assert os.waitpid(child, 0)[1] == 0 and tc.prove("exp(x) > x")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_many_orders_are_no_proof(no_search):
    report = tc.prove("x^n >= 0", "even n", timeout=None)
    assert report.verdict == "undecided"
    assert "proved one by one for n = 0, 2, …, " in report["claim"].detail


def test_an_order_past_the_limit_is_named_as_the_cause(no_search):
    report = tc.prove("f(n, x) > 0", "n = 2001", timeout=None)
    assert report.verdict == "undecided"
    assert "limit of 1,024" in report["claim"].detail


@pytest.mark.parametrize(
    ("claim", "remark"),
    [("1/x != 0", ". It holds"), ("n/x < 1", ". At this order it holds"), ("1/(x - x) > 0", None)],
)
def test_a_gap_promises_no_more_than_was_decided(claim, remark):
    detail = tc.prove(claim, timeout=None)["claim"].detail
    assert remark in detail if remark else "holds" not in detail


def test_a_claim_that_fails_only_at_high_orders(no_search):
    assert tc.prove("x^n < 2^700", "0 <= x <= 2", timeout=None).counterexample["n"] >= 700


@pytest.mark.parametrize(
    ("claim", "conditions", "example"),
    [
        ("f(n, x) > 1e-6", "even n < 50", None),
        ("f(n, x) > 1e-6", "even n <= 50", {"n": 50, "x": "-14"}),
        ("f(n, x) > 0", "1 < n < 5, n != 3", None),
        ("f(n, x) > 0", "n = 8", None),
        ("exp(x) > x", "n >= 3", None),
        ("x < 10", "x < n", {"n": 11, "x": "10"}),
        ("f(n - 1, x) > 0", "x >= 0", {"n": 0, "x": "0"}),
        ("1/(n - 7) != 0", "", {"n": 7, "x": "0"}),
    ],
)
def test_the_orders_that_the_conditions_allow(no_search, claim, conditions, example):
    report = tc.prove(claim, conditions, timeout=None)
    assert (report.verdict, report.counterexample) == ("refuted" if example else "proved", example)


def test_a_notebook_gets_latex():
    report = tc.prove("exp(-x) < 1 - x/2", "0 < x <= 1.5936", timeout=None)
    assert report._repr_html_() is None
    assert report._repr_markdown_().startswith(r"**Proved.** $e^{-x} < 1 - \frac{x}{2}")


def test_the_latex_compiles(tmp_path):
    cases = [case for case in CLAIMS if not case["all_orders"]]
    pages = [tc.prove(case["claim"], case["given"], timeout=None).latex for case in cases]
    pages.append(tc.prove("1/(f_2(x)^2 - 1) < 9", timeout=None).latex)
    pages.append(tc.prove("f(n, x) > 0", "even n < 20", timeout=None).latex)
    preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "proofs.tex").write_text(
        "\n\n".join([preamble, *pages, r"\end{document}"]), "utf-8"
    )
    command = [require("pdflatex"), "-halt-on-error", "-draftmode", "proofs.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout[-600:]

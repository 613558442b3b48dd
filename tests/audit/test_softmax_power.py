"""The power of `audit softmax`: it passes five designs, and refutes every mutant of them."""

import numpy as np
import pytest
from flint import arb
from softmax_designs import DESIGNS, MUTANTS, blocked, online, vectorised

import taylorcert as tc
from taylorcert import audit
from taylorcert.audit.softmax_code import checks, inputs, report, trials
from taylorcert.audit.softmax_code.reference import Softmax
from taylorcert.balls.precision import working_precision


@pytest.fixture(scope="module")
def made_once():
    """Every audit makes the same rows."""
    made, make = {}, inputs.Inputs._batches

    def batches(self, lengths, *makers):
        for length in lengths:
            key = self._fmt, length, *(each.__name__ for each in makers)
            if key not in made:
                (made[key],) = make(self, [length], *makers)
            yield made[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inputs.Inputs, "_batches", batches)
        yield


@pytest.mark.parametrize("design", DESIGNS)
def test_a_design_passes(design, made_once, in_process):
    found = audit.softmax(design())
    assert found, found


@pytest.mark.parametrize(("design", "bug"), MUTANTS)
def test_a_mutant_is_refuted(design, bug, monkeypatch, made_once, in_process):
    def up_to_the_first_fault(checks, findings=report._findings):
        for finding in findings(checks):
            yield finding
            if finding[-1]:
                return

    monkeypatch.setattr(trials, "shrunk", lambda row, fails: row)
    monkeypatch.setattr(report, "_findings", up_to_the_first_fault)
    runs, *_, last = audit.softmax(design(bug)).claims
    assert (runs.verdict, last.verdict) == ("passed", "refuted")


@pytest.mark.parametrize(
    ("function", "claim", "x"),
    [
        (online("masked start", size=4), "mask", "[[-inf, -inf, -inf, -inf, 0]]"),
        (blocked("drops last block"), "values", "[[0]*128]"),
        (vectorised("NaN is a mask"), "nan", "[[nan, 0]]"),
    ],
)
def test_a_counterexample_is_shrunk(function, claim, x, monkeypatch):
    monkeypatch.setattr(checks, "LENGTHS", [n for n in inputs.LENGTHS if n < 256])
    assert audit.softmax(function, dtypes="float64")[claim].counterexample["x"] == x


def in_balls(model, row):
    """The probabilities from the definition."""
    z = [x for x in row if x is not None]
    if model.order is None:
        weights = [x.exp() for x in z]
    else:
        if model.anchor or model.monotone:
            lowest = arb(str(tc.minimum(model.order, digits=40).x_star))
            peak = -lowest * arb(len(z) - 1).root(model.order)
            shift = peak - max(z) if model.anchor else 0
            z = [(x + shift).max(lowest) for x in z]
        weights = [sum(x**k / arb.fac_ui(k) for k in range(model.order + 1)) for x in z]
    return [w / sum(weights) for w in weights]


@pytest.mark.parametrize("scale", [1, 30, 1e30])
@pytest.mark.parametrize(
    "model",
    [Softmax(), Softmax(2), Softmax(5), Softmax(64), Softmax(16, True), Softmax(32, anchor=True)],
    ids=str,
)
def test_the_reference_agrees_with_ball_arithmetic(model, scale):
    random = np.random.default_rng(0)
    scale = scale if model.order else min(scale, 30)
    x = np.append(random.normal(0, scale, 9), -np.inf)
    v = np.append(random.normal(size=9), 0)
    with working_precision(1000):
        row, step = [*map(arb, x[:-1])], arb(2) ** -40 * scale
        p = in_balls(model, row)
        moved = (in_balls(model, [*row[:i], row[i] + step, *row[i + 1 :]]) for i in range(9))
        slopes = [sum((b - a) * w for a, b, w in zip(p, q, v, strict=False)) / step for q in moved]
        p, slopes = ([*map(float, each), 0] for each in (p, slopes))
    assert model(x).p == pytest.approx(p, rel=1e-12, abs=0)
    assert model.pull_back(x, v, False) == pytest.approx(slopes, rel=1e-6, abs=1e-10 / scale)

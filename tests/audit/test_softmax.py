"""`audit softmax` names each fault seen in public code, and passes what is right."""

import json
from math import factorial

import jax
import numpy as np
import pytest
import scipy.special
import torch

import taylorcert as tc
from taylorcert import audit
from taylorcert.torch import TaylorSoftmax


def polynomial(x, order=2):
    return sum(x**k / factorial(k) for k in range(order + 1))


def normalised(weights):
    return weights / weights.sum(-1, keepdims=True)


def weights(x):
    return np.where(x == -np.inf, 0, tc.taylor_exp(x))


def masked_afterwards(x):
    wide = x.double()
    return normalised(torch.where(x == -torch.inf, 0, polynomial(wide))).to(x.dtype)


class OrdinaryBackward(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.p = tc.taylor_softmax(x)
        return ctx.p.clone()

    @staticmethod
    def backward(ctx, v):
        return ctx.p * (v - (v * ctx.p).sum(-1, keepdim=True))


def in_place(x):
    x[...] = tc.taylor_softmax(x)
    return x


# The function, the order that it is audited at, the claim that must fail, and words of the finding.
FAULTS = [
    (lambda x: tc.taylor_softmax(x - x.max(-1, keepdims=True)), 2, "values", "subtracts the max"),
    (lambda x: weights(x) / weights(x).sum(), 2, "independence", "whole batch"),
    (lambda x: weights(x) / weights(x).sum(-1), 2, "independence", "misaligned sums"),
    (lambda x: weights(x) / weights(x).sum(0), 2, "values", "wrong axis"),
    (lambda x: tc.taylor_softmax(np.nan_to_num(x, neginf=-1e4)), 2, "mask", "leaks"),
    (lambda x: normalised(polynomial(x)), 2, "mask", "NaN"),
    (masked_afterwards, 2, "mask-gradient", "NaN gradient behind a mask"),
    (lambda x: normalised(np.exp(x)), None, "large", "overflows"),
    (lambda x: normalised(weights(x)), 2, "large", "overflows"),
    (lambda x: normalised(polynomial(x, 3)), 4, "values", "odd order"),
    (lambda x: normalised(polynomial(x, 3)), 3, "positive", "odd order"),
    (lambda x: normalised(polynomial(x, 4) + x**3 / 6), 4, "values", "x^3 has about 0.33333"),
    (lambda x: normalised(polynomial(x, 8) - x**8 / 9e5), 8, "values", "wrong coefficient"),
    (lambda x: normalised(polynomial(x, 32)), 32, "low-precision", "float32"),
    (
        lambda x: OrdinaryBackward.apply(torch.clone(x)),
        2,
        "gradient",
        "ordinary softmax's backward",
    ),
    (lambda x: tc.softmax(x) + 0 * torch.sqrt(x - x), None, "gradient", "NaN"),
    (lambda x: (p := torch.softmax(x, -1)) * 2 - p.detach(), None, "gradient", "wrong gradient"),
    (lambda x: tc.softmax(x) * 1.001, None, "row-sums", "does not sum to 1"),
    (in_place, 2, "input-unchanged", "changes its input"),
    (tc.softmax, 2, "values", "ordinary softmax"),
    (tc.log_softmax, None, "values", "log-probabilities"),
    (tc.taylor_softmax, None, "values", "order 2"),
    (lambda x: {}[0], None, "runs", "raises KeyError"),
    (lambda x: x.sum(-1), None, "runs", "shape"),
]


@pytest.mark.parametrize(("function", "order", "name", "words"), FAULTS)
def test_a_fault_is_named(function, order, name, words):
    claim = audit.softmax(function, order)[name]
    assert claim.verdict == "refuted"
    assert words in claim.detail
    assert len(claim.counterexample["x"]) < 100


def test_a_missing_clamp_is_named():
    report = audit.softmax(lambda x: tc.taylor_softmax(x, 4), 4, monotone=True)
    assert "does not clamp" in report["values"].detail


def test_nothing_passes_that_was_not_compared():
    assert audit.softmax(tc.softmax, 2)["large"].verdict == "undecided"


@pytest.mark.parametrize("framework", ["numpy", "torch", "jax"])
@pytest.mark.parametrize(("order", "monotone"), [(None, False), (2, False), (32, True)])
def test_ours_pass(framework, order, monotone):
    function = tc.taylor_softmax if order else tc.softmax
    report = audit.softmax(function, order, monotone, framework=framework)
    assert {claim.verdict for claim in report.claims} == {"passed"}, report


@pytest.mark.parametrize(
    "function",
    [scipy.special.softmax, torch.softmax, torch.nn.functional.softmax, jax.nn.softmax],
    ids=["scipy", "torch", "functional", "jax"],
)
def test_the_libraries_pass(function):
    report = audit.softmax(function)
    assert report, report


def test_a_module_class_is_constructed():
    report = audit.softmax(TaylorSoftmax, 4, monotone=True)
    assert report, report
    assert report.call == "on torch arrays, with dim=-1, order=4, monotone=True"


def test_the_command(cli):
    status, out, _ = cli("audit", "softmax", "scipy.special:softmax", "--order", 2, "--json")
    values = json.loads(out)["claims"][1]
    assert (status, values["verdict"]) == (1, "refuted")
    assert values["counterexample"]["expected"] == "[[0.5882353, 0.2941176, 0.1176471]]"
    assert cli("audit", "softmax", "taylorcert:taylor_softmax", "--order", 6).status == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--monotone"], "needs an order"),
        (["--order", 3, "--monotone"], "odd"),
        (["--order", 66], "limit is 64"),
        (["--tolerance", 2], "between 0 and 1"),
    ],
)
def test_refusals(refusal, options, cause):
    assert cause in refusal("audit", "softmax", "taylorcert:softmax", *options)

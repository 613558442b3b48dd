"""`audit softmax` names each fault seen in public code, and passes what is right."""

import json
from math import factorial

import jax
import numpy as np
import pytest
import scipy.special
import torch
from programs import require

import taylorcert as tc
from taylorcert import audit
from taylorcert.audit.softmax_code import checks
from taylorcert.torch import TaylorSoftmax


def polynomial(x, order=2):
    return sum(x**k / factorial(k) for k in range(order + 1))


def normalised(weights):
    return weights / weights.sum(-1, keepdims=True)


def plain(x, order=2, mask_below=-np.inf, peak=None):
    """A Taylor softmax from its definition. `peak` maps the count of entries to the anchor."""
    keep = ~(x <= mask_below)
    z = x.astype(np.longdouble)
    if peak:
        lowest = float(tc.minimum(order).x_star)
        z = z - z.max(-1, keepdims=True) - lowest * peak(keep, order)
        z = np.maximum(z, lowest)
    return normalised(np.where(keep, polynomial(np.where(keep, z, 0), order), 0)).astype(x.dtype)


def ordinary(x):
    return scipy.special.softmax(x, -1)


def weights(x):
    return np.where(x == -np.inf, 0, polynomial(x))


def masked_afterwards(x):
    wide = x.double()
    return normalised(torch.where(x == -torch.inf, 0, polynomial(wide))).to(x.dtype)


class OrdinaryBackward(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.p = torch.from_numpy(plain(x.double().numpy())).to(x.dtype)
        return ctx.p.clone()

    @staticmethod
    def backward(ctx, v):
        return ctx.p * (v - (v * ctx.p).sum(-1, keepdim=True))


def in_place(x):
    x[...] = plain(x)
    return x


# The function, the order that it is audited at, the claim that must fail, and words of the finding.
FAULTS = [
    (lambda x: plain(x - x.max(-1, keepdims=True)), 2, "values", "subtracts the max"),
    (lambda x: weights(x) / weights(x).sum(), 2, "independence", "whole batch"),
    (lambda x: weights(x) / weights(x).sum(-1), 2, "independence", "misaligned sums"),
    (lambda x: weights(x) / weights(x).sum(0), 2, "values", "wrong axis"),
    (lambda x: plain(np.nan_to_num(x, neginf=-1e3)), 2, "mask", "leaks"),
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
    (lambda x: torch.softmax(x, -1) + 0 * torch.sqrt(x - x), None, "gradient", "NaN"),
    (lambda x: (p := torch.softmax(x, -1)) * 2 - p.detach(), None, "gradient", "wrong gradient"),
    (
        lambda x: torch.softmax(torch.where(x < 500, x + 0 * x.exp(), x), -1),
        None,
        "gradient",
        "NaN",
    ),
    (lambda x: ordinary(x) * 1.001, None, "row-sums", "does not sum to 1"),
    (in_place, 2, "input-unchanged", "changes its input"),
    (ordinary, 2, "values", "ordinary softmax"),
    (lambda x: scipy.special.log_softmax(x, -1) - 1e-4, None, "values", "differs"),
    (lambda x: np.log(ordinary(x)), None, "large", "wrong on large"),
    (plain, None, "values", "order 2"),
    (lambda x: {}[0], None, "runs", "raises KeyError"),
    (lambda x: x.sum(-1), None, "runs", "shape"),
]


@pytest.fixture
def few_lengths(monkeypatch):
    """For the tests that are not about the length of a row."""
    monkeypatch.setattr(checks, "LENGTHS", (1, 2, 3, 67))
    monkeypatch.setattr(checks, "FEW_LENGTHS", (3,))
    monkeypatch.setattr(checks, "LONG_LENGTHS", ())


@pytest.mark.parametrize(("function", "order", "name", "words"), FAULTS)
def test_a_fault_is_named(function, order, name, words, few_lengths, in_process):
    claim = audit.softmax(function, order)[name]
    assert claim.verdict == "refuted"
    assert words in claim.detail
    assert len(claim.counterexample["x"]) < 100


def test_a_missing_clamp_is_named(few_lengths):
    report = audit.softmax(lambda x: plain(x, 4), 4, monotone=True)
    assert "does not clamp" in report["values"].detail


def test_nothing_passes_that_was_not_compared(few_lengths):
    assert audit.softmax(ordinary, 2)["large"].verdict == "undecided"


def stepped(x):
    z = x.astype(np.float64)
    return normalised(np.exp(np.ceil((z - z.max(-1, keepdims=True)) * 32) / 32)).astype(x.dtype)


def test_an_approximation_gets_a_figure_and_its_other_claims(few_lengths):
    report = audit.softmax(stepped)
    assert {c.name for c in report.claims if not c.verdict.holds} == {"values"}
    assert 0.025 < report.worst_relative_error <= np.expm1(1 / 32)
    assert "%) of a probability" in repr(report) and "on moderate float64 logits" in repr(report)
    assert audit.softmax(stepped, tolerance=0.035)
    faulty = audit.softmax(lambda x: stepped(np.where(x > 50, 50, x)))
    assert faulty["large"].verdict == "refuted" and faulty["mask"].verdict == "passed"


@pytest.mark.parametrize("name", ["order", "n", "degree"])
def test_the_order_is_passed_under_its_usual_names(name, few_lengths):
    functions = {
        "order": plain,
        "n": lambda x, n=2: plain(x, n),
        "degree": lambda x, degree: plain(x, degree),
    }
    function = functions[name]
    for each in (function, lambda x, **options: function(x, **options)):
        report = audit.softmax(each, 4)
        assert report and f"{name}=4" in report.call


def test_an_order_that_cannot_be_passed_is_mentioned(few_lengths):
    report = audit.softmax(lambda x, terms=2: plain(x, terms), 4)
    assert not report and "the order could not be passed" in report.call


@pytest.mark.parametrize("mask_below", [-np.inf, -1e9, -4096, -1000, -100])
def test_a_very_negative_logit_may_be_a_mask_or_not(mask_below, few_lengths, in_process):
    report = audit.softmax(lambda x: plain(x, 4, np.float64(mask_below)), 4)
    assert report, report


def test_a_very_negative_logit_may_be_nothing_else(few_lengths):
    assert not audit.softmax(lambda x: plain(np.where(x == -np.inf, x, x.clip(-200)), 4), 4)[
        "large"
    ].verdict.holds


@pytest.mark.parametrize(
    ("peak", "refuted"),
    [
        (lambda keep, n: (keep.sum(-1, keepdims=True) - 1) ** (1 / n), set()),
        (lambda keep, n: (keep.shape[-1] - 1) ** (1 / n), {"mask"}),
        (lambda keep, n: keep.sum(-1, keepdims=True) ** (1 / n), {"values"}),
        (lambda keep, n: 0, {"values"}),
    ],
)
def test_the_anchored_form(peak, refuted, few_lengths, in_process):
    report = audit.softmax(lambda x: plain(x, 8, peak=peak), 8, anchor=True)
    assert {c.name for c in report.claims if c.verdict == "refuted"} == refuted, report


@pytest.mark.parametrize(
    ("framework", "function", "options"),
    [
        ("numpy", tc.softmax, {}),
        ("numpy", tc.taylor_softmax, {"order": 8, "anchor": True}),
        ("torch", tc.log_taylor_softmax, {"order": 32, "monotone": True}),
    ],
)
def test_ours_pass(framework, function, options, few_lengths):
    report = audit.softmax(function, **options, framework=framework)
    assert {claim.verdict for claim in report.claims} == {"passed"}, report


def test_ours_passes_on_jax(few_lengths, in_process):
    report = audit.softmax(tc.taylor_softmax, 4, framework="jax", dtypes="float32")
    assert report, report


@pytest.mark.parametrize(
    "function",
    [
        *(scipy.special.softmax, scipy.special.log_softmax),
        *(torch.softmax, torch.nn.functional.log_softmax, jax.nn.softmax),
    ],
    ids=["scipy", "scipy-log", "torch", "torch-log", "jax"],
)
def test_the_libraries_pass(function, request):
    if function is jax.nn.softmax:  # It compiles for each length.
        request.getfixturevalue("few_lengths")
    report = audit.softmax(function)
    assert report, report
    assert report.worst_relative_error < 1e-3


ROW_IN_C = """#include <math.h>
void f(const float *x, float *out, int n) {
    float top = START, total = 0;
    for (int i = 0; i < n; i++) top = fmaxf(top, x[i]);
    for (int i = 0; i < n; i++) total += out[i] = expf(x[i] - top);
    for (int i = 0; i < n; i++) out[i] /= total;
}"""


def test_a_row_function_in_c(tmp_path, few_lengths):
    require("cc")
    (tmp_path / "row.c").write_text(ROW_IN_C)
    assert audit.softmax(f"{tmp_path}/row.c:f", cflags="-DSTART=-INFINITY")
    assert not audit.softmax(f"{tmp_path}/row.c:f", cflags="-DSTART=0")["large"].verdict.holds


@pytest.mark.parametrize(
    ("prototype", "end", "refuted"),
    [
        ("double f(float *y, float *x, int n)", "y[i] = x[i] - top - logf(s); return s;", set()),
        ("void f(const float *x, int n, float *y)", "y[i] = expf(x[i] - top) / s;", set()),
        (
            "void f(const float *x, float *y, int n)",
            "y[i] = expf(x[i] - fmaxf(top, x[n])) / s;",
            {"values"},
        ),
    ],
)
def test_more_rows_in_c(tmp_path, few_lengths, prototype, end, refuted):
    require("cc")
    (tmp_path / "row.c").write_text(
        f"""#include <math.h>
        #define EACH for (int i = 0; i < n; i++)
        {prototype} {{
            float top = -INFINITY, s = 0;
            EACH top = fmaxf(top, x[i]);
            EACH s += expf(x[i] - top);
            EACH {end}
        }}"""
    )
    report = audit.softmax(f"{tmp_path}/row.c:f")
    assert report.ok == (not refuted), report
    assert all(report[name].verdict == "refuted" for name in refuted)


def test_a_transposed_batch_may_be_refused(few_lengths):
    assert audit.softmax(lambda x: torch.softmax(x.view(-1).view(x.shape), -1), dtypes="float32")


def test_a_module_class_is_constructed(few_lengths):
    report = audit.softmax(TaylorSoftmax, 4, monotone=True)
    assert report, report
    assert report.call == "on torch arrays, with dim=-1, order=4, monotone=True"


def test_the_command(cli, few_lengths):
    status, out, _ = cli("audit", "softmax", "scipy.special:softmax", "--order", 2, "--json")
    values = json.loads(out)["claims"][1]
    assert (status, values["verdict"]) == (1, "refuted")
    assert values["counterexample"]["x"] == "[[1, 0]]"
    assert values["counterexample"]["expected"] == "[[0.7142857, 0.2857143]]"
    assert (
        cli(
            "audit", "softmax", "taylorcert:taylor_softmax", "--order", 6, "--dtype", "float32"
        ).status
        == 0
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--monotone"], "needs an order"),
        (["--order", 3, "--monotone"], "odd"),
        (["--anchor"], "needs an order"),
        (["--order", 66], "limit is 64"),
        (["--tolerance", 2], "between 0 and 1"),
    ],
)
def test_refusals(refusal, options, cause):
    assert cause in refusal("audit", "softmax", "taylorcert:softmax", *options)

"""`audit exp`, on routines with one planted fault each."""

import json
import math
import os
import time

import jax.numpy as jnp
import mpmath
import numpy as np
import pytest
import torch

from taylorcert import audit
from taylorcert.cli.main import run
from taylorcert.sweeps.floatline import BLOCK


def good(x):
    return np.exp(x.astype(np.float64)).astype(x.dtype)


def except_at(point, result):
    return lambda x: np.where(x == point, x.dtype.type(result), good(x))


def failing(report):
    return {claim.name for claim in report.claims if not claim.verdict.holds}


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_a_correctly_rounded_exp_is_proved(dtype):
    report = audit.exp(good, dtype, max_ulp=0.5)
    assert {claim.verdict for claim in report.claims} == {"proved"}
    assert report.sweep.inputs.count == {"float16": 63488, "bfloat16": 65280}[dtype]
    assert all(edge["result"] == edge["correct"] for edge in report.edges)


@pytest.mark.parametrize(
    ("function", "claims"),
    [
        (except_at(-30, -1e-7), {"positive", "monotone", "max-ulp"}),
        (except_at(-9, 0), {"positive", "monotone", "max-ulp"}),
        (except_at(3, np.nan), {"positive", "finite", "monotone", "max-ulp"}),
        (except_at(11.0859375, np.inf), {"finite", "max-ulp"}),
        (lambda x: np.minimum(good(x), 65504), {"finite", "max-ulp"}),
        (except_at(-np.inf, np.nan), {"mask"}),
        (except_at(np.inf, np.nan), {"finite"}),
        (lambda x: np.where(x >= -200, good(x), 0).astype(x.dtype), {"nan"}),
        (except_at(8, 2984), {"max-ulp"}),
        (lambda x: np.where(x < -10, 0, good(x)), {"max-ulp"}),
        (lambda x: 1 / 0, {"runs"}),
        (lambda x: good(x)[1:], {"runs"}),
        (lambda x: None, {"runs"}),
    ],
)
def test_a_fault_refutes_just_the_claims_that_it_breaks(function, claims, in_process):
    assert failing(audit.exp(function, "float16", max_ulp=1)) == claims


def test_the_worst_error_is_that_of_a_plain_loop():
    def rough(x):
        return np.exp2(x * np.float16(1 / math.log(2)))

    x = np.arange(2**16, dtype=np.uint16).view(np.float16)
    x = x[(x >= -20) & (x <= 11)]
    with mpmath.workprec(100):
        errors = []
        for point, result in zip(x.tolist(), rough(x).tolist(), strict=True):
            true = mpmath.exp(point)
            errors.append((abs(result - true) / 2 ** (max(mpmath.frexp(true)[1], -13) - 11), point))
    worst, point = max(errors)
    report = audit.exp(rough, "float16", (-20, 11))
    assert report.max_ulp == pytest.approx(float(worst), rel=1e-12)
    assert report.sweep.worst.point.x == point
    for limit, verdict in ((report.max_ulp + 1e-9, "proved"), (report.max_ulp - 1e-9, "refuted")):
        assert audit.exp(rough, "float16", (-20, 11), max_ulp=limit)["max-ulp"].verdict == verdict


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("index", [0, 1, 12345, BLOCK - 1, BLOCK, 2**23])
def test_one_bad_float32_is_found_wherever_it_lies(index, threads):
    point = 1 + index * 2.0**-23
    function = except_at(point, math.exp(point) * (1 - 1e-6))
    report = audit.exp(function, "float32", ("0.99", 2), max_ulp=1, threads=threads)
    assert failing(report) == {"monotone", "max-ulp"}
    assert report.sweep.worst.point.x == report.sweep.descent.after.x == point
    assert report.sweep.descents == 1


def test_a_bad_float_inside_a_long_run_of_equal_results():
    report = audit.exp(except_at(np.float32(1.3e-20), 0), "float32", (1e-20, 2e-20))
    assert report.sweep.non_positive.count == report.sweep.descents == 1


def test_small_descents_may_be_allowed():
    function = except_at(2.0**-14, 1 - 2.0**-11)
    assert failing(audit.exp(function, "float16")) == {"monotone"}
    assert audit.exp(function, "float16", max_descent=1)


def test_float64_is_sampled_and_never_proved():
    report = audit.exp(np.exp, "float64", (-1, 1), max_ulp=1, max_descent=1)
    assert {claim.verdict for claim in report.claims} == {"passed"}
    assert "a sample of" in repr(report)
    assert not audit.exp(lambda x: np.exp(x) * (1 + 1e-14), "float64", (-1, 1), max_ulp=1)


def test_exp2():
    assert audit.exp(np.exp2, "float16", approximates="exp2", max_ulp=0.51)
    assert not audit.exp(np.exp, "float16", approximates="exp2", max_ulp=100)


@pytest.mark.parametrize(("function", "framework"), [(torch.exp, "torch"), (jnp.exp, "jax")])
def test_frameworks_are_found(function, framework):
    report = audit.exp(function, "bfloat16", (-80, 80), max_ulp=1)
    assert report, report
    assert report.call.startswith(f"on {framework} arrays")


def test_a_function_with_a_buffer_of_its_own_is_safe_on_several_cores():
    scratch = np.empty(BLOCK)

    def buffered(x):
        scratch[: len(x)] = x
        time.sleep(0.001)
        return np.exp(scratch[: len(x)]).astype(x.dtype)

    report = audit.exp(buffered, "float32", (1, 1.1), max_ulp=0.51, threads=3)
    assert report, report


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_every_nan_must_give_nan(dtype):
    def loses_negative_nans(x):
        return np.where(np.isnan(x) & np.signbit(x), 0, good(x)).astype(x.dtype)

    assert failing(audit.exp(loses_negative_nans, dtype, (1, 1), check_nan=True)) == {"nan"}


def test_nan_is_claimed_unless_the_interval_is_bounded():
    def loses_nan(x):
        return np.where(x >= -200, good(x), 0).astype(x.dtype)

    assert failing(audit.exp(loses_nan, "float16", ("-inf", 0))) == {"nan"}
    assert audit.exp(loses_nan, "float16", check_nan=False)
    bounded = audit.exp(loses_nan, "float16", (-1, 0))
    assert bounded and "x = nan gives 0; correct is nan" in repr(bounded)


def test_the_relative_error_is_that_of_a_plain_loop():
    def rough(x):
        return (good(x) * (1 + 0.039 * np.sin(x.astype(float)) ** 2)).astype(x.dtype)

    x = np.arange(2**16, dtype=np.uint16).view(np.float16)
    x = x[(x >= -9) & (x <= 9)]
    worst = np.abs(rough(x) / np.exp(x.astype(float)) - 1).max()
    report = audit.exp(rough, "float16", (-9, 9))
    assert worst <= report.max_error <= worst * (1 + 1e-9)
    assert "(4%)" in repr(report) and "zero: x = 0 gives 1\n" in repr(report)
    assert all("on [-9, 9]" in claim.statement for claim in report.claims)
    for limit, verdict in ((worst * 1.000001, "proved"), (worst * 0.999999, "refuted")):
        assert audit.exp(rough, "float16", (-9, 9), max_error=limit)["max-error"].verdict == verdict


@pytest.mark.parametrize("limit", [{"max_ulp": 1}, {"max_error": "0.1%"}])
def test_flushing_is_allowed_only_on_request_and_only_for_subnormals(limit):
    def flushing(below):
        return lambda x: np.where(good(x) < below, 0, good(x)).astype(x.dtype)

    assert "flush-to-zero" in audit.exp(flushing(2**-14), "float16", **limit).claims[-1].detail
    assert audit.exp(flushing(2**-14), "float16", flush_to_zero=True, **limit)
    assert not audit.exp(flushing(1.02 * 2**-14), "float16", flush_to_zero=True, **limit)
    assert (
        not audit.exp(except_at(-10, 5.5e-5), "float16", flush_to_zero=True, **limit)
        .claims[-1]
        .verdict.holds
    )


def test_a_wrapped_exponent_is_not_called_an_overflow():
    report = audit.exp(except_at(-20, np.inf), "float16", ("-inf", 0), max_error=0.1)
    assert "wraps" in report["finite"].detail
    assert not any("overflow" in claim.detail for claim in report.claims)
    assert "wraps" in audit.exp(except_at(-20, -np.inf), "float16")["finite"].detail
    assert "wraps" in audit.exp(except_at(-20, -6e4), "float16")["positive"].detail
    assert "wraps" in audit.exp(except_at(-20, 6e4), "float16", max_error=0.1)["max-error"].detail


def where_placed(place, value):
    """Right, except that `value(x)` comes out at the indices for which `place(i, x)` holds."""
    return lambda x: np.where(place(np.arange(len(x)), x), value(x), good(x)).astype(x.dtype)


def in_tail(i, x):
    return i >= len(x) // 8 * 8


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize(
    ("place", "value", "claims"),
    [
        (in_tail, lambda x: np.where(np.isnan(x), 0, good(x)), {"nan"}),
        (in_tail, lambda x: np.where(x == -np.inf, 1e-7, good(x)), {"mask"}),
        (in_tail, lambda x: np.where((x < -99) & (x > -1e4), -1e-7, good(x)), {"positive"}),
        (
            lambda i, x: (i % 64 == 45) & (x == np.inf) & (x != x[1:2].max(initial=0)),
            np.sign,
            {"finite"},
        ),
        (lambda i, x: np.isnan(x).any(), lambda x: np.nan, {"positive", "finite", "monotone"}),
        (lambda i, x: np.isneginf(np.roll(x, 1)), lambda x: 0, {"runs"}),
    ],
)
def test_a_fault_that_depends_on_the_place_in_the_array(place, value, claims, dtype, in_process):
    report = audit.exp(where_placed(place, value), dtype)
    assert failing(report) == claims
    assert "at index" in repr(report)


def test_the_error_in_a_loops_tail_counts_in_the_figures_and_the_limits():
    def rough(x):
        return good(x) * (1 + 2.0**-9)

    report = audit.exp(where_placed(in_tail, rough), "float16", (1, 2 - 2**-10), max_ulp=1)
    assert failing(report) == {"max-ulp"} and report.max_ulp > 3 and report.max_error > 2**-9
    assert audit.exp(where_placed(in_tail, rough), "float16", (-8, 8), max_ulp=5, max_descent=9)


def test_python_code_may_refuse_a_ragged_length():
    assert audit.exp(lambda x: good(x.reshape(-1, 8)).ravel(), "float16", max_ulp=0.5)


def test_a_file_is_read_afresh_after_an_edit(tmp_path):
    path = tmp_path / "mine.PY"
    for scale, holds in ((1, True), (2, False)):
        path.write_text(f"import numpy\ndef f(x):\n    return {scale} * numpy.exp(x)\n")
        os.utime(path, (0, 0))
        assert audit.exp(f"{path}:f", "float16", (0, 1), max_ulp=1).ok == holds


def test_an_exception_is_narrowed_to_its_input():
    def fragile(x):
        if (x == 3).any():
            raise SystemExit("three")
        return good(x)

    claim = audit.exp(fragile, "float16")["runs"]
    assert (claim.detail, claim.counterexample) == ("it raises SystemExit: three", {"x": "3"})


@pytest.mark.parametrize("target", ["mine:fast", "mine.py:fast", "./mine.py::fast"])
def test_the_command_finds_a_file_and_keeps_its_prints_out_of_the_json(
    capfd, tmp_path, monkeypatch, target
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    source = "import numpy\ndef fast(x):\n    print('hello')\n    return numpy.exp(x)\n"
    (tmp_path / "mine.py").write_text(source)
    status = run(["audit", "exp", target, "--dtype", "float16", "--json"])
    out, err = capfd.readouterr()
    assert status == 0
    assert 0.4 < json.loads(out)["bounds"]["max_ulp"] < 1
    assert "hello" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["numpy.exp"], "MODULE:FUNCTION"),
        (["no_such_module:exp"], "cannot import"),
        (["absent.py:exp"], "no file"),
        (["numpy:expo"], "has no function"),
        (["numpy:pi"], "not a function"),
        (["numpy:exp", "--max-ulp", "nan"], "max-ulp"),
        (["numpy:exp", "--on", 1, 0], "lower end first"),
        (["numpy:exp", "--threads", 0], "threads"),
        (["numpy:exp", "--max-error", "-1"], "is negative"),
        (["numpy:exp", "--timeout", "nan"], "timeout"),
        (["numpy:exp", "--cflags", "-O3"], "are for C"),
    ],
)
def test_refusals(refusal, arguments, cause):
    assert cause in refusal("audit", "exp", *arguments, "--dtype", "float16")

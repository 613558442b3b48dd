"""`audit exp`, on routines with one planted fault each."""

import json
import math
import threading

import jax.numpy as jnp
import mpmath
import numpy as np
import pytest
import torch

from taylorcert import audit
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
        (except_at(8, 2984), {"max-ulp"}),
        (lambda x: np.where(x < -10, 0, good(x)), {"max-ulp"}),
        (lambda x: 1 / 0, {"runs"}),
        (lambda x: good(x)[1:], {"runs"}),
        (lambda x: None, {"runs"}),
    ],
)
def test_a_fault_refutes_just_the_claims_that_it_breaks(function, claims):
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


def test_a_function_that_cannot_take_threads_is_run_on_one():
    def on_main_thread_only(x):
        assert threading.current_thread() is caller
        return good(x)

    caller = threading.current_thread()
    report = audit.exp(on_main_thread_only, "float32", (1, 1.1), threads=2)
    assert report, report
    assert "one call at a time" in report.call


def test_an_exception_is_narrowed_to_its_input():
    def fragile(x):
        if (x == 3).any():
            raise SystemExit("three")
        return good(x)

    claim = audit.exp(fragile, "float16")["runs"]
    assert (claim.detail, claim.counterexample) == ("it raises SystemExit: three", {"x": "3"})


@pytest.mark.parametrize("target", ["mine:fast", "mine.py:fast", "./mine.py::fast"])
def test_the_command_finds_a_file_and_keeps_its_prints_out_of_the_json(
    cli, tmp_path, monkeypatch, target
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    source = "import numpy\ndef fast(x):\n    print('hello')\n    return numpy.exp(x)\n"
    (tmp_path / "mine.py").write_text(source)
    status, out, err = cli("audit", "exp", target, "--dtype", "float16", "--json")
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
    ],
)
def test_refusals(refusal, arguments, cause):
    assert cause in refusal("audit", "exp", *arguments, "--dtype", "float16")

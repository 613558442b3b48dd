"""How good the fits are: against Sollya, against brute force, and against the lower bound."""

import json
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import taylorcert as tc
from taylorcert.exact.floats import FORMATS
from taylorcert.fitting.degrees import Fitter
from taylorcert.fitting.request import read_request
from taylorcert.progress import silent

TO_BEAT = json.loads(Path(__file__).with_name("errors_to_beat.json").read_text())
ALL_THREE = "positive,monotone,exact-at-zero"


@pytest.mark.parametrize(("target", "dtype", "degree", "error"), TO_BEAT["reduced"])
def test_reduced_fits(target, dtype, degree, error):
    on = (0, 1) if target == "exp2" else ("-log(2)", 0)
    report = tc.fit(on, degree, approximates=target, dtype=dtype, reduced=True, require=ALL_THREE)
    assert report.summary() == "4 proved"
    assert all(FORMATS[dtype].round(c) == c for c in report.coefficients)
    assert float(f"{report.error.upper:.5e}") <= error


@pytest.mark.parametrize("case", TO_BEAT["random"], ids=str)
def test_never_worse_than_sollya(case):
    a, b, degree, target, dtype, absolute, error = case
    report = tc.fit((a, b), degree, approximates=target, dtype=dtype, absolute=absolute)
    assert report.lower_bound <= report.error.upper <= error * (1 + 1e-11)


def test_under_the_cubic_of_flash_attention_4():
    report = tc.fit((0, 1), 3, approximates="exp2", require="exact-at-zero")
    assert report.coefficients[0] == 1
    assert report.error.upper < Decimal("8.56e-5")


@pytest.mark.parametrize(
    ("on", "absolute", "require"),
    [
        ((-1, 0), False, "none"),
        ((-3, 1), False, "positive,monotone"),
        ((-6, 0), True, "none"),
        ((-6, 0), True, "positive"),
        ((-6, 0), True, "monotone"),
        ((-6, 0), True, "positive,monotone"),
    ],
)
def test_a_quadratic_is_the_best_of_its_neighbourhood(on, absolute, require):
    report = tc.fit(on, 2, dtype="bfloat16", absolute=absolute, require=require)
    bits = np.array([*map(float, report.coefficients)], ml_dtypes.bfloat16).view(np.int16)
    near = (bits[:, None] + np.arange(-16, 17, dtype=np.int16)).view(ml_dtypes.bfloat16)
    c0, c1, c2 = (c.reshape(-1, 1) for c in np.meshgrid(*near.astype(float)))
    x = np.linspace(*on, 241)
    p = c0 + x * (c1 + x * c2)
    errors = (abs(p - np.exp(x)) / (1 if absolute else np.exp(x))).max(axis=1)
    if "positive" in require:
        errors[p.min(axis=1) <= 0] = np.inf
    if "monotone" in require:
        errors[(c1 + 2 * c2 * on[0] < 0).ravel()] = np.inf
    assert errors.min() == pytest.approx(float(report.error.upper), rel=3e-4)


@pytest.mark.parametrize(
    ("on", "degree", "absolute"),
    [((-16, 0), 16, False), ((-20, 20), 32, False), ((-24, 0), 24, True), ((-40, 0), 32, True)],
)
def test_high_degrees_on_wide_intervals_come_near_the_bound(on, degree, absolute):
    report = tc.fit(on, degree, dtype="float64", absolute=absolute)
    assert report.summary() == "2 proved"
    assert 0 < report.constrained_bound <= report.error.upper < report.constrained_bound * 11 / 10


@pytest.mark.parametrize(("on", "dtype"), [((-16, 0), "bfloat16"), ((0, 1), "bfloat16")])
def test_a_higher_degree_is_never_worse(on, dtype):
    errors = [tc.fit(on, degree, dtype=dtype, absolute=True).error.upper for degree in range(10)]
    assert all(low >= high for low, high in pairwise(errors))
    assert errors[-1] < errors[2] / 4


def test_a_lucky_high_degree_is_not_forgotten():
    fitter = Fitter(read_request((-16, 0), "exp", "float32", False, False, None), silent)
    errors = [fitter.at_degree(degree).error.upper for degree in (22, 23, 24)]
    assert errors == sorted(errors, reverse=True)


@pytest.mark.parametrize(
    ("on", "dtype"),
    [
        ((-1000, -999), "float16"),
        ((700, 710), "float32"),
        ((-700, 0), "bfloat16"),
        ((0, 1e-6), "float64"),
    ],
)
def test_extreme_requests_still_get_a_valid_answer(on, dtype):
    report = tc.fit(on, 3, dtype=dtype)
    assert report.summary() == "2 proved"
    assert all(FORMATS[dtype].round(c) == c for c in report.coefficients)
    assert 0 < report.lower_bound <= report.error.upper

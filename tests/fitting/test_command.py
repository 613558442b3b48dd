"""`taylorcert fit` as a user meets it: its output, its choice of degree, and its refusals."""

import json
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import numpy as np
import pytest
from flint import ctx

import taylorcert as tc
from taylorcert.fitting import degrees


@pytest.mark.parametrize(
    ("size", "shared"),
    [
        ("--degree 3", "--on 0 1 --approximates exp2 --reduced"),
        ("", "--on -ln2/2 ln2/2 --approximates exp --max-error 1e-5"),
    ],
)
def test_the_json_is_the_audits_plus_the_lower_bound(cli, size, shared):
    status, out, _ = cli("fit", *size.split(), *shared.split(), "--json")
    fitted = json.loads(out)
    bound = fitted.pop("lower_bound")
    audited = cli("audit", "poly", ",".join(fitted["coefficients"]), *shared.split(), "--json")
    assert (status, fitted) == (0, json.loads(audited.out))
    assert 0 < Decimal(bound) <= Decimal(fitted["bounds"]["relative_error"][1])


def test_the_same_bytes_each_time():
    command = [sys.executable, "-m", "taylorcert", "fit", "--on", "-2", "0", "--degree", "9"]
    outputs = {
        subprocess.check_output(
            [*command, "--dtype", "bfloat16"],
            env=os.environ | {"PYTHONHASHSEED": n, "OPENBLAS_NUM_THREADS": n},
        )
        for n in "14"
    }
    assert len(outputs) == 1


def test_threads_and_the_callers_precision_change_nothing(monkeypatch):
    def run(_=None):
        return repr(tc.fit((0, 1), max_error=2e-5, dtype="float16"))

    expected = run()
    monkeypatch.setattr(ctx, "prec", 5)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(run, range(4))) == {expected}
    assert ctx.prec == 5


@pytest.mark.parametrize(
    ("limit", "options"),
    [
        (1e-3, {"on": (-8, 0)}),
        (1e-3, {"on": (-16, 0), "absolute": True}),
        (8e-5, {"on": (0, 1), "approximates": "exp2", "require": "exact-at-zero"}),
        (6e-5, {"on": (0, 1), "approximates": "exp2", "dtype": "bfloat16"}),
        (1e-15, {"on": (0, 1), "dtype": "float64"}),
    ],
)
def test_the_least_degree(limit, options):
    report = tc.fit(max_error=limit, **options)
    assert report["max-error"].verdict == "proved"
    assert report.coefficients == tc.fit(degree=report.degree, **options).coefficients
    assert report.error.upper <= limit < tc.fit(degree=report.degree - 1, **options).error.lower


def test_positive_everywhere_takes_an_even_degree():
    assert tc.fit((-1, 0), max_error=1e-3).degree == 3
    assert tc.fit((-1, 0), max_error=1e-3, require="positive-everywhere").degree == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--on -1 0 --max-error 1e-30", "the degree is in the way"),
        ("--on -1 0 --max-error 2e-6 --require positive,exact-at-zero", None),
        ("--on -16 0 --absolute --max-error 0.06", "monotone is in the way"),
        (
            "--on 5 6 --max-error 2e-6 --require monotone,exact-at-zero",
            "exact-at-zero is in the way",
        ),
        ("--on 0 1 --max-error 2e-6 --dtype bfloat16", "the rounding to bfloat16 is in the way"),
        ("--on 30 31 --max-error 1e-3 --dtype float16", "the range of float16 is in the way"),
    ],
)
def test_an_error_out_of_reach_names_what_is_in_the_way(cli, refusal, monkeypatch, line, message):
    monkeypatch.setattr(degrees, "MAX_DEGREE", 5)  # The whole ladder takes too long for a test.
    if message:
        assert message in refusal("fit", *line.split())
    else:
        assert cli("fit", *line.split()).status == 0


def test_a_refusal_names_the_degrees_that_it_left_out(refusal, monkeypatch):
    monkeypatch.setattr(degrees, "MAX_DEGREE", 15)
    monkeypatch.setattr(degrees, "_PATIENCE", 1)
    assert "between 13 and 15 were not tried" in refusal("fit", "--on", -16, 0, "--max-error", 0.01)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--on 0 1", "either a degree or a maximum error"),
        ("--on 0 1 --degree 3 --max-error 0.1", "either a degree or a maximum error"),
        ("--on 0 1 --degree 41", "from 0 to 40"),
        ("--on 0 1 --degree -1", "from 0 to 40"),
        ("--on 0 1 --degree 3 --require positive-everywhere", "positive-everywhere is in the way"),
        ("--on 0 1 --max-error 0", "above 0"),
        ("--on 0 1 --max-error small", "in the maximum error"),
        ("--on -inf 0 --degree 3", "finite ends"),
        ("--on 0 1101 --degree 3", "within ±1100"),
        ("--on 1 0 --degree 3", "lower end first"),
        ("--on 1 1 --degree 3", "too narrow"),
        ("--on 1000 1000.0001 --degree 3", "too narrow"),
        ("--on 0 1 --degree 3 --reduced", "log(2) wide"),
        ("--on -0.35 0.35 --degree 3 --reduced", "log(2) wide"),
        ("--on 0 ln2 --degree 3 --reduced --approximates exp2", "1 wide"),
        ("--on 0 1 --degree 3 --require convex", "unknown constraint 'convex'"),
        ("--on 0 1 --degree 3 --require none,positive", "cannot be listed with others"),
        ("--on 0 1 --degree 3 --require ,", "empty"),
        ("--on 0 1 --degree 3 --require seams", "--reduced"),
    ],
)
def test_refusals(refusal, line, message):
    assert message in refusal("fit", *line.split())


@pytest.mark.parametrize(
    "options",
    [{"on": 1}, {"on": "01"}, {"degree": 2.5}, {"degree": True}, {"require": 3}, {"dtype": "int8"}],
)
def test_bad_arguments(options):
    with pytest.raises(tc.InputError):
        tc.fit(**{"on": (0, 1), "degree": 2} | options)


def test_options_as_people_write_them():
    clean = repr(tc.fit(("-log(2)/2", "log(2)/2"), 3, reduced=True, require="exact-at-zero"))
    half = math.log(2) / 2
    for on, require in [
        ((-half, half), ["Exact_At_Zero"]),
        (("-0.3466", 0.3466), " exact-at-zero,"),
    ]:
        report = tc.fit(on, np.int64(3), dtype=np.float32, reduced=True, require=require)
        assert repr(report) == clean

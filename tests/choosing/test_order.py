"""`taylorcert order` and `tc.order_for` give the least order, and refuse what they cannot read."""

import json
import random
from decimal import Decimal
from fractions import Fraction
from itertools import count

import mpmath
import numpy as np
import pytest

import taylorcert as tc
from taylorcert.choosing.choice import MAX_FLOAT_ORDER


def scanned(tolerance, low, high):
    """The least order for the plain form, by trying each in turn."""
    with mpmath.workdps(200):
        ends = [mpmath.mpf(low), mpmath.mpf(high)]
        terms, sums = [1, 1], [1, 1]
        for n in range(1, 1000):
            terms = [term * end / n for term, end in zip(terms, ends, strict=True)]
            sums = [total + term for total, term in zip(sums, terms, strict=True)]
            if n % 2 == 0 and mpmath.exp(ends[1] - ends[0]) * sums[0] / sums[1] - 1 <= tolerance:
                return n
    return None


def test_bisection_finds_what_a_scan_finds():
    rng = random.Random(0)
    for _ in range(300):
        low = rng.uniform(-60, 40)
        width = 10 ** rng.uniform(-5, 2)
        # Near the width, the tolerance cuts through the part where the bound still rises.
        tolerance = min(rng.choice([width * rng.uniform(0.5, 5), 10 ** rng.uniform(-30, 0)]), 0.999)
        on = low, low + width
        assert tc.order_for(tolerance, on=on) == scanned(tolerance, *on), (tolerance, on)


def test_order_2_may_meet_a_tolerance_that_order_4_misses(cli):
    answer = json.loads(cli("order", "--tolerance", 1e-3, "--on", -30, -29.9991, "--json").out)
    assert answer["order"] == 2
    assert [each["meets_tolerance"] for each in answer["neighbours"]] == [True, False, False]


@pytest.mark.parametrize("classes", [2, 10, 1024, 50257, 10**12])
@pytest.mark.parametrize("tolerance", [0.9, 1e-2, 1e-7])
def test_the_anchored_order_is_the_first_whose_poisson_tail_is_small(tolerance, classes):
    for n in count(2, 2):
        height = -float(tc.minimum(n, digits=17).x_star) * (classes - 1) ** (1 / n)
        if mpmath.gammainc(n, 0, height, regularized=True) <= tolerance:
            break
    assert tc.order_for(tolerance, classes=classes) == n


def test_a_tolerance_next_to_a_bound_is_decided_exactly():
    with mpmath.workdps(120):
        bound = 1 - 2 / mpmath.e  # Order 2 with 2 classes, where the peak is 1.
        below, above = (str(bound + side * mpmath.mpf(10) ** -100) for side in (-1, 1))
    assert (tc.order_for(below, classes=2), tc.order_for(above, classes=2)) == (4, 2)


@pytest.mark.parametrize(("tolerance", "classes"), [(0.1, 3), (1e-3, 1024), (1e-8, 100)])
def test_the_anchored_float_code_keeps_the_promise(tolerance, classes):
    order = tc.order_for(tolerance, classes=classes)
    # The worst rows have one logit above many equal ones.
    logits = np.full((400, classes), -50.0)
    logits[:, 0] += np.linspace(0, 40, 400)
    errors = tc.taylor_softmax(logits, order, anchor=True) - tc.softmax(logits)
    assert tolerance / 10 < abs(errors).sum(axis=1).max() / 2 <= tolerance


def test_the_order_is_a_plain_int_that_keeps_its_promise():
    order = tc.order_for(np.float32(1e-3), on=np.array([-4.0, 4.0]))
    assert type(order) is int
    logits = np.array([-4.0] + [4.0] * 999)
    errors = [tc.taylor_softmax(logits, n) / tc.softmax(logits) - 1 for n in (order, order - 2)]
    assert abs(errors[0]).max() <= 1e-3 < abs(errors[1]).max()


@pytest.mark.parametrize(
    ("tolerance", "rows", "order"),
    [
        ("1e-300", ["--classes", "1e100"], 1528),
        ("1e-300", ["--classes", 1], 2),
        ("1e-300", ["--on", 7, 7], 2),
        ("1e-300", ["--on", "-1e6", "1e6"], 3_591_654),
        ("1e-3", ["--on", 0, "1e6"], 1_003_092),
        ("1e-3", ["--on", "-1e-300", "1e-300"], 2),
        ("1e-3", ["--on", "-ln2", "ln2"], 6),
        ("1e-3", ["--on", "1e50*ln2 - 69314718055994530941723212145817656807550013436026", 1], 6),
    ],
)
def test_extremes(cli, tolerance, rows, order):
    answer = json.loads(cli("order", "--tolerance", tolerance, *rows, "--json").out)
    assert answer["order"] == order
    assert 0 <= answer["bound"] <= float(tolerance)
    for each in answer["neighbours"]:
        assert each["meets_tolerance"] == (each["order"] >= order)
        assert each["meets_tolerance"] == (each["bound"] <= float(tolerance))
    assert ("peak" in answer) == (rows[0] == "--classes")
    assert answer["beyond_float_code"] == (order > 64)


def test_json_rounds_the_bound_up(cli):
    answer = json.loads(cli("order", "--tolerance", 0.5, "--classes", 2, "--json").out)
    with mpmath.workdps(40):
        assert 0 <= answer["bound"] - (1 - 2 / mpmath.e) < 1e-16
    assert answer["peak"] == 1


def test_the_text_shows_neighbours_and_how_to_use_the_order(cli):
    status, out, _ = cli("order", "--tolerance", "1e-3", "--classes", 1024)
    assert status == 0
    assert (
        "   18  2.20e-3  8.24651  above the tolerance\n   20  7.44e-4  8.73593  ← chosen\n" in out
    )
    assert out.endswith("order=20, anchor=True).\n")


def test_the_text_says_what_floats_cannot_do(cli):
    assert "beyond the float code's 64" in cli("order", "--tolerance", 1e-3, "--on", -50, 0).out
    assert "float32 is coarser" in cli("order", "--tolerance", 1e-9, "--on", -1, 1).out
    assert "float64 is coarser" in cli("order", "--tolerance", 1e-20, "--on", -1, 1).out
    tc.taylor_exp(np.zeros(1), MAX_FLOAT_ORDER)
    with pytest.raises(tc.InputError):
        tc.taylor_exp(np.zeros(1), MAX_FLOAT_ORDER + 2)


@pytest.mark.parametrize("tolerance", ["0.001", " 1E-3 ", "10^-3", "1/1000", "0.1%", "1e−3"])
@pytest.mark.parametrize("classes", ["50257", "50,257", "50_257", "50\u202f257", "5.0257e4"])
def test_numbers_as_people_type_them(tolerance, classes):
    assert tc.order_for(tolerance, classes=classes) == 24


def test_numbers_of_any_type():
    for tolerance, classes in [(Fraction(1, 1000), np.int32(1024)), (Decimal("1e-3"), 1024.0)]:
        assert tc.order_for(tolerance, classes=classes) == 20


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--classes 4", "--tolerance"),
        ("--tolerance 1e-3", "either --classes"),
        ("--tolerance 1e-3 --classes 4 --on 0 1", "either --classes"),
        ("--tolerance 0 --classes 4", "above 0"),
        ("--tolerance -1e-3 --classes 4", "above 0"),
        ("--tolerance 1 --classes 4", "below 1"),
        ("--tolerance nan --classes 4", "in the tolerance"),
        ("--tolerance 0,001 --classes 4", "ambiguous"),
        ("--tolerance 1e-309 --classes 4", "2^-1022"),
        ("--tolerance 1e-999999999 --classes 4", "limit"),
        ("--tolerance 1e-3 --classes 0", "whole number"),
        ("--tolerance 1e-3 --classes 2.5", "whole number"),
        ("--tolerance 1e-3 --classes 32.000", "ambiguous"),
        ("--tolerance 1e-3 --classes 1e101", "10^100"),
        ("--tolerance 1e-3 --on 4 -4", "lower end first"),
        ("--tolerance 1e-3 --on -inf 0", "anchored form"),
        ("--tolerance 1e-3 --on 0 1000001", "±1,000,000"),
    ],
)
def test_refusals(refusal, arguments, cause):
    assert cause in refusal("order", *arguments.split())


@pytest.mark.parametrize(
    "rows",
    [
        {},
        {"classes": 4, "on": (0, 1)},
        {"classes": True},
        {"classes": [4]},
        {"on": "04"},
        {"on": 4},
        {"on": (0, 1, 2)},
        {"on": (0, float("nan"))},
        {"on": (None, 1)},
    ],
    ids=str,
)
def test_refusals_in_python(rows):
    with pytest.raises(tc.InputError):
        tc.order_for(1e-3, **rows)

"""The stated error bounds, against ball arithmetic, on every route."""

import math

import ml_dtypes
import numpy as np
import pytest
from exact_softmax import DTYPES, exact_softmax, exact_weights, ulps
from routes import ROUTES, call, function_for, has_wider_type

import taylorcert as tc
from taylorcert.balls.precision import working_precision

PAIRS = [(r, d) for r in ROUTES for d in DTYPES if r != "torch-float32" or d != "float64"]


def bound(route, dtype, order):
    return 1 if has_wider_type(route, dtype) else 5 * order + 8


def hard_rows(dtype, order, width=21):
    """Rows near the minimum, among the roots, across every binade and up to the largest float."""
    rng, n = np.random.default_rng(order), order or 30
    largest = float(ml_dtypes.finfo(DTYPES[dtype]).max)
    binade = 2.0 ** rng.uniform(-8, math.log2(largest) - 0.001, width)
    rows = [
        rng.normal(0, 1, width),
        rng.normal(-0.28 * n - 0.5, 1, width),
        rng.normal(0, n, width),
        rng.uniform(0, 130, width),
        rng.uniform(-760, 0, width),
        rng.uniform(-1, 1, width) * largest,
        rng.choice([-1, 1], width) * binade,
        binade[0] * rng.uniform(-0.7, 1, width) ** 3,
        np.r_[rng.uniform(32, 300), rng.normal(0, n / 2, width - 1)],
        np.r_[largest, largest / 2, np.zeros(width - 2)],
    ]
    return np.array(rows).astype(DTYPES[dtype])


def check_softmax(route, dtype, order, monotone, log):
    x = hard_rows(dtype, order)
    got = call(route, function_for(order, monotone, log, mask_below=-math.inf), x)
    assert got.dtype == x.dtype
    for row, result in zip(x, got, strict=True):
        error = ulps(result, exact_softmax(row, order, monotone, log), log, route == "jax")
        assert error <= bound(route, dtype, order), row


@pytest.mark.parametrize("route", ["fused", "portable", "jax"])
def test_errors_that_do_not_cancel(route):
    x = np.array([-131235.7760848352] + 517 * [131133.5985266847])
    got = call(route, function_for(12, mask_below=-math.inf), x)
    assert ulps(got, exact_softmax(x, 12)) <= bound(route, "float64", 12)


@pytest.mark.parametrize("order", [2, 4, 6, 10, 34, 64])
@pytest.mark.parametrize(
    ("route", "dtype"), [("jax", "float32"), ("jax", "float64"), ("torch-float32", "float32")]
)
def test_probabilities_near_underflow_lose_no_intermediate(route, dtype, order):
    rng, edge = np.random.default_rng(order), np.finfo(dtype).maxexp - 1
    small = rng.uniform(-order, order, 200)
    large = 2.0 ** rng.uniform((edge - 27) / order, (edge + 23) / order + 6, 200).clip(0, edge)
    x = np.array([[3, 3.7e19], *zip(small, large, strict=True)], dtype)
    for log in (False, True):
        for row, got in zip(x, call(route, function_for(order, log=log), x), strict=True):
            error = ulps(got, exact_softmax(row, order, log=log), log, route == "jax")
            assert error <= bound(route, dtype, order), row


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(("order", "monotone"), [(0, False), (2, False), (8, True), (64, False)])
@pytest.mark.parametrize(("route", "dtype"), PAIRS)
def test_softmax_meets_its_bound(route, dtype, order, monotone, log):
    check_softmax(route, dtype, order, monotone, log)


@pytest.mark.parametrize("order", range(2, 65, 2))
def test_every_order_meets_its_bound(order):
    check_softmax("fused", "float64", order, monotone=order % 4 == 0, log=False)
    for monotone in (False, True):
        for log in (False, True):
            check_softmax("torch-float32", "float32", order, monotone, log)
            check_softmax("portable", "float64", order, monotone, log)


@pytest.mark.parametrize(("order", "monotone"), [(2, False), (16, True), (64, False)])
@pytest.mark.parametrize(("route", "dtype"), PAIRS)
def test_taylor_exp_meets_its_bound_up_to_true_overflow(route, dtype, order, monotone):
    largest = float(ml_dtypes.finfo(DTYPES[dtype]).max)
    edge = min(math.exp((math.log(largest) + math.lgamma(order + 1)) / order), largest / 2)
    around_overflow = (edge * np.linspace(-1.2, 1.2, 241)).astype(DTYPES[dtype])
    x = np.r_[hard_rows(dtype, order).ravel(), around_overflow]
    got = call(route, lambda x: tc.taylor_exp(x, order, monotone), x)
    assert ulps(got, exact_weights(x, order, monotone)) <= bound(route, dtype, order)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("order", [0, 2])
@pytest.mark.parametrize(
    ("route", "dtype"),
    [
        ("fused", "float16"),
        ("fused", "float32"),
        ("fused", "float64"),
        ("portable", "float64"),
        ("torch-float32", "float32"),
        ("jax", "float32"),
    ],
)
def test_long_rows_along_either_axis(route, dtype, order, axis):
    # Equal terms make the rounding errors of a plain sum pile up.
    values = np.array([0.3, 1.7], DTYPES[dtype])
    counts = (70_256, 1)
    x = np.repeat(np.repeat(values, counts)[:, None], 3, axis=1)
    x = x if axis == 0 else np.ascontiguousarray(x.T)
    got = np.moveaxis(call(route, function_for(order), x, axis=axis), axis, 0)
    weights = exact_weights(values, order)
    with working_precision(200):
        exact = [w / (weights[0] * counts[0] + weights[1]) for w in weights]
    assert ulps(got[[0, -1], 1], exact) <= min(bound(route, dtype, order), 4)


@pytest.mark.parametrize("order", range(2, 65, 2))
@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_monotone_form_never_steps_down_over_all_16_bit_values(dtype, order):
    x = np.arange(1 << 16, dtype=np.uint16).view(DTYPES[dtype])
    with np.errstate(invalid="ignore"):
        wide = x.astype(np.float64)
    x = x[np.argsort(wide)[: np.count_nonzero(~np.isnan(wide))]]
    y = tc.taylor_exp(x, order, monotone=True).astype(np.float64)
    assert (y[1:] >= y[:-1]).all()
    # The least value is the rounded minimum, which is 0 only where that underflows.
    assert y[0] == (tc.minimum(order, dtype=dtype).f_min_float or 0)


def test_the_error_measure_rejects_wrong_results():
    row = np.array([5, 1, 0], np.float32)
    exact, right = exact_softmax(row, 2), np.array([37, 5, 2], np.float32) / 44
    assert ulps(right, exact) <= 0.5
    assert 1 < ulps(np.nextafter(np.nextafter(right, 1), 1), exact) < 3
    assert ulps(right * np.nan, exact) == math.inf
    assert ulps(right * 0, exact, flushes=True) > 1e6

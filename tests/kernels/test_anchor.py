"""The anchored form, against its definition in ball arithmetic."""

import math

import numpy as np
import pytest
import torch
from exact_softmax import DTYPES, exact_anchored, ulps
from numpy.testing import assert_allclose, assert_array_equal
from routes import ROUTES, call, function_for, gradient, has_wider_type

import taylorcert as tc

PAIRS = [(r, d) for r in ROUTES for d in DTYPES if r != "torch-float32" or d != "float64"]
every_route = pytest.mark.parametrize("route", ROUTES)


def peak(order, classes):
    return -float(tc.minimum(order).x_star) * (classes - 1) ** (1 / order)


@pytest.mark.parametrize(("order", "classes"), [(2, 600), (8, 21), (64, 5)])
@pytest.mark.parametrize(("route", "dtype"), PAIRS)
def test_its_accuracy(route, dtype, order, classes):
    rng, c = np.random.default_rng(order), peak(order, classes)
    rows = [rng.normal(mean, c / 2, classes) for mean in (0, -50, 3e4)]
    rows += [np.r_[0, rng.uniform(-c - 2, -c + 2, classes - 1)] + 0.3]
    x = np.array(rows).astype(DTYPES[dtype])
    bound = 1 if has_wider_type(route, dtype) else 5 * order + 8 + 4 * c
    for log in (False, True):
        got = call(route, function_for(order, log=log, anchor=True), x)
        for row, result in zip(x, got, strict=True):
            assert ulps(result, exact_anchored(row, order, log), log) <= bound


@every_route
def test_it_is_shift_invariant_and_cannot_overflow(route):
    x = np.float32([[3, 1, 0, -9]]) + np.float32([[0], [-1000], [2**20]])
    x = np.r_[x, np.float32([[3e38, -3e38, 0, 1]])]
    got = call(route, function_for(8, anchor=True, mask_below=-math.inf), x)
    assert_array_equal(got[1:3], got[[0, 0]])
    assert (np.diff(got[0]) < 0).all()
    assert got[3, 0] > 0.97 and len(set(got[3, 1:])) == 1


@every_route
@pytest.mark.parametrize("width", [7, 40])
def test_each_row_counts_its_own_unmasked_entries(route, width):
    x = np.random.default_rng(0).normal(-50, 3, (width, width)).astype(np.float32)
    got = call(route, function_for(8, anchor=True), x, where=np.tri(width, k=-1, dtype=bool))
    assert not np.triu(got).any()
    for count in range(1, width):
        assert ulps(got[count, :count], exact_anchored(x[count, :count], 8)) <= 64


@pytest.mark.parametrize(("tolerance", "classes"), [(0.05, 10), (1e-2, 1024), (1e-5, 1024)])
def test_the_order_that_is_chosen_meets_its_tolerance(tolerance, classes):
    order = tc.order_for(tolerance, classes=classes)
    x = np.random.default_rng(0).normal(size=(200, classes)) * np.geomspace(0.1, 50, 200)[:, None]
    distance = abs(tc.taylor_softmax(x, order, anchor=True) - tc.softmax(x)).sum(1).max() / 2
    assert tolerance / 100 < distance <= tolerance


@pytest.mark.parametrize("route", ["torch", "torch-in-parts", "torch-float32", "jax"])
@pytest.mark.parametrize("log", [False, True])
def test_logits_that_tie_for_the_maximum_share_its_gradient(route, log):
    rng = np.random.default_rng(0)
    x, upstream = rng.normal(0, 1, (2, 3, 19)).astype(np.float32)
    x[0, [0, 18]], x[1], x[2, 4] = 5, 2, 30

    def definition(x):
        z = (x - x.amax(1, keepdim=True) + peak(4, 19)).clamp(min=-peak(4, 2))
        weights = sum(z**k / math.factorial(k) for k in range(5))
        p = weights / weights.sum(1, keepdim=True)
        return p.log() if log else p

    (expected,) = torch.func.vjp(definition, torch.tensor(x).double())[1](torch.tensor(upstream))
    got = gradient(route, function_for(4, log=log, anchor=True), x, upstream)
    assert_allclose(got, expected, atol=2e-6 if log else 1e-7)
    assert not got[2].any()  # Every other logit is clamped.

from fractions import Fraction
from functools import partial
from math import factorial

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch
from jax.test_util import check_grads
from numpy.testing import assert_allclose
from routes import call, function_for, gradient
from torch.autograd import gradcheck, gradgradcheck

import taylorcert as tc
from taylorcert.kernels.constants import X_STAR_UP_FLOAT64

INF, NAN = np.inf, np.nan
FORMS = [(0, False, False), (0, False, True)]
FORMS += [(4, monotone, log) for monotone in (False, True) for log in (False, True)]
FORMS += [(4, False, log, True) for log in (False, True)]
every_form = pytest.mark.parametrize("form", FORMS, ids=str)
LOGITS = [[0.5, -3.0, 2.0, -1.0], [0.0, 1.0, -1.7, 40.0]]


every_route = pytest.mark.parametrize("route", ["torch", "torch-in-parts", "torch-float32", "jax"])


@every_form
def test_torch_gradcheck(form):
    x = torch.tensor(LOGITS, dtype=torch.float64, requires_grad=True)
    where = torch.tensor([True, True, False, True])

    def function(x):
        return function_for(*form)(x, where=where)[:, where]

    assert gradcheck(function, x, check_forward_ad=True, check_batched_grad=True)
    assert gradgradcheck(function, x)


@pytest.mark.parametrize("monotone", [False, True])
def test_taylor_exp_gradcheck(monotone):
    x = torch.tensor(LOGITS, dtype=torch.float64, requires_grad=True)
    assert gradcheck(lambda x: tc.taylor_exp(x, 4, monotone), x, check_forward_ad=True)
    assert gradgradcheck(lambda x: tc.taylor_exp(x, 4, monotone), x)


@every_form
def test_jax_derivatives_to_second_order(form):
    with jax.enable_x64(True):
        check_grads(function_for(*form), (jnp.array(LOGITS),), order=2)


@every_route
@every_form
def test_a_masked_entry_has_no_gradient_and_no_influence(route, form):
    x = np.float32([[1, -INF, NAN, -2], [-INF, -INF, 0, -INF]])
    upstream = np.float32([[1, INF, NAN, -3], [1, 1, 1, 1]])
    where = np.array([True, True, False, True])
    got = gradient(route, lambda x: function_for(*form)(x, where=where), x, upstream)
    assert not got[1].any() and not got[0, 1:3].any()
    deleted = gradient(route, function_for(*form), x[0, ::3], upstream[0, ::3])
    assert_allclose(got[0, ::3], deleted, rtol=1e-6)


@every_route
def test_a_nan_logit_shows_in_its_own_rows_gradient(route):
    x = np.float32([[1, NAN], [1, 2]])
    got = gradient(route, tc.log_taylor_softmax, x, np.ones_like(x))
    assert np.isnan(got[0]).all() and np.isfinite(got[1]).all()
    assert np.isnan(gradient(route, tc.taylor_exp, x, np.ones_like(x))).sum() == 1


@pytest.mark.parametrize("route", ["torch", "torch-portable"])
def test_the_gradient_vanishes_at_and_below_the_clamp(route):
    x = X_STAR_UP_FLOAT64[8] + np.array([-INF, -1, 0, 1e-9])
    got = gradient(route, lambda x: tc.taylor_exp(x, 8, monotone=True), x, np.ones(4))
    assert not got[:2].any() and abs(got[2]) < 1e-16 and got[3] > 0


@every_route
@pytest.mark.parametrize("order", [2, 64])
@pytest.mark.parametrize("row", [[30.0, 29.0, -18.0], [1e30, 5e29, 1.0], [3e4, -2e4, 3e4]])
def test_the_gradient_theorem_holds_for_large_logits(route, order, row):
    x = np.float32(row)

    def f(n):
        return [sum(Fraction(float(v)) ** k / factorial(k) for k in range(n + 1)) for v in x]

    weights, slopes = f(order), f(order - 1)
    exact = [slope / sum(weights) for slope in slopes]
    exact[1] -= slopes[1] / weights[1]
    got = gradient(
        route, function_for(order, log=True, mask_below=-INF), x, np.float32([0, -1e-6, 0])
    )
    assert_allclose(got, 1e-6 * np.array(exact, float), rtol=2e-4, atol=1e-37)


@every_form
@pytest.mark.parametrize("shape", [(200, 10), (40, 45), (5, 13, 19)])
def test_fused_and_portable_gradients_agree(form, shape):
    x, upstream = np.random.default_rng(0).normal(0, 3, (2, *shape))
    fused, *others = (
        gradient(route, lambda x: function_for(*form)(x, axis=1), x, upstream)
        for route in ("torch", "torch-portable", "jax")
    )
    for each in others:
        assert_allclose(fused, each, rtol=1e-9, atol=1e-13)


@every_form
@pytest.mark.parametrize("route", ["torch", "torch-portable"])
def test_a_row_that_is_cut_into_parts(route, form):
    x, upstream = np.random.default_rng(0).normal(0, 3, (2, 2, 140_001))
    x[1, 5], x[1, -1] = -INF, 1e300 if route == "torch" else 9
    function = function_for(*form)
    value, pull_back = torch.func.vjp(function, torch.tensor(x))  # On whole rows.
    assert_allclose(call(route, function, x), value, rtol=1e-12)
    (expected,) = pull_back(torch.tensor(upstream))
    assert_allclose(gradient(route, function, x, upstream), expected, rtol=1e-7, atol=1e-12)


@pytest.mark.parametrize("order", [2, 32, 64])
def test_jax_second_derivatives_of_large_logits_in_float32(order):
    def hessian(dtype):
        with jax.enable_x64(dtype == np.float64):
            x = jnp.array([61.0, 60.0, 58.5], dtype) * (1e9 if order == 2 else 1)
            return np.asarray(jax.hessian(lambda x: tc.taylor_softmax(x, order)[1])(x))

    expected = hessian(np.float64)
    assert_allclose(hessian(np.float32), expected, atol=1e-4 * abs(expected).max())


@pytest.mark.parametrize("log", [False, True])
def test_jax_differentiates_a_large_array_in_blocks(log):
    x, upstream = np.random.default_rng(0).normal(0, 3, (2, 37, 30_000))
    function = partial(function_for(4, log=log), where=np.arange(30_000) % 3 > 0)
    got, expected = (gradient(route, function, x, upstream) for route in ("jax", "torch"))
    assert_allclose(got, expected, rtol=1e-9, atol=1e-13)

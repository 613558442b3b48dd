import jax
import ml_dtypes
import numpy as np
import pytest
import torch
from exact_softmax import DTYPES
from numpy.testing import assert_allclose, assert_array_equal
from routes import ROUTES, call, function_for

import taylorcert as tc

INF, NAN = np.inf, np.nan
FORMS = [
    (0, False, False),
    (0, False, True),
    (4, False, False),
    (4, True, True),
    (4, False, False, True),
]
every_route = pytest.mark.parametrize("route", ROUTES)
every_form = pytest.mark.parametrize("form", FORMS, ids=str)


@every_route
@every_form
def test_masking_equals_deleting_whatever_the_entry_holds(route, form):
    function, nothing = function_for(*form), -INF if form[2] else 0
    kept = np.random.default_rng(0).normal(0, 3, (2, 17)).astype(np.float32)
    held = np.array([[NAN, INF, 3e38, -INF]] * 2, np.float32)
    x, where = np.c_[held, kept], np.arange(21) >= 3
    got = call(route, function, x, where=where)
    assert_array_equal(got[:, :4], nothing)
    assert_array_equal(got[:, 4:], call(route, function, kept))


@every_route
@every_form
def test_nan_and_inf_spoil_their_own_row_and_a_fully_masked_row_is_empty(route, form):
    function, nothing = function_for(*form), -INF if form[2] else 0
    x = np.array([[1, 2, 3], [1, NAN, -INF], [INF, 2, 3], [-INF] * 3, [1, 2, 3]], np.float32)
    got = call(route, function, x)
    assert np.isnan(got[1, :2]).all() and np.isnan(got[2]).all()
    assert got[1, 2] == nothing
    assert_array_equal(got[3], nothing)
    assert_array_equal(got[[0, 4]], call(route, function, x[[0, 4]]))


@every_route
@pytest.mark.parametrize("dtype", DTYPES)
def test_minus_4096_is_the_last_mask(route, dtype):
    x = np.array([ml_dtypes.finfo(DTYPES[dtype]).min, -4096, 0, 0], DTYPES[dtype])
    x[2] = np.nextafter(x[1], x[3])
    got = call(route, tc.taylor_softmax, x).astype(float)
    assert_array_equal(got[:2], 0)
    assert got[2] > 0.99


@every_route
def test_the_masks_that_models_add_do_not_leak(route):
    masks = np.float32([[0, 0, each] for each in (-1e4, -3e4, -65504, -1e9, -1e30)])
    got = call(route, tc.taylor_softmax, np.float32([2, 1, 3]) + masks)
    assert_allclose(got, [[2 / 3, 1 / 3, 0]] * 5, rtol=3e-7)


@every_route
@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("threshold", [-50, -50.1, -1e4, -1e9])
def test_a_logit_that_equals_mask_below_in_its_own_type_is_masked(route, dtype, threshold):
    with np.errstate(over="ignore"):
        x = np.array([threshold, 0, 0]).astype(DTYPES[dtype])
    x[1] = np.nextafter(x[0], x[2])
    got = call(route, tc.taylor_softmax, x, mask_below=threshold).astype(float)
    assert got[0] == 0 and got[1] > 0.99


@every_route
def test_plain_softmax_takes_the_lowest_float_as_a_logit(route):
    x = np.full(2, np.finfo(np.float32).min)
    assert_array_equal(call(route, tc.softmax, x), [0.5, 0.5])


@every_route
def test_without_a_threshold_only_minus_infinity_is_masked(route):
    x = np.float32([np.finfo(np.float32).min, -INF, 1])
    assert_array_equal(call(route, tc.taylor_softmax, x, mask_below=-INF), [1, 0, 0])


@pytest.mark.parametrize("value", [NAN, INF, "low", None, [1, 2]])
def test_a_bad_threshold_is_refused(value):
    with pytest.raises(tc.InputError, match="mask_below"):
        tc.taylor_softmax([1.0], mask_below=value)


@every_route
def test_taylor_exp_never_masks(route):
    x = np.array([-INF, INF, NAN, np.finfo(np.float32).min], np.float32)
    assert_array_equal(call(route, tc.taylor_exp, x), [INF, INF, NAN, INF])
    assert_array_equal(call(route, tc.taylor_exp, x, monotone=True), [0.5, INF, NAN, 0.5])


@every_route
def test_where_broadcasts_and_takes_ones_and_zeros(route):
    x = np.zeros((2, 3, 4), np.float32)
    attention_mask = np.array([[[1, 1, 0, 0]], [[1, 1, 1, 1]]])
    got = call(route, tc.taylor_softmax, x, where=attention_mask)
    assert_allclose(got[:, 1], [[0.5, 0.5, 0, 0], [0.25] * 4], rtol=1e-6)


@pytest.mark.parametrize("route", ["fused", "torch", "jax"])
@pytest.mark.parametrize(
    ("where", "message"),
    [
        ([0.0, -INF], "boolean"),
        ([0, -10000], "only 1"),
        ([2, 1], "only 1"),
        (np.ma.masked_array([1, 1]), "lose its mask"),
        ([True] * 3, "shape"),
        ([[True] * 2] * 2, "shape"),
    ],
)
def test_a_bad_mask_is_refused(route, where, message):
    with pytest.raises(tc.InputError, match=message):
        call(route, tc.softmax, np.zeros(2, np.float32), where=where)


def test_an_integer_mask_that_cannot_be_read_spoils_the_rows_where_it_is_wrong():
    x, where = np.zeros((2, 2), np.float32), np.array([[0, -10000], [1, 0]])

    def function(x, where):
        return tc.taylor_softmax(x, where=where)

    in_torch = torch.vmap(function)(torch.tensor(x), torch.tensor(where)).numpy()
    for got in (in_torch, jax.jit(function)(x, where)):
        assert_array_equal(got, [[0, NAN], [1, 0]])

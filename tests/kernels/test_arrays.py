"""Shapes, strides and dtypes, and the agreement of the fused and the portable kernels."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal, assert_array_max_ulp
from routes import ROUTES, call, function_for

import taylorcert as tc
from taylorcert.kernels.fused import compiler, cpu, layouts, plans, threads

FRAMEWORKS = ["fused", "portable", "torch", "jax"]


def plain(x, axis):
    weights = 1 + x + x * x / 2
    return weights / weights.sum(axis, keepdims=True)


@pytest.mark.parametrize("route", ROUTES)
def test_the_maximum_is_never_subtracted(route):
    got = call(route, tc.taylor_softmax, np.float32([[5, 1, 0], [0, -4, -5]]))
    assert_allclose(got, [np.array([37, 5, 2]) / 44, np.array([2, 10, 17]) / 29], rtol=3e-7)


@st.composite
def views(draw):
    shape = draw(st.lists(st.sampled_from([1, 2, 5, 16, 19, 33]), min_size=1, max_size=3))
    x = (
        np.random.default_rng(shape)
        .normal(0, 3, shape)
        .astype(draw(st.sampled_from(["<f8", ">f8"])))
    )
    x = x[tuple(slice(None, None, draw(st.sampled_from([1, 1, -1, 2]))) for _ in shape)]
    x = x.transpose(draw(st.permutations(range(len(shape)))))
    if draw(st.booleans()):
        x = np.broadcast_to(x, (2, *x.shape))
    x.flags.writeable = False
    one_axis = st.integers(-x.ndim, x.ndim - 1)
    several = st.sets(st.integers(0, x.ndim - 1), min_size=1).map(tuple)
    return x, draw(one_axis | several | st.none())


@pytest.mark.parametrize("route", ["fused", "portable"])
@given(case=views())
def test_any_rank_axis_stride_and_byte_order(route, case):
    x, axis = case
    got = call(route, tc.taylor_softmax, x, axis=axis)
    assert got.dtype == np.float64
    assert_allclose(got, plain(x, axis), rtol=1e-13)
    assert_allclose(call(route, tc.taylor_exp, x), 1 + x + x * x / 2, rtol=1e-13)


@pytest.mark.parametrize("shape", [(700, 3), (90, 16), (70, 17), (3, 1000), (9, 40, 5), (9, 7, 37)])
@pytest.mark.parametrize("form", [(0, False, False), (0, False, True), (6, True, True)], ids=str)
def test_fused_and_portable_agree(shape, form):
    rng = np.random.default_rng(shape)
    x, where = rng.normal(0, 4, shape).astype(np.float32), rng.random(shape) < 0.8
    results = [call(r, function_for(*form), x, axis=1, where=where) for r in ("fused", "portable")]
    assert_allclose(*results, rtol=2**-23, atol=2**-23 if form[2] else 0)


@pytest.mark.parametrize("classes", [*range(1, 19), 31, 32, 33, 3001, 4097])
@pytest.mark.parametrize("rows", [1, 15, 16, 41])
def test_every_layout_and_its_overlapping_end(rows, classes):
    x = np.random.default_rng(0).normal(0, 3, (rows, classes)).astype(np.float32)
    wide = x.astype(float)
    assert_array_max_ulp(call("fused", tc.taylor_softmax, x), plain(wide, 1).astype(x.dtype), 1)
    assert_array_max_ulp(tc.taylor_exp(x), (1 + wide + wide * wide / 2).astype(x.dtype), 1)


@pytest.fixture(params=[False, True], ids=["without AVX-512", "with AVX-512"])
def either_tuning(request, monkeypatch):
    """LLVM can compile both for any CPU, so both are tested on every one."""
    monkeypatch.setattr(cpu, "has_avx512", lambda: request.param)
    monkeypatch.setattr(layouts, "_MANY_ROWS", 4096)
    for cached in (plans.plan, compiler.compiled):
        cached.cache_clear()
    yield
    plans.plan.cache_clear()


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("classes", [1, 2, 7, 10, 21, 40])
def test_many_short_rows(either_tuning, classes, dtype):
    rng = np.random.default_rng(classes)
    x, where = rng.normal(0, 3, (4101, classes)).astype(dtype), rng.random((4101, classes)) < 0.8
    results = [call(r, tc.taylor_softmax, x, where=where) for r in ("fused", "portable")]
    assert_array_max_ulp(*results, 12 if dtype == np.float64 else 1)


def test_a_long_inner_axis(either_tuning):
    x = np.random.default_rng(0).normal(0, 3, (2, 21, 531)).astype(np.float32)
    expected = plain(x.astype(float), 1).astype(np.float32)
    assert_array_max_ulp(tc.taylor_softmax(x, axis=1), expected, 1)


@pytest.mark.parametrize("axis", [0, 1])
def test_an_array_large_enough_for_threads(axis, monkeypatch):
    monkeypatch.setattr(threads, "available_cores", lambda: 8)
    monkeypatch.setattr(threads, "_LEAST_SHARE", 1000)
    x = np.random.default_rng(0).normal(0, 3, (1301, 1013)).astype(np.float32)
    x[700, 500] = np.nan
    expected = plain(x.astype(float), axis).astype(np.float32)
    assert_array_max_ulp(tc.taylor_softmax(x, axis=axis), expected, 1)


def test_memory_is_the_output_and_little_else():
    x = np.ones((2000, 1000), np.float32).T
    tc.taylor_softmax(x, axis=0)
    tracemalloc.start()
    tc.taylor_softmax(x, axis=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert x.nbytes <= peak < 1.05 * x.nbytes


@pytest.mark.parametrize("route", FRAMEWORKS)
@pytest.mark.parametrize("shape", [(0,), (0, 3), (3, 0), ()])
def test_empty_arrays_and_scalars(route, shape):
    x = np.full(shape, 2, np.float32)
    for function, value in [(tc.softmax, 1), (tc.log_taylor_softmax, 0), (tc.taylor_exp, 5)]:
        assert_array_equal(call(route, function, x), np.full_like(x, value), strict=True)


@pytest.mark.parametrize("route", FRAMEWORKS)
def test_integers_do_not_wrap(route):
    x = np.array([-100, 100], np.int8)
    assert_allclose(call(route, tc.taylor_softmax, x), plain(x.astype(float), 0), rtol=1e-6)
    assert_allclose(call(route, tc.log_softmax, x), [-200, 0], atol=1e-30)


def test_lists_and_python_numbers():
    assert_array_equal(tc.softmax([0, 1, 1000, 2000000]), [0, 0, 0, 1])
    assert_allclose(tc.taylor_softmax([10**30, 2 * 10**30]), [0.2, 0.8])
    assert tc.taylor_exp(2) == 5


@pytest.mark.parametrize("route", ["fused", "portable"])
def test_the_input_is_never_changed(route):
    x = np.array([[1, -np.inf, -7], [1e308, np.nan, 0]])
    before = x.copy()
    call(route, tc.taylor_softmax, x, monotone=True)
    assert_array_equal(x, before)


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([1], {"order": 3}, "odd"),
        ([1], {"order": 0}, "from 2 to 64"),
        ([1], {"order": 66}, "from 2 to 64"),
        ([1], {"order": 2.5}, "integer"),
        ([1], {"axis": 1}, "out of range"),
        ([1], {"axis": 0.5}, "integer"),
        ([[1]], {"axis": (0, -2)}, "once each"),
        (["1"], {}, "cannot use"),
        ([None], {}, "cannot use"),
        ([[1], [1, 2]], {}, "cannot read"),
        (np.ma.masked_array([1, 2], [0, 1]), {}, "lose its mask"),
    ],
)
def test_bad_input_is_named(x, options, message):
    with pytest.raises(tc.InputError, match=message):
        tc.taylor_softmax(x, **options)


@pytest.mark.parametrize("route", FRAMEWORKS)
def test_complex_input_is_refused(route):
    with pytest.raises(tc.InputError, match="complex"):
        call(route, tc.taylor_exp, np.complex64([1j]))

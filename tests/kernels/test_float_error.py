"""`verify float-error`, and that it notices a damaged constant or damaged arithmetic."""

import math

import jax
import numpy as np
import pytest
import torch
from exact_softmax import ulps
from flint import arb

import taylorcert as tc
from taylorcert.balls.precision import working_precision
from taylorcert.exact.floats import FLOAT32, FLOAT64
from taylorcert.kernels import arithmetic, constants, elementary, weights
from taylorcert.kernels.fused import launch
from taylorcert.rounding_errors import claim, ranges
from taylorcert.rounding_errors.constants import true_factors
from taylorcert.rounding_errors.pieces import Unproved
from taylorcert.rounding_errors.relative import prove_weight_error


@pytest.fixture(autouse=True)
def precision():
    with working_precision(128):
        yield


def prove_order(order):
    claim.prove_order(order, true_factors(order), claim.prove_elementary())


def test_the_bounds_are_proved(cli):
    outcome = cli("verify", "float-error")
    assert outcome.status == 0 and "proved     float-error" in outcome.out


@pytest.mark.parametrize(
    ("table", "key", "damage"),
    [
        ("FACTORS", 2, lambda pairs: ((math.nextafter(-1.0, 0), 1.0),)),
        ("FACTORS", 64, lambda pairs: (*pairs[:-1], (pairs[-1][0], pairs[-1][1] * 1.001))),
        ("FACTORS", 7, lambda pairs: pairs[:-1]),
        ("INVERSE_FACTORIAL", 12, lambda value: math.nextafter(value, 1)),
        ("X_STAR_UP_FLOAT32", 8, lambda value: value - 2.0**-22),
        ("X_STAR_UP_FLOAT64", 40, lambda value: math.nextafter(value, 0)),
    ],
)
def test_a_damaged_constant_refutes_it(table, key, damage, monkeypatch):
    values = getattr(constants, table)
    monkeypatch.setitem(values, key, damage(values[key]))
    (found,) = tc.verify("float-error").claims
    assert found.verdict == "refuted" and f"{table}[{key}]" in found.counterexample["constant"]


def test_a_bound_that_is_false_is_not_proved(monkeypatch):
    monkeypatch.setattr(claim, "allowed_ulps", lambda order: 2 * order + 8)
    assert not claim.float_error().verdict.holds


def test_the_analysis_itself_feels_a_constant(monkeypatch):
    (a, b), *others = constants.FACTORS[8]
    monkeypatch.setitem(constants.FACTORS, 8, ((a * (1 + 2**-44), b), *others))
    with pytest.raises(Unproved, match="float64 weight of order 8"):
        prove_order(8)


@pytest.mark.parametrize("order", [2, 12, 64])
@pytest.mark.parametrize("dtype", [FLOAT32, FLOAT64], ids=lambda each: each.name)
def test_no_bound_is_proved_below_an_error_that_occurs(dtype, order):
    x = np.random.default_rng(0).normal(0, order, 300).astype(dtype.name)
    got = arithmetic.weight(x, order, 1 / 16, 2.0**-order)
    exact = [sum(arb(float(v)) ** k / arb.fac_ui(k) for k in range(order + 1)) for v in x]
    factor = arb.fac_ui(order) / arb(32) ** order
    pairs = [(float(g), e) for g, e in zip(got, exact, strict=True) if np.isfinite(g)]
    worst = max(float(abs(g / (e * factor) - 1)) for g, e in pairs)
    with pytest.raises(Unproved):
        prove_weight_error(order, dtype, true_factors(order), arb(worst))


@pytest.mark.parametrize(
    ("order", "scaling", "message"),
    [
        (2, (4.0, 64.0, 64.0), "largest weight"),  # [3, 3.7e19] loses b² with this one.
        (64, (4.0, 64.0, 1.0), "reciprocal"),
        (64, (4.0, 1024.0, 2.0**-28), "nothing underflows"),
    ],
)
def test_a_scaling_that_loses_an_intermediate_is_not_proved(order, scaling, message, monkeypatch):
    monkeypatch.setattr(arithmetic, "row_scaling", lambda *_: arithmetic.RowScaling(*scaling))
    with pytest.raises(Unproved, match=message):
        ranges.prove_scaled_rows(order, FLOAT32)


def test_a_taylor_exp_that_overflows_early_is_not_proved(monkeypatch):
    monkeypatch.setattr(arithmetic, "exp_scaling", lambda order, has_spare_range: (1.0, 0.5))
    with pytest.raises(Unproved, match="taylor_exp"):
        ranges.prove_taylor_exp(2, FLOAT32, FLOAT32)


@pytest.mark.parametrize("name", ["exp", "log"])
def test_a_series_that_is_too_short_is_not_proved(name, monkeypatch):
    series = getattr(elementary, f"{name}_series")
    monkeypatch.setattr(elementary, f"{name}_series", lambda full: series(full)[:-2])
    with pytest.raises(Unproved, match=f"our {name}"):
        claim.prove_elementary()


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_libraries_logs_meet_the_assumption_on_a_sample(dtype):
    rng = np.random.default_rng(0)
    x = (2.0 ** np.r_[rng.uniform(-125, 125, 1000), rng.uniform(-3, 0, 1000)]).astype(dtype)
    exact = [arb(float(each)).log() for each in x]
    with jax.enable_x64(True):
        for got in (np.log(x), torch.tensor(x).log().numpy(), np.asarray(jax.numpy.log(x))):
            assert ulps(got, exact, log=True) <= claim.LIBRARY_LOG_ULPS


@pytest.mark.parametrize(("name", "value"), [("_ROOM", 1.0), ("ACCURATE_SUM", "sum")])
def test_damage_outside_the_analysis_refutes_it(name, value, monkeypatch):
    monkeypatch.setattr(weights, name, value)
    monkeypatch.setattr(launch, "run", lambda *arguments: None)  # Compile nothing that is damaged.
    assert claim.float_error().verdict == "refuted"

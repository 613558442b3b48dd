"""The quick float64 bounds of a sweep hold the errors that ball arithmetic finds."""

import math
from fractions import Fraction

import numpy as np
import pytest

from taylorcert.exact.floats import FLOAT32, FloatFormat
from taylorcert.sweeps.exact_polynomial import ExactPolynomial
from taylorcert.sweeps.floatline import floats, ordinals
from taylorcert.sweeps.references import ROUNDING, ExponentialReference

REFERENCES = {
    "exp": ExponentialReference("exp", FLOAT32),
    "exp2": ExponentialReference("exp2", FLOAT32),
    "order 48": ExactPolynomial([Fraction(1, math.factorial(k)) for k in range(49)], FLOAT32),
    "root": ExactPolynomial([Fraction(c) for c in (-1, 3, -3, 1)], FLOAT32),
}


@pytest.mark.parametrize("noise", [0, 3])
@pytest.mark.parametrize("start", [-120, -100.1, -14.2, -0.3, 1e-9, 0.9999, 1.0001, 40.3])
@pytest.mark.parametrize("name", REFERENCES)
def test_bounds_are_sound_and_tight(name, start, noise):
    reference, generator = REFERENCES[name], np.random.default_rng(0)
    x = floats(ordinals(start, FLOAT32) + 13 * np.arange(100), FLOAT32)
    with np.errstate(over="ignore"):
        y = np.float32([float(reference.ball(point)) for point in x.tolist()]).clip(-1e38, 1e38)
    y = floats(ordinals(y, FLOAT32) + generator.integers(0, noise + 1, len(y)), FLOAT32)
    ceilings, floor = reference.error_bounds(x, y)
    low, high = np.array([reference.error(*p) for p in zip(x.tolist(), y.tolist(), strict=True)]).T
    assert np.all(low <= ceilings * (1 + ROUNDING))
    assert floor <= high.max() * (1 + ROUNDING)
    assert np.count_nonzero(ceilings > high.max() * 1.001 + 1e-6) <= 32


@pytest.mark.parametrize(
    ("low", "high", "plain"), [(3.1, 3.2, True), (2.9, 3.1, False), (0.9, 1.1, False)]
)
def test_a_piece_is_plain_only_with_one_ulp_and_one_direction(low, high, plain):
    assert REFERENCES["root"].is_plain(low, high) == plain
    assert not ExactPolynomial([Fraction(c) for c in (1, 0, 1)], FLOAT32).is_plain(-0.1, 0.1)


@pytest.mark.parametrize("precision", [2, 3, 4])
@pytest.mark.parametrize(("name", "function"), [("exp", math.exp), ("exp2", math.exp2)])
@pytest.mark.parametrize("exponent_bits", [2, 3])
def test_overflow_starts_where_the_value_rounds_to_infinity(
    name, function, precision, exponent_bits
):
    # Only in a toy format does an input land in the last ulp.
    toy = FloatFormat("toy", precision + exponent_bits, precision)
    reference = ExponentialReference(name, toy)
    first = reference.overflow_from
    before = toy.round(Fraction(first) - Fraction(1, 1000), "down")
    assert toy.round(Fraction(function(before))) < toy.round(Fraction(function(first))) == math.inf
    assert reference.name == {"exp": "e^x", "exp2": "2^x"}[name]

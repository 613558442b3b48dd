"""A recorded evaluation: contraction, the bounds on its error, and the fma behind both."""

import math
from fractions import Fraction

import numpy as np
import pytest
from flint import arb

from taylorcert.exact.floats import FLOAT16, FLOAT32, FLOAT64
from taylorcert.schemes.bounds import bound, half_ulp
from taylorcert.schemes.emulation import Emulation
from taylorcert.schemes.polynomials import horner, horner_fma
from taylorcert.schemes.rounded_once import fma
from taylorcert.schemes.values import variable
from taylorcert.sweeps.floatline import floats, ordinals

COEFFICIENTS = [FLOAT16.round(Fraction(1, math.factorial(k))) for k in range(7)]


def test_float64_fma_rounds_once():
    random = np.random.default_rng(0)
    a, b = random.uniform(-2, 2, (2, 4000))
    # Short factors make ties, which only a tiny addend breaks. Others cancel, or are extreme.
    a[:2000], b[:2000] = (1 + random.integers(0, 2**27, (2, 2000)) / 2**27).tolist()
    c = random.choice([-1, 1], 4000) * 2.0 ** random.integers(-200, 3, 4000)
    c[2000:3000] = -(a * b)[2000:3000]
    a[3800:] *= 2.0**-1000
    c[3800:] *= 2.0**-900
    triples = zip(*(map(Fraction, each) for each in (a, b, c)), strict=True)
    with np.errstate(all="ignore"):
        fused = fma(a, b, c)
    assert fused.tolist() == [FLOAT64.round(p * q + r) for p, q, r in triples]
    assert (fused != a * b + c).sum() > 1000


def test_contraction_fuses_each_sum_with_a_product_that_nothing_else_uses():
    x, inputs = variable("x", FLOAT32), np.linspace(-3, 3, 999, dtype=np.float32)
    fused = Emulation(horner_fma(COEFFICIENTS, x))(inputs)
    assert np.array_equal(Emulation(horner(COEFFICIENTS, x), True)(inputs), fused)
    assert not np.array_equal(Emulation(horner(COEFFICIENTS, x))(inputs), fused)
    exact = (2 - inputs.astype(float) ** 2).astype(np.float32)
    assert np.array_equal(Emulation(2 - x * x, True)(inputs), exact)
    square = x * x
    assert not Emulation(square - square, True)(inputs).any()


def test_the_input_is_neither_changed_nor_returned():
    x, inputs = variable("x", FLOAT32), np.float32([1, 2])
    assert Emulation(x)(inputs) is not inputs
    assert Emulation(x + 1)(inputs).tolist() == [2, 3]
    assert inputs.tolist() == [1, 2]


@pytest.mark.parametrize("contract", [False, True])
@pytest.mark.parametrize(("low", "high"), [(-3.25, -3), (-0.125, 0.125), (2, 2.25)])
def test_a_bound_holds_for_every_float_and_is_not_far_off(low, high, contract):
    result = horner(COEFFICIENTS, variable("x", FLOAT16))
    first, last = ordinals([low, high], FLOAT16)
    x = floats(np.arange(first, last + 1), FLOAT16)
    exact = np.polynomial.polynomial.polyval(x.astype(float), COEFFICIENTS)
    worst = np.abs(Emulation(result, contract)(x) - exact).max()
    assert worst <= float(bound(result, arb(low).union(high)).error) <= 6 * worst


def test_half_an_ulp():
    sizes = [0, 2.0**-140, 1, 1.5, -3, 1e39]
    halves = [float(half_ulp(arb(each), FLOAT32)) for each in sizes]
    assert halves == [2.0**-150, 2.0**-150, 2.0**-25, 2.0**-24, 2.0**-23, math.inf]


def test_a_recorded_value_cannot_steer_a_branch():
    with pytest.raises(TypeError, match="use where"):
        max(variable("x", FLOAT32), 0)

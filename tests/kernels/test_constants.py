from fractions import Fraction
from math import factorial, prod
from pathlib import Path

import pytest

import taylorcert as tc
from taylorcert.kernels import constants
from taylorcert.tables import kernel_constants

ORDERS = range(2, 65, 2)


def test_the_generator_writes_the_shipped_bytes():
    assert kernel_constants.source().encode() == Path(constants.__file__).read_bytes()


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_clamp_is_the_tables_minimiser_rounded_up(dtype):
    shipped = getattr(constants, f"X_STAR_UP_{dtype.upper()}")
    assert shipped == {n: tc.minimum(n, dtype=dtype).x_star_up_float for n in ORDERS}


@pytest.mark.parametrize("n", range(1, 65))
def test_the_factors_multiply_out_to_the_polynomial(n):
    for x in map(Fraction, (-40, -3, 0, 25)):
        product = prod((x - Fraction(a)) ** 2 + Fraction(b) for a, b in constants.FACTORS[n])
        if n % 2:
            product *= x - Fraction(tc.minimum(n + 1).x_star)
        exact = sum(x**k * factorial(n) / factorial(k) for k in range(n + 1))
        assert abs(product / exact - 1) < 1e-14

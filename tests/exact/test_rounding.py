import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from flint import fmpz
from hypothesis import given
from hypothesis import strategies as st

from taylorcert import InputError
from taylorcert.exact.floats import FLOAT16, FLOAT32, FLOAT64, FORMATS, float_format
from taylorcert.exact.polynomials import scaled_taylor_coefficients
from taylorcert.exact.rounding import round_ratio

NUMPY = {"float16": np.float16, "bfloat16": ml_dtypes.bfloat16}


@pytest.mark.parametrize("integer", [int, fmpz])
def test_round_ratio_agrees_with_fractions(integer):
    for numerator in range(-30, 31):
        for denominator in range(1, 9):
            value, ratio = Fraction(numerator, denominator), (numerator, denominator)
            found = [round_ratio(*map(integer, ratio), way) for way in ("nearest", "up", "down")]
            assert found == [round(value), math.ceil(value), math.floor(value)]


@pytest.mark.parametrize("name", NUMPY)
def test_rounding_between_neighbours_of_every_binade(name):
    dtype = FORMATS[name]
    infinity = int(np.array(np.inf, NUMPY[name]).view(np.uint16))
    values = np.arange(infinity, dtype=np.uint16).view(NUMPY[name]).astype(float).tolist()
    binade = 2 ** (dtype.precision - 1)
    for bits in (k for k in range(infinity - 1) if k % binade in (0, 1, binade - 1)):
        low, high = values[bits : bits + 2]
        middle, nudge = (Fraction(low) + Fraction(high)) / 2, Fraction(1, 2**200)
        assert dtype.bit_pattern(low) == bits
        assert dtype.round(middle) == (high if bits % 2 else low)
        assert (dtype.round(middle - nudge), dtype.round(middle + nudge)) == (low, high)
        assert (dtype.round(middle, "down"), dtype.round(middle, "up")) == (low, high)
        assert (dtype.round(-middle, "down"), dtype.round(-middle, "up")) == (-high, -low)
        assert dtype.round(Fraction(low), "up") == dtype.round(Fraction(low), "down") == low


@given(st.fractions(-2, 2), st.integers(-1090, 1020))
def test_float64_agrees_with_python(value, exponent):
    value *= Fraction(2) ** exponent
    assert FLOAT64.round(value) == float(value)


def test_overflow_follows_the_direction():
    assert FLOAT16.round(Fraction(65519)) == 65504
    assert FLOAT16.round(Fraction(65520)) == math.inf
    assert FLOAT16.round(Fraction(-65505), "down") == -math.inf
    assert FLOAT16.round(Fraction(-(10**9)), "up") == -65504
    assert FLOAT16.round(Fraction(10**9), "down") == 65504


@pytest.mark.parametrize("dtype", ["float32", " Float32", np.float32, np.dtype("float32")])
def test_a_dtype_is_a_name_or_a_type(dtype):
    assert float_format(dtype) is FLOAT32


@pytest.mark.parametrize("dtype", ["float", "int8", "", None, ["float32"]])
def test_other_dtypes_are_refused(dtype):
    with pytest.raises(InputError, match="unknown dtype"):
        float_format(dtype)


def test_scaled_coefficients():
    expected = [math.factorial(30) // math.factorial(k) for k in range(31)]
    assert scaled_taylor_coefficients(30) == expected


def test_a_power_of_two_has_the_spacing_above_it():
    assert FORMATS["float16"].ulp(Fraction(1)) == FORMATS["float16"].ulp(Fraction(-3, 2)) == 2**-10

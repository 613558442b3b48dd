import decimal
import threading
from decimal import Decimal
from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from taylorcert.balls.precision import (
    bits_for,
    decimal_bounds,
    endpoints,
    round_to_digits,
    round_to_float,
    to_ball,
    working_precision,
)
from taylorcert.exact.floats import FLOAT16, FLOAT64, FORMATS


def dyadic(mantissa, exponent):
    with working_precision(1000):
        return arb((mantissa, exponent))


def test_precision_is_restored_after_an_error():
    before = ctx.prec
    with pytest.raises(ZeroDivisionError), working_precision(77):
        with working_precision(99):
            assert ctx.prec == 99
        assert ctx.prec == 77
        raise ZeroDivisionError
    assert ctx.prec == before


def test_another_thread_waits_its_turn():
    inside = threading.Event()

    def other():
        with working_precision(99):
            inside.set()

    thread = threading.Thread(target=other)
    with working_precision(77):
        thread.start()
        assert not inside.wait(0.05)
    thread.join()
    assert inside.is_set()


def test_flint_pitfalls_that_this_module_avoids():
    vague = arb(0, 1)
    assert not any([vague > 0, vague <= 0, vague == 0, vague != 0])
    long = dyadic(2**200 + 1, 0)
    with working_precision(53):
        assert long.lower() < long < long.upper()
        assert not (-long).is_exact()
        assert long.mid().is_exact()
        assert long.neg(exact=True).is_exact()


def test_bits_hold_the_digits():
    assert all(2 ** bits_for(digits) > 10**digits for digits in (1, 3, 59, 1000, 100_000))


@given(st.fractions())
def test_endpoints_hold_a_rational(value):
    with working_precision(300):
        ball = to_ball(value)
    low, high = endpoints(ball)
    value = fmpq(*value.as_integer_ratio())
    assert low <= value <= high
    assert high - low <= abs(value) / 2**295


@given(st.integers(-(2**150), 2**150).filter(bool), st.integers(-300, 300), st.integers(1, 60))
def test_digits_agree_with_the_decimal_module(mantissa, exponent, digits):
    ratio = (mantissa * Fraction(2) ** exponent).as_integer_ratio()
    nearest, down, up = (
        decimal.Context(digits, rounding).divide(*ratio)
        for rounding in (decimal.ROUND_HALF_EVEN, decimal.ROUND_FLOOR, decimal.ROUND_CEILING)
    )
    found = round_to_digits(dyadic(mantissa, exponent), digits)
    assert (found, len(found.as_tuple().digits)) == (nearest, digits)
    low, high = decimal_bounds(dyadic(mantissa, exponent), digits)
    assert low <= Fraction(*ratio) <= high
    assert Fraction(high) - Fraction(low) <= 2 * (Fraction(up) - Fraction(down)) or up == down


@pytest.mark.parametrize(
    ("value", "digits", "expected"),
    [
        (0.125, 2, "0.12"),
        (0.375, 2, "0.38"),
        (-250, 1, "-2E+2"),
        (9.5, 1, "1E+1"),
        (0.99951171875, 3, "1.00"),
        (0.9990234375, 3, "0.999"),
        (1000, 2, "1.0E+3"),
        (1, 3, "1.00"),
        (0, 3, "0"),
    ],
)
def test_ties_and_powers_of_ten(value, digits, expected):
    assert str(round_to_digits(arb(value), digits)) == expected


@pytest.mark.parametrize(
    "ball",
    [arb(0.125, 1e-99), arb(0, 1), arb(1, 0.01), arb(0.99, 0.0099), arb.nan(), arb.pos_inf()],
)
def test_an_open_rounding_is_none(ball):
    assert round_to_digits(ball, 2) is None


def test_a_ball_across_a_power_of_ten_is_judged_by_the_finer_spacing():
    assert round_to_digits(arb(1, 0.004), 2) == Decimal("1.0")
    assert round_to_digits(arb(1, 0.006), 2) is None


def test_bounds_hold_the_whole_ball():
    assert decimal_bounds(arb(0.25, 0.5), 2) == (Decimal("-0.26"), Decimal("0.76"))


@given(
    st.integers(-(2**12), 2**12),
    st.integers(-1, 1),
    st.integers(-180, 130) | st.integers(-1400, 1400),
    st.sampled_from(list(FORMATS.values())),
    st.sampled_from(["nearest", "up", "down"]),
)
def test_floats_are_rounded_once(head, nudge, exponent, dtype, direction):
    mantissa = (head << 300) + nudge
    expected = dtype.round(mantissa * Fraction(2) ** (exponent - 300), direction)
    assert round_to_float(dyadic(mantissa, exponent - 300), dtype, direction) == expected


def test_a_far_bit_breaks_a_float_tie():
    assert round_to_float(dyadic((2049 << 300) + 1, -300), FLOAT16) == 2050
    assert round_to_float(dyadic(-(2051 << 300) + 1, -300), FLOAT16) == -2050
    assert round_to_float(arb(2049, 1e-99), FLOAT16) is None
    assert round_to_float(arb(2048, 1e-99), FLOAT16, "up") is None


def test_huge_exponents_are_never_written_out():
    tiny = dyadic(1, -(10**18))
    assert round_to_float(tiny, FLOAT64) == 0
    assert round_to_float(tiny, FLOAT64, "up") == 5e-324
    assert round_to_float(arb(1, tiny), FLOAT64) == 1
    assert round_to_float(dyadic(-1, 10**18), FLOAT64) == float("-inf")

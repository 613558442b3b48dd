"""Our high-precision results convert to mpmath with one rounding."""

import copy
import pickle
from decimal import Decimal

import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import taylorcert as tc
from taylorcert import audit
from taylorcert.balls.precision import Digits


def shown(value, digits):
    return Decimal(mpmath.nstr(mpmath.mpf(value), digits))


@pytest.mark.parametrize(("n", "digits"), [(2, 50), (8, 50), (2000, 300), (10**18, 50), (6, 5000)])
def test_a_minimum_keeps_every_digit(n, digits):
    row = tc.table(n, digits)[n]
    with mpmath.workdps(digits + 50):
        for value in (row.x_star, row.f_min, *row.x_star_bounds, *row.f_min_bounds):
            assert shown(value, digits + 40) == value


def test_the_values_are_still_decimals():
    x = tc.minimum(8, 10).x_star
    assert isinstance(x, Decimal)
    assert (repr(x), hash(x)) == ("Decimal('-2.759002710')", hash(Decimal("-2.759002710")))
    assert sympy.sympify(x) == sympy.sympify(Decimal(x))
    for same in (pickle.loads(pickle.dumps(x)), copy.deepcopy(x)):
        assert mpmath.mpf(same) == mpmath.mpf("-2.759002710")


def test_they_mix_with_mpmaths_numbers():
    row = tc.minimum(8, 60)
    with mpmath.workdps(60):
        assert abs(mpmath.power(row.x_star, 8) / 40320 - row.f_min) < 1e-58
        assert abs(row.x_star * mpmath.mpf(1) - mpmath.mpf(str(row.x_star))) == 0


@given(
    st.integers(-(10**40), 10**40) | st.integers(0, 60).map(lambda k: 3 * 5**k),
    st.integers(-500, 500) | st.integers(-60, 0),
    st.integers(1, 200),
    st.sampled_from("nfcdu"),
)
def test_the_rounding_is_correct_in_every_direction(whole, place, prec, rounding):
    value = Digits(f"{whole}E{place}")
    expected = mpmath.fdiv(*value.as_integer_ratio(), prec=prec, rounding=rounding)
    assert mpmath.mpf(value, prec=prec, rounding=rounding) == expected


def test_the_bounds_of_an_audit_and_a_fit():
    report = audit.polynomial("1 + x + x^2/2", on=("-log(2)/2", 1), approximates="exp")
    fit = tc.fit(on=(0, 1), degree=2)
    point = audit.polynomial("1 + x", on=(0, 0), approximates="exp")
    values = [report.softmax_error, point.softmax_error, fit.lower_bound, fit.constrained_bound]
    for bound in (report.minimum, report.relative_error, point.absolute_error, fit.error):
        values += [bound.lower, bound.upper]
    with mpmath.workdps(40):
        assert [shown(value, 30) for value in values] == values
        assert mpmath.mpf(report.minimum.x) == -mpmath.log(2) / 2
    unbounded = audit.polynomial("x^3", on=("-inf", 0)).minimum
    assert mpmath.mpf(unbounded.lower) == mpmath.mpf(unbounded.x) == -mpmath.inf

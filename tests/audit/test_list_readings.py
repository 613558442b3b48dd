"""A list of coefficients in the order and basis that it was meant in."""

import json
from fractions import Fraction
from math import factorial

import numpy as np
import pytest
from flint import fmpq_poly

from taylorcert import InputError, audit

CHEBYSHEV = "1.26607, 1.13032, 0.27150, 0.04434, 0.00547"
ON_UNIT = np.polynomial.Chebyshev.interpolate(np.exp, 5, [0, 1]).coef.tolist()
CEPHES = "1.9875691500E-4, 1.3981999507E-3, 8.3334519073E-3, 4.1665795894E-2, 1.6666665459E-1, .5"


@pytest.mark.parametrize(
    ("poly", "on", "reading"),
    [
        ("0.0417, 0.1667, 0.5, 1, 1", (0, 0.5), "highest power first.*give --descending"),
        ("0.0417, 0.1667, 0.5, 1, 1", ("-inf", 0), "highest power first"),
        ([1 / factorial(k) for k in range(8, -1, -1)], (-16, 0), "highest power first"),
        ("32768, 32768, 16384, 5461", (0, 0.5), r"divided by 2\^15"),
        ("5461, 16384, 32768, 32768", (-0.3, 0.3), r"highest power first, divided by 2\^15"),
        ([2**32 // factorial(k) for k in range(6)], ("-log(2)", 0), r"divided by 2\^32"),
        ("0.5, 0.5, 0.25, 1/12", (-0.3, 0.3), r"divided by 2\^-1"),
        ("1, 1/2, 1/6, 1/24", (-0.3, 0.3), "after an implied 1,"),
        ("32768, 16384, 5461", (-0.3, 0), r"2\^15, after an implied 1,"),
        ("0, 1, 1/2, 1/6", (-0.3, 0.3), "implied 1 added"),
        (CEPHES, (-0.35, 0.35), r"highest power first, after an implied 1 \+ x"),
        (CHEBYSHEV, (-1, 1), r"Chebyshev series on \[-1, 1\]"),
        (CHEBYSHEV, (0, 1), "--basis chebyshev --domain -1 1"),
        (ON_UNIT, (0, 1), r"Chebyshev series on \[0, 1\]"),
        ([2 * ON_UNIT[0], *ON_UNIT[1:]], (0, 1), "constant term halved"),
    ],
)
def test_a_far_better_reading_is_named(poly, on, reading):
    with pytest.raises(InputError, match=f"ambiguous: read .*{reading}.*--insist"):
        audit.polynomial(poly, on, approximates="exp")
    assert audit.polynomial(poly, on, approximates="exp", insist=True).relative_error.lower > 0.01


def test_a_stated_reading_is_checked_too():
    with pytest.raises(InputError, match=r"constant term first.*leave out --descending"):
        audit.polynomial("1, 1, 1/2, 1/6, 1/24", (0, 0.5), approximates="exp", descending=True)


def test_a_somewhat_better_reading_is_a_hint():
    assert "highest power" in audit.polynomial("1/2, 1, 1", (-0.5, 0.5), approximates="exp").hint


@pytest.mark.parametrize("degree", [0, 1, 2, 3, 4, 6, 8, 12, 20])
@pytest.mark.parametrize("target", ["exp", "exp2"])
def test_a_taylor_polynomial_is_never_ambiguous_however_poor_it_is(degree, target):
    rate = 1 if target == "exp" else 0.6931471805599453
    taylor = [rate**k / factorial(k) for k in range(degree + 1)]
    ends = [-40, -12, -10.1, -10, -4, -2, -1, 0, 1e-3, 1, 3, 10, 12]
    for i, a in enumerate(ends):
        for b in ends[i + 1 :]:
            assert audit.polynomial(taylor, (a, b), approximates=target).relative_error


@pytest.mark.parametrize("on", [(-16, 0), (-8, 0), (-4, 0), (-4, 4), (-5, 5), (0, 10), (0, 1)])
def test_a_fit_on_a_wide_interval_is_not_ambiguous_however_poor_it_is(on):
    x = np.linspace(*on, 99)
    for degree in range(1, 7):
        interpolant = np.polynomial.Chebyshev.interpolate(np.exp, degree, on)
        relative = np.polynomial.Polynomial.fit(x, np.exp(x), degree, w=np.exp(-x))
        for series in (interpolant, relative):
            entries = series.convert(kind=np.polynomial.Polynomial).coef
            assert audit.polynomial(entries, on, approximates="exp").relative_error


@pytest.mark.parametrize(("poly", "on"), [("1e400, 1", (0, 1)), ("1, 1, 0.5", (-699, 699))])
def test_an_error_past_the_floats_makes_no_rival(poly, on):
    assert audit.polynomial(poly, on, approximates="exp").relative_error.lower > 10**308


def test_what_states_its_own_form_is_never_ambiguous():
    for poly in ("32768 + 32768*x + 16384*x^2", fmpq_poly([32768, 32768, 16384])):
        assert audit.polynomial(poly, (0, 0.1), approximates="exp").relative_error.lower > 3e4


def test_descending(cli):
    line = "audit", "poly", "1/2, 1, 1, 0", "--on", 0, 1, "--descending"
    assert json.loads(cli(*line, "--json").out)["coefficients"] == ["0", "1", "1", "1/2"]
    assert "from the list: highest power first" in cli(*line).out


def test_a_chebyshev_series_is_on_the_interval_unless_a_domain_is_given():
    report = audit.polynomial(ON_UNIT, (0, 1), approximates="exp", basis="chebyshev")
    assert report.relative_error.upper < 2e-6
    report = audit.polynomial("0, 0, 1", (0, 1), basis="chebyshev", domain=(-1, 1))
    assert report.coefficients == (-1, 0, 2)
    report = audit.polynomial("1/2, 0, 0", (0, 1), basis="chebyshev", descending=True)
    assert report.coefficients == (Fraction(1, 2), -4, 4)
    with pytest.raises(InputError, match="rational ends"):
        audit.polynomial("1, 1", (0, "log(2)"), basis="chebyshev")

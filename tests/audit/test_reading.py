"""Polynomials and intervals as people paste them."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import fmpq, fmpq_poly
from hypothesis import given, settings
from hypothesis import strategies as st

import taylorcert as tc
from taylorcert.balls.notation import polynomial_text
from taylorcert.parsing.coefficients import read_polynomial
from taylorcert.parsing.interval import read_interval

F2 = fmpq_poly([1, 1, fmpq(1, 2)])


@pytest.mark.parametrize(
    "source",
    [
        "1, 1, 1/2",
        "1 1 .5",
        "1\r\n1\r\n0.5\r\n",
        "\ufeff[1.0,\t1.0,\u00a05e-1]",
        "static const float c[3] = {1.0f, 0x1p+0f, /* x^2 */ 1.0f/2,};",
        "np.array([1, 1, 0.5])  # ascending",
        "1 + x + x^2/2!",
        "p(x) = 1 + x + ½x²",
        "((x + 1)**2 + 1)/2",
        "1 − (−x) + 0.5·x·x",
        "fmaf(fmaf(0.5f, r, 1.0f), r, 1.0f)",
        [1, Decimal(1), Fraction(1, 2)],
        np.array([1, 1, 0.5], np.float16),
        tc.taylor_polynomial(2),
        sympy.Poly(tc.taylor_polynomial(2)),
        "1.0f+x*(1.0f+0.5f*x)",
        "1, 1, 0.500_000_0  # if x is small",
        "1.000_000f32, 1_f32, 0.5",
        "1, 1, 5·10^-1",
        "1 + x\n  + x^2/2",
        "[[1], [1], [0.5]]",
        '["1", "1", "1/2"]',
        "1, 1, 0.500\\\n000",
        str(np.polynomial.Polynomial([1, 1, 0.5])),
        np.poly1d([0.5, 1, 1]),
        np.polynomial.Polynomial([2.5, 2, 0.5], domain=[0, 2]),
        np.polynomial.Chebyshev([1.25, 1, 0.25]),
    ],
    ids=repr,
)
def test_forms_of_one_polynomial(source):
    assert read_polynomial(source) == F2


@pytest.mark.parametrize(
    ("text", "coefficients"),
    [
        ("0.1", [fmpq(1, 10)]),
        ("0.1f", [fmpq(13421773, 2**27)]),
        ("1.0f/6", [fmpq(11184811, 2**26)]),
        ("1 -2 3", [1, -2, 3]),
        ("-x^2", [0, 0, -1]),
        ("2^3^2 + 2^-1*x", [512, fmpq(1, 2)]),
        ("1 - x - x/2/2", [1, fmpq(-5, 4)]),
    ],
)
def test_numbers_are_exact_and_operators_bind_as_usual(text, coefficients):
    assert read_polynomial(text) == fmpq_poly(coefficients)


@pytest.mark.parametrize(
    "kind", ["Polynomial", "Chebyshev", "Legendre", "Laguerre", "Hermite", "HermiteE"]
)
def test_numpy_series_keep_their_basis_domain_and_window(kind):
    series = getattr(np.polynomial, kind)([1, -2, 0.5, 3, 0.25], domain=[-3, 2], window=[0.5, 2])
    p = read_polynomial(series)
    for x in (-3, -1, 0, 1, 5):
        assert float(p(x)) == pytest.approx(series(x), rel=1e-12)


def test_a_sympy_float_keeps_all_its_digits():
    p = read_polynomial(sympy.Float(1 / 3) * sympy.Symbol("x"))
    assert float(p[1]) == 1 / 3


def test_horner_form_of_the_highest_degree():
    assert read_polynomial("1 + x*(" * 1024 + "1" + ")" * 1024) == fmpq_poly([1] * 1025)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "no polynomial"),
        ("1,0; 0,5", "decimal comma"),
        ("1, 0,5, 0,25", "decimal comma"),
        ("1 + 0,5*x", "decimal point"),
        ("1 - 2 3", "ambiguous"),
        ("0x3f800000", "bit pattern"),
        ("x//2", "ambiguous"),
        ("1, , 2", "missing"),
        ("1 + x + ...", "leaves terms out"),
        ("x + y", "two variables"),
        ("1/x", "divisor"),
        ("x/0", "division by zero"),
        ("x^0.5", "whole number"),
        ("(1 + x", "never closed"),
        ("1e39f", "overflows"),
        ("nan, 1", "cannot read the name"),
        ("__import__('os').system('exit 1')", "cannot read"),
        ("x^1025", "degree"),
        ("((1 + x)^256)^256", "degree"),
        ("9^9^9", "exponent"),
        ("(9^999)^999", "too long"),
        ("1e999999999", "exponent"),
        ("1000000!", "factorial"),
        ("(" * 1200 + "x" + ")" * 1200, "nested"),
        ("1," * 30_000, "too long"),
        ([1.0, float("inf")], "finite"),
        ({0: 1, 1: 1}, "ascending"),
        (np.poly1d([1j, 2]), "real number"),
        # Other languages' numbers.
        ("(1, 1, 5f-1)", "exponent with e"),
        ("1 + x + 5f-1*x^2", "exponent with e"),
        ("1.0f0, 2.5f+1", "exponent with e"),
        ("1f16, 1", "exponent with e"),
        ("1.0d0, 5.0D-1", "exponent with e"),
        ("1 + 3b-2*x", "exponent with e"),
        ("1, 1.8p-3", "exponent with e"),
        ("1_2 + x * (1_2 + x * 1.1_2 * 2^(-2))", "underscore"),
        ("1.101_2, 1", "underscore"),
        ("1.0_8, 0.5_8", "underscore"),
        ("1.000, 0.125_8", "underscore"),
        ("{1,\n1//2,\n1//6\n}", "'//'"),
        ("1, 1.#INF", "'#'"),
        ("1, 1, 0·5", "decimal point"),
        ("1, 1.5 × 10-3", "10\\^"),
        ("1.0, 1.234-100", "exponent"),
        ("1, 0.1(6)", "ambiguous"),
        ("1 + 0.1(6)*x", "operator is missing"),
        ("{1,\n1 // 2,\n1 // 6\n}", "'//'"),
        # Printouts.
        ("1.0,#DIV/0!,0.5", "spreadsheet"),
        ("1.0\n#N/A\n0.5", "spreadsheet"),
        ('"1,0","0,5"', "expected a number"),
        ("0.99999 99995 0.49999 99206", "groups"),
        ("32\u202f768\n16\u202f384", "thin space"),
        ("[1.0]*2+[0.5]", "lists"),
        ("3*[1.0]", "scale a list"),
        ("1.0e+03 *\n 0.0010 0.0010 0.0005", "common factor"),
        ("1.0e+03 * 0.0010 0.0010", "common factor"),
        ("1e3 *\n 0.001, 0.001", "common factor"),
        ("6 6 3 / 6", "common factor"),
        ("1e-3*(1 -2 -3)", "(start|belong to) a coefficient"),
        ("1.000 1.000-0.500", "(start|belong to) a coefficient"),
        ("[1] 1.0 1.0 0.5", "positions"),
        ("0  1.0\n1  1.0\n2  0.5", "number the lines"),
        ("1, 1.0\n2, 0.5", "number the lines"),
        (str(np.poly1d([-0.5, 1, 1])), "exponents"),
        (" 2\nx  + 1", "exponents"),
        ("2,0.5\n1,1.0\n0,1.0", "two columns"),
        ("1 1.0\n3 0.1666\n5 0.00833", "two columns"),
        ("1.0 1.66667 10^-1", "may be a product"),
        ("1.0, 3*0.0, 0.5", "repeat"),
        ("1,000.5, 2", "thousands"),
        ("y >= 1 + x", "statements"),
        ("[1 1 0.5] % Taylor", "'Taylor'"),
        ("1.0, (0.69), 0.22", "negative number"),
        ("1.0\n0.69-\n0.22", "the - in"),
        ("1.0\n1,234.5\n0.22", "thousands"),
        ("1 x x^2/2", "operator is missing"),
        ("1\n2*x\nx^2", "operator"),
        # Code.
        ("[1.0,\n#[cfg(fast)]\n0.5,\n#[cfg(not(fast))]\n0.49,\n]", "audit exp"),
        ("1, #= x =# 1,\n0.5", "cannot follow"),
        ("{1, 1,\n#if FAST\n0.5,\n#else\n0.5, 0.1666667,\n#endif\n}", "audit exp"),
        ("{1,\n  # ifdef FAST\n0.5,\n  # endif\n}", "audit exp"),
        ("#define C0 1.0f\n#define C1 0.5f", "audit exp"),
        ("y = 0.5f; y = y*x + 1; y = y*x + 1;", "audit exp"),
        ("p = 0.5\np *= x", "audit exp"),
        ("float f(float x) { return 1 + x; }", "audit exp"),
        ("c0 = 1, c1 = 1", "audit exp"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals_name_the_cause(source, cause):
    with pytest.raises(tc.InputError, match=cause):
        read_polynomial(source)


@given(st.lists(st.fractions() | st.floats(-1e30, 1e30).map(Fraction), min_size=1, max_size=6))
def test_the_echo_reads_back(values):
    coefficients = [fmpq(*value.as_integer_ratio()) for value in values]
    assert read_polynomial(polynomial_text(coefficients)) == fmpq_poly(coefficients)


EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "2", "3", "x**2"]),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*"), inner)
        | st.builds(str.format, st.sampled_from(["({})", "-{}", "({})**2", "{}/7"]), inner)
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_expressions_mean_what_they_do_in_python(expression):
    text = f"x + {expression}"
    assert read_polynomial(text) == read_polynomial(
        sympy.Poly(sympy.sympify(text), sympy.Symbol("x")).all_coeffs()[::-1]
    )


PIECES = [*"x019.,;+-*/^!()[]{} \nef²½", "0x", "p", "log", "inf", "pow(", "1e400", *"_#|="]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=8))
def test_any_text_is_read_or_refused_in_one_line(text):
    for read in (read_polynomial, lambda end: read_interval(end, "inf")):
        try:
            read(text)
        except tc.InputError as error:
            assert len(str(error).splitlines()) == 1


@pytest.mark.parametrize("end", ["-log(2)/2", "−ln2/2", "-0.5*M_LN2", "np.log(1/4)/4"])
def test_forms_of_one_end(end):
    assert str(read_interval(end, "∞")) == "[-log(2)/2, inf)"


@pytest.mark.parametrize(
    ("ends", "cause"),
    [
        ((1, 0), "lower end first"),
        (("inf", "inf"), "empty"),
        (("log(2)", "0.693147180559945"), "empty"),
        (("log(-1)", 1), "positive"),
        (("pi", 4), "write a number"),
        ((float("nan"), 1), "finite"),
    ],
)
def test_bad_intervals(ends, cause):
    with pytest.raises(tc.InputError, match=cause):
        read_interval(*ends)

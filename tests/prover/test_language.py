"""Claims as people type them, and what is refused."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import taylorcert as tc
from taylorcert.parsing.problem import read_problem


@pytest.mark.parametrize(
    ("claim", "conditions", "echo"),
    [
        ("e^x ≥ 1 + x", None, "exp(x) >= 1 + x for all x"),
        ("e^-x ≠ 2x² − |x|", " ", "exp(-x) != 2*x^2 - abs(x) for all x"),
        ("2f_8(x) == f_{8}(-x)", "x in (0, 1]", "2*f(8, x) = f(8, -x) for 0 < x <= 1"),
        ("2f(n,x) > f_{n+1}(x)", "n is odd", "2*f(n, x) > f(n + 1, x) for all x, odd n"),
        ("x**n/n!>=0", "for all even n>=2 and 0<x<inf", "x^n/n! >= 0 for even n, n >= 2, 0 < x"),
        ("||x| - 1| < 2|x|", "x!=0, n!=3", "abs(abs(x) - 1) < 2*abs(x) for x != 0, n != 3"),
        ("f(n, x) > 0", "even n, x < 0", "f(n, x) > 0 for even n, x < 0"),
        ("exp(x)!=0", "x real", "exp(x) != 0 for all x"),
        ("-x^2 < 2^3^2 - (1 - x)", "x ∈ [0, ∞)", "-x^2 < 2^(3^2) - (1 - x) for 0 <= x"),
        ("np.exp(x)\n > 0x1p-1", "-inf < x", "exp(x) > 0.5 for all x"),
        ("diff(x, x) = 1, x = x", "", "diff(x, x, 1) = 1, x = x for all x"),
    ],
)
def test_the_echo(claim, conditions, echo):
    assert str(read_problem(claim, conditions)) == echo


@pytest.mark.parametrize(
    ("claim", "conditions", "cause"),
    [
        ("", None, "no claim"),
        ("exp(x)", None, "compares nothing"),
        ("exp(x) >", None, "side of a comparison is missing"),
        ("exp(x) => 1", None, "side of a comparison is missing"),
        ("exp(x) > 0,5", None, "decimal points"),
        ("exp(x) > 1 for x > 0", None, "--for"),
        ("x > 0 or x <= 0", None, "'or'"),
        ("sin(x) < 2", None, "'sin'"),
        ("y < 2", None, "'y'"),
        ("x > 0", "x > log(2)", "in the conditions.*'log'"),
        ("exp(x^2) > 0", None, r"'exp\(x\^2\)' is outside"),
        ("exp(x + 1) > 0", None, "multiple of x"),
        ("exp(n*x) > 0", None, "multiple of x"),
        ("tanh(abs(x - 1)) < 1", None, "multiple of x"),
        ("e > 2", None, "'e'"),
        ("2^x > 0", None, r"'2\^x'"),
        ("x^(1/2) >= 0", None, "whole number"),
        ("x^(n/2) >= 0", "x >= 0", "at n = 1 must be a whole number"),
        ("x! > 0", None, "factorial"),
        ("f(2*n, x) > 0", None, "even n"),
        ("f(-1, x) > 0", None, "order"),
        ("f(n, 2*x) > 0", None, "x or -x"),
        ("f(x) > 0", None, "2 arguments"),
        ("diff(x, n) > 0", None, "by x"),
        ("diff(x, x, n) > 0", None, "whole number"),
        ("1/2x > 0", None, "ambiguous"),
        ("x^2n > 0", None, "ambiguous"),
        ("x^n/n!=f(n, x) - f(n - 1, x)", None, "ambiguous"),
        ("x // n > 0", None, "'/'"),
        ("x > 0 # x", None, "'#'"),
        ("x > 0", "x, n > 0", "ambiguous"),
        ("x > 0", "0 < x, n", "ambiguous"),
        ("x > 0", "x > 0, x < 1,5", "decimal points"),
        ("__import__('os').system('exit 1') > 0", None, "cannot read"),
        ("x > 0", "x > 1, x < 0", "nothing meets"),
        ("x > 0", "exp(x) < x", "nothing meets"),
        ("x > 0", "x < -inf", "'inf'"),
        ("f(n, x) > 0", "even n, odd n", "nothing meets"),
        ("f(n, x) > 0", "even n, 2 < n < 4", "nothing meets"),
        ("f(n, x) > 0", "n < 0", "nothing meets"),
        ("f(n, x) > 0", "n = 1/2", "nothing meets"),
        ("f(n, x) > 0", "n < x < 0", "nothing meets"),
        ("f(2000, x) > 0", None, "limit of 1,024"),
        ("(1 + x)^2000 > 0", None, "degree"),
        ("9^9^9 > x", None, "limit"),
        ("(x + 9^999)^999 > 0", None, "too long"),
        ("exp(x) > exp(1.0000001*x)", None, "too unlike"),
        ("(1 + x + exp(x))^500 > 0", None, "terms"),
        (3, None, "type int"),
        (True, None, "evaluated to True"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_name_the_cause(claim, conditions, cause):
    with pytest.raises(tc.InputError, match=cause):
        tc.prove(claim, conditions, timeout=None)


def test_sympy_relations():
    x, n, f = sympy.Symbol("x"), sympy.Symbol("n"), sympy.Function("f")
    slope = sympy.Derivative(f(4, x), x, 2)
    assert tc.prove(sympy.Eq(slope, tc.taylor_polynomial(2)), timeout=None)
    bound = sympy.exp(x) <= 1 + x + x**2
    assert tc.prove(bound, x <= 1.79, timeout=None)
    assert not tc.prove(bound, [(x > 0) & (x <= 1.8), "x != 1"], timeout=None)
    claim = tc.prove(f(n, x) >= abs(x) ** n / sympy.factorial(n), [x >= 0, n <= 3], timeout=None)
    assert claim["claim"].statement == "f(n, x) >= abs(x)^n/n! for x >= 0, n <= 3"
    assert claim


def test_what_a_symbol_assumes_is_a_condition():
    x, n = sympy.Symbol("x", negative=True), sympy.Symbol("n", even=True)
    report = tc.prove(sympy.Function("f")(n, x) > sympy.exp(x), n < 5, timeout=None)
    assert report["claim"].statement == "f(n, x) > exp(x) for even n, n < 5, x < 0"
    assert report


EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "n", "2", "3", "exp(x)"]),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds(str.format, st.sampled_from(["({})", "-{}", "({})**2", "({})**-1"]), inner)
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_the_echo_means_what_the_text_does_in_python(text):
    point = {"x": sympy.Rational(5, 7), "n": sympy.Integer(11)}
    echo = str(read_problem(f"{text} > 0").claim[0]).removesuffix(" > 0")
    expected, found = (sympy.sympify(each, point) for each in (text, echo))
    assert not expected.is_finite or abs((found - expected).n(30, chop=True)) < 1e-20


PIECES = [*"xn012.,+-*/^!()|<>= e", "exp(", "f(", "f_2(", "diff(", "abs(", "even ", " in [", "]"]


@settings(max_examples=500)
@given(*[st.lists(st.sampled_from(PIECES), max_size=8).map("".join)] * 2)
def test_any_text_is_read_or_refused_in_one_line(claim, conditions):
    for arguments in ((f"{claim} > 0", ""), ("x > 0", conditions)):
        try:
            read_problem(*arguments)
        except tc.InputError as error:
            assert len(str(error).splitlines()) == 1

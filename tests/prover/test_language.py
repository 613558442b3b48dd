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
        ("diff(x, x) = 1 and x = x", "", "diff(x, x, 1) = 1 and x = x for all x"),
        ("xe⁻ˣ ≦ fₙ₊₁(x) + xⁿ.", "n≥1", "x*exp(-x) <= f(n + 1, x) + x^n for all x, n >= 1"),
        (
            "nxf_2(x) > 2^n n! + x^ne^x",
            "n > 0",
            "n*x*f(2, x) > 2^n*n! + x^n*exp(x) for all x, n > 0",
        ),
        (
            r"$\left|2\lvert x\rvert - 1\right| \leq \frac{\frac{1}{2}}{1 + x^{2}}{3}\cosh(x)$,",
            r"\forall x \in (-\infty, 1]",
            "abs(2*abs(x) - 1) <= 1/2/(1 + x^2)*3*cosh(x) for x <= 1",
        ),
        (
            "|x|(1 + 2|x|) > |x| - 2|x|",
            "x ∈ ℝ",
            "abs(x)*(1 + 2*abs(x)) > abs(x) - 2*abs(x) for all x",
        ),
        ("x < n", "x < 1 for all n", "x < n for all n, x < 1"),
        ("x < n", "x < 1 for even integer n", "x < n for even n, x < 1"),
        ("x < n", "n >= 2 even; x non-negative", "x < n for even n, n >= 2, x >= 0"),
        ("x < n", "positive odd n && x in (0, 1)", "x < n for odd n, n > 0, 0 < x < 1"),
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
        ("exp(x) > 1 + x, x != 0", None, "comma.*--for"),
        (r"e^x > 1 + x \quad x > 0", None, "--for"),
        ("e^x > 1 + x   x > 0", None, "ambiguous in a chain"),
        ("x > 0", "x < 1 n >= 2", "ambiguous in a chain"),
        ("x > 0", "n >= 2 -1 < x", "ambiguous in a chain"),
        ("x > 0", "x > 0\n|x| < 1", "ambiguous in a chain"),
        ("x > 0", "x < 1 even n", "'even'"),
        ("x > 0", "even n + 1 > 0", "'even'"),
        ("x > 0", "n ∈ ℕ", "n >= 0 or n >= 1"),
        ("|2|x| - 1| >= 0", None, "bars"),
        ("e^2x > 0", None, r"e\^\(2\*x\)"),
        ("1/nx > 0", None, "ambiguous"),
        (r"1\frac{1}{2} > x", None, "ambiguous"),
        (r"\frac{1}2 > x", None, "two parts"),
        (r"\sqrt{x} > 0", None, "sqrt is outside"),
        ("f_n'(x) > 0", None, "diff"),
        ("*".join(["9^4000"] * 5000) + " > 0", None, "too long"),
        ("x > 0 or x <= 0", None, "'or'"),
        ("sin(x) < 2", None, "'sin'"),
        ("y < 2", None, "'y'"),
        ("x > 0", "x > log(2)", "in the conditions: log.*exp"),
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


@pytest.mark.parametrize(("name", "kind"), [("n", "prime"), ("x", "irrational"), ("x", "integer")])
def test_an_assumption_that_is_no_condition_is_refused(name, kind):
    with pytest.raises(tc.InputError, match="assumes"):
        tc.prove(sympy.Symbol(name, **{kind: True}) ** 2 > 7, timeout=None)


def test_a_sympy_conjunction_is_two_claims():
    x = sympy.Symbol("x")
    assert tc.prove((x > 0) & (x < 2), "x = 1", timeout=None)
    assert not tc.prove((x > 0) & (x < 2), "x > 0", timeout=None)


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


@given(EXPRESSIONS)
def test_the_latex_reads_back(text):
    problem = read_problem(f"{text} > 0")
    point = {"x": sympy.Rational(5, 7), "n": sympy.Integer(11)}
    sides = (each.claim[0] for each in (problem, read_problem(problem.claim[0].latex())))
    expected, found = (sympy.sympify(str(each).removesuffix(" > 0"), point) for each in sides)
    assert not expected.is_finite or abs((found - expected).n(30, chop=True)) < 1e-20


PIECES = [*"xn012.,+-*/^!()|<>= e", "exp(", "f(", "f_2(", "diff(", "abs(", "even ", " in [", "]"]
PIECES += [*"{}²ˣₙ", r"\frac{", "}{", r"\left|", "positive ", " for "]


@settings(max_examples=500)
@given(*[st.lists(st.sampled_from(PIECES), max_size=8).map("".join)] * 2)
def test_any_text_is_read_or_refused_in_one_line(claim, conditions):
    for arguments in ((f"{claim} > 0", ""), ("x > 0", conditions)):
        try:
            read_problem(*arguments)
        except tc.InputError as error:
            assert len(str(error).splitlines()) == 1

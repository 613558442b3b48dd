"""`audit poly`, against published figures, SymPy, mpmath and Sollya."""

import json
import pickle
import random
import subprocess
from decimal import Decimal
from fractions import Fraction
from math import factorial, prod
from pathlib import Path

import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from programs import require
from sympy.abc import x

from taylorcert import InputError, audit
from taylorcert.exact.floats import FLOAT32

PUBLISHED = json.loads(Path(__file__).with_name("published_polynomials.json").read_text())
IBERT = "0.3585*(x+1.353)**2 + 0.344"


def verdicts(*arguments, **options):
    return {c.name: c.verdict.value for c in audit.polynomial(*arguments, **options).claims}


@pytest.mark.parametrize("case", PUBLISHED["polynomials"], ids=lambda case: case["name"])
def test_published_polynomials(cli, case):
    options = "--on", *case["on"], "--approximates", case["approximates"], "--json"
    status, out, _ = cli("audit", "poly", case["poly"], *options)
    bounds = json.loads(out)["bounds"]
    assert status == 0
    for name, figure in (
        ("relative_error", case["relative_error"]),
        ("absolute_error", case["absolute_error_sampled"]),
    ):
        lower, upper = map(Decimal, bounds[name])
        assert 0 <= upper - lower < lower / 10**9
        assert float(upper) == pytest.approx(figure, rel=1e-5)


def test_ibert_steps_down_at_its_seams():
    report = audit.polynomial(IBERT, ("-log(2)", 0), approximates="exp", reduced=True)
    assert f"{report.absolute_error.upper:.3e}" == "2.128e-3"
    assert [claim.verdict for claim in report.claims] == ["proved", "proved", "refuted"]


def test_repeated_squaring_touches_zero_and_comes_back():
    report = audit.polynomial("(1+x/256)^256", (-600, 0))
    assert report["positive"].counterexample == {"x": "-256", "p(x)": "0"}
    assert "at x = -512 it is back at p(0) = 1" in report["monotone"].detail
    assert audit.polynomial("(1+x/256)^256", ("-255.999", 0))


@pytest.mark.parametrize(
    ("poly", "on", "positive", "monotone"),
    [
        ("x", (0, 1), False, True),
        ("1 - x", (0, 1), False, False),
        ("x", ("1e-300", 1), True, True),
        ("x^3 + 2", (-1, 1), True, True),
        ("(x^2 - 2)^2", (1, 2), False, False),
        ("(x^2 - 2)^2 + 1e-200", ("-inf", "inf"), True, False),
        ("(x^2 - 2)^2 - 1e-200", (1, 2), False, False),
        ("x^3 - 1e-100*x + 2", (-1, 1), True, False),
        ("1, 1, 1/2", (-1, "inf"), True, True),
        ("1, 1, 1/2", ("-1.0000000000000000000000001", 0), True, False),
        ("1, 1, 1/2, 1/6", ("-inf", 0), False, True),
        ("x - 0.693147180559945309", ("log(2)", 1), True, True),
        ("x - 0.693147180559945310", ("log(2)", 1), False, True),
        ("-x", (-1, -1), True, True),
        ("0", (0, 1), False, True),
        ("3", ("-inf", "inf"), True, True),
    ],
)
def test_shape(poly, on, positive, monotone):
    words = {True: "proved", False: "refuted"}
    assert verdicts(poly, on) == {"positive": words[positive], "monotone": words[monotone]}


HALVES = st.integers(-6, 6).map(lambda k: sympy.Rational(k, 2))


@given(st.lists(HALVES, min_size=1, max_size=6), st.sampled_from([0, 0, 1, -1]), HALVES, HALVES)
def test_shape_agrees_with_sympy(roots, lift, a, b):
    a, b = min(a, b), max(a, b) + 1
    p = sympy.Poly(prod(x - root for root in roots) + sympy.Rational(lift, 8), x)
    report = audit.polynomial(p, (a, b))
    turns = sorted({a, b, *(r.n(60) for r in p.diff().real_roots() if a < r < b)})
    values = [p.as_expr().subs(x, turn) for turn in turns]
    assert report["positive"].verdict.holds == bool(p.eval(a) > 0 and p.count_roots(a, b) == 0)
    assert report["monotone"].verdict.holds == (values == sorted(values))
    assert report.minimum.lower - Decimal("1e-50") <= Decimal(str(min(values).n(60)))
    assert report.minimum.upper + Decimal("1e-50") >= Decimal(str(min(values).n(60)))
    if example := report["monotone"].counterexample:
        first, second = (sympy.Rational(example[name]) for name in ("x1", "x2"))
        assert a <= first < second <= b
        change = sympy.Rational(example["p(x2) - p(x1)"])
        assert change < 0
        assert float(change) == pytest.approx(float(p.eval(second) - p.eval(first)))


def near_exponential(seed):
    """A Taylor polynomial with disturbed coefficients, so that its error has inner extrema."""
    generator = random.Random(seed)
    target, degree = generator.choice(["exp", "exp2"]), generator.randint(1, 8)
    rate = 1 if target == "exp" else 0.6931471805599453
    noise = 10.0 ** generator.randint(-7, -1)
    coefficients = [
        Fraction(rate**k / factorial(k) * generator.gauss(1, noise)) for k in range(degree + 1)
    ]
    on = Fraction(generator.randint(-16, 2), 16), Fraction(generator.randint(3, 16), 16)
    return coefficients, on, target


@pytest.mark.parametrize("seed", range(25))
def test_bounds_hold_a_fine_grid_and_are_nearly_reached_on_it(seed):
    coefficients, (a, b), target = near_exponential(seed)
    report = audit.polynomial(coefficients, (a, b), approximates=target)
    with mpmath.workdps(40):
        grid = mpmath.linspace(float(a), float(b), 300)
        true = [mpmath.exp(t) if target == "exp" else 2**t for t in grid]
        values = [mpmath.polyval([float(c) for c in coefficients[::-1]], t) for t in grid]
        ratios = [p / e for p, e in zip(values, true, strict=True)]
        sampled = [
            (
                report.absolute_error.upper,
                max(abs(p - e) for p, e in zip(values, true, strict=True)),
            ),
            (report.relative_error.upper, max(abs(r - 1) for r in ratios)),
        ]
        if min(ratios) > 0:
            sampled.append((report.softmax_error, max(ratios) / min(ratios) - 1))
    for bound, worst in sampled:
        assert 0.999 * float(bound) < float(worst) <= float(bound)


def test_bounds_overlap_sollyas():
    cases = [near_exponential(seed) for seed in range(100, 130)]
    script = "prec = 200!; verbosity = 0!;"
    for coefficients, (a, b), target in cases:
        p = " + ".join(f"({c})*x^{k}" for k, c in enumerate(coefficients))
        function = "exp(x)" if target == "exp" else "exp(x*log(2))"
        for mode in ("relative", "absolute"):
            script += f"r = supnorm({p}, {function}, [{a};{b}], {mode}, 2^-40); inf(r); sup(r);"
    done = subprocess.run(
        [require("sollya")], input=script + "quit;", capture_output=True, text=True
    )
    theirs = iter(map(Decimal, done.stdout.split()))
    for coefficients, on, target in cases:
        report = audit.polynomial(coefficients, on, approximates=target)
        for ours in (report.relative_error, report.absolute_error):
            assert next(theirs) <= ours.upper
            assert next(theirs) >= ours.lower


@pytest.mark.parametrize(
    ("poly", "on", "limit", "verdict"),
    [
        (IBERT, ("-log(2)", 0), "0.00309731744822", "proved"),
        (IBERT, ("-log(2)", 0), "0.00309731744821", "refuted"),
        ("1", (0, "log(2)"), "1/2", "proved"),
        ("1", (0, "log(2)"), "0.4999999999999999999999", "refuted"),
        ("1", ("-log(2)", 0), 1, "proved"),
        ("1", ("-log(2)", 0), 0.999, "refuted"),
        ("1 + x", (0, "inf"), 1, "proved"),
        ("1 + x", (0, "inf"), 0.999, "refuted"),
        ("1 + x", ("-inf", 0), 1e9, "refuted"),
    ],
)
def test_max_error_is_sharp(poly, on, limit, verdict):
    assert verdicts(poly, on, approximates="exp", max_error=limit)["max-error"] == verdict


@pytest.mark.parametrize(
    ("poly", "on", "verdict"),
    [
        ("1 + x", (0, 1), "proved"),
        ("1 + x + 1e-40*x^2", (0, 1), "refuted"),
        ("1 + x - 1e-40*x^2", (0, 1), "proved"),
        ("1 + x", ("-ln2/2", "ln2/2"), "refuted"),
        ("1, 1, 1/2", ("-0.3466", "0.3466"), "proved"),
    ],
)
def test_seams(poly, on, verdict):
    assert verdicts(poly, on, reduced=True)["seams"] == verdict


def test_infinite_errors_and_minima():
    report = audit.polynomial("1 + x", ("-inf", 0), approximates="exp").to_dict()
    assert report["bounds"] == {
        "minimum": ["-inf", "-inf"],
        "relative_error": ["inf", "inf"],
        "absolute_error": ["inf", "inf"],
    }


def test_a_polynomial_positive_over_the_reals_can_fail_in_floats(cli):
    taylor = ", ".join(f"1/{k}!" for k in range(33))
    status, out, _ = cli("audit", "poly", taylor, "--on", -11, -10, "--dtype", "float32", "--json")
    claims = {claim["name"]: claim["verdict"] for claim in json.loads(out)["claims"]}
    assert (status, claims["positive"], claims["float-positive"]) == (1, "proved", "refuted")
    assert json.loads(out)["bounds"]["max_ulp"] > 1e6


def test_the_command_takes_a_leading_minus_and_echoes(cli):
    status, out, _ = cli("audit", "poly", "-x^2+4", "--on", "-1", "-0.5")
    assert (status, out.splitlines()[0]) == (0, "read: p(x) = 4 - x^2")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--on", 0, 1, "--max-error", "1e-3"], "what p approximates"),
        (["--on", 0, 1, "--approximates", "exp", "--max-error", "-1"], "negative"),
        (["--on", 0, 1, "--scheme", "horner"], "needs a dtype"),
        (["--on", 0, 1, "--max-descent", 2], "needs a dtype"),
        (["--on", 0, 1, "--dtype", "float16", "--max-descent", -1], "whole number"),
        (["--on", 0, 1, "--descending"], "is for a list"),
        (["--on", 0, 1, "--domain", 0, 1], "Chebyshev"),
        (["--on", 0, 1, "--require", "seams"], "cannot require 'seams'"),
        (["--on", 0, 1, "--require", ""], "none"),
        (["--on", 0, 3, "--reduced"], "wide"),
        (["--on", 0, "1.001", "--reduced"], "digits that the ends lack"),
        (["--on", 0, "1e20", "--approximates", "exp"], "1e15"),
        (["--on", "0.1", "0.1", "--dtype", "float16"], "no float16 value"),
    ],
)
def test_refusals(refusal, options, cause):
    assert cause in refusal("audit", "poly", "1 + x", *options)


def test_a_float_end_is_shown_as_the_number_that_was_used():
    claim = audit.polynomial("x - 0.1", on=(0.1, 1))["positive"]
    assert claim.statement == "p(x) > 0 on [0x1.999999999999ap-4, 1]"
    assert not audit.polynomial("x - 0.1", on=("0.1", 1))


def test_rounded_ends_must_settle_the_seam_wherever_it_lies():
    with pytest.raises(InputError, match="digits that the ends lack"):
        audit.polynomial("x^2/4 + 3*x/4 + 1.062499", ("-0.496", "0.496"), reduced=True)


def test_the_worst_ulp_is_found_where_float64_cancels_too():
    report = audit.polynomial("(x-1)^6", ("0.99", "1.01"), dtype="float32", scheme="horner")
    ulps, (point, result), ceiling = report.sweep.worst
    true = (Fraction(point) - 1) ** 6
    assert ulps == pytest.approx(float(abs(Fraction(result) - true) / FLOAT32.ulp(true)))
    assert report.max_ulp == ceiling == pytest.approx(ulps)
    assert ulps > 2.5e38


def test_zero_counts_only_if_it_is_in_the_interval():
    report = audit.polynomial("x + 5", (1, "1.5"), approximates="exp")
    assert report.absolute_error.where == "at x = 1"
    report = audit.polynomial("5 + x - 2*x^2", (-1, "-0.5"), approximates="exp")
    assert report.absolute_error.where == "at x = -0.5"


def test_a_negative_constant_has_a_minimum_on_the_whole_line():
    assert audit.polynomial("-3", ("-inf", "inf")).minimum.lower == -3


def test_the_user_chooses_the_claims_that_gate(cli):
    line = "audit", "poly", "1, 1, 1/2", "--on", -2, 0
    assert cli(*line).status == 1
    assert cli(*line, "--require", "monotone").status == 1
    assert cli(*line, "--require", "none").status == 0
    status, out, _ = cli(*line, "--require", "positive")
    assert (status, out.splitlines()[-1]) == (0, "1 proved, 1 refuted (not required: monotone)")
    assert json.loads(cli(*line, "--require", "positive", "--json").out)["ok"] is True


def test_roots_too_close_to_separate_cost_a_bounded_amount_of_work(monkeypatch):
    from taylorcert.signs import roots

    steps, descartes = [], roots._descartes_signs
    monkeypatch.setattr(roots, "_descartes_signs", lambda *a: steps.append(1) or descartes(*a))
    found = verdicts("(x^128-2*(2^1000*x-1)^2)^2+2^-4000", (-1, 1), approximates="exp")
    assert found["positive"] == "undecided"
    assert len(steps) < 150


def test_a_power_of_degree_1024():
    report = audit.polynomial("(1+x/1024)^1024", (-1, 0), approximates="exp")
    assert report
    with mpmath.workdps(40):
        true = 1 - (1 - mpmath.mpf(1) / 1024) ** 1024 * mpmath.e
        assert mpmath.mpf(str(report.relative_error.lower)) < true
        assert true < mpmath.mpf(str(report.relative_error.upper))


def test_a_report_can_be_pickled_and_holds_its_extrema_as_numbers():
    report = pickle.loads(pickle.dumps(audit.polynomial("x^3 - 2*x", (0, 2))))
    assert report.minimum.x == Decimal("0.816496581")
    assert report.minimum.where == "at x ≈ 0.816496581"


@pytest.mark.parametrize(("limit", "holds"), [("36%", True), ("35.9 %", False)])
def test_a_maximum_error_in_per_cent(limit, holds):
    assert audit.polynomial("1, 1, 1/2", (-1, 0), approximates="exp", max_error=limit).ok == holds


def test_errors_that_are_settled_at_an_infinite_end():
    error = audit.polynomial("1", ("-inf", 0), approximates="exp").absolute_error
    assert (error.lower, error.upper, error.where) == (1, 1, "as x → -inf")
    # A limit above 1 lets p be negative.
    report = audit.polynomial("1 - x^2", (0, "inf"), approximates="exp", max_error=2)
    assert report["max-error"].verdict == "proved"

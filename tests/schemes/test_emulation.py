"""The schemes, bit for bit, against the same steps done in exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest

from taylorcert import InputError
from taylorcert.exact.floats import BFLOAT16, FLOAT16, FLOAT32, FLOAT64, FORMATS
from taylorcert.parsing.interval import read_interval
from taylorcert.schemes.polynomials import SCHEMES
from taylorcert.schemes.sweeping import evaluator, sweep_polynomial
from taylorcert.sweeps.floatline import numpy_dtype


def taylor(n):
    return [Fraction(1, math.factorial(k)) for k in range(n + 1)]


def by_fractions(coefficients, fmt, scheme, x):
    def fl(value):
        return Fraction(fmt.round(value))

    x, coefficients = Fraction(x), [fl(c) for c in coefficients]
    if scheme == "power-sum":
        value = coefficients[0]
        for k, c in enumerate(coefficients[1:], 1):
            value = fl(value + fl(c * fl(x**k)))
        return float(value)
    value = coefficients[-1]
    for c in coefficients[-2::-1]:
        value = fl(value * x + c) if scheme == "horner-fma" else fl(fl(value * x) + c)
    return float(value)


def emulate(coefficients, fmt, scheme, *xs):
    evaluate = evaluator([Fraction(c) for c in coefficients], fmt, scheme)
    return evaluate(np.array(xs, numpy_dtype(fmt))).astype(float).tolist()


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("fmt", FORMATS.values(), ids=FORMATS)
def test_schemes_match_exact_arithmetic(fmt, scheme):
    random = np.random.default_rng(1)
    xs = random.uniform(-3, 3, 120) * random.choice([1, 1, 2.0**-6, 2.0**-20], 120)
    xs = xs.astype(numpy_dtype(fmt)).astype(float).tolist()
    for coefficients in (taylor(8), [0, 0, Fraction(-1, 7), 1], [Fraction(2, 3)]):
        expected = [by_fractions(coefficients, fmt, scheme, x) for x in xs]
        assert emulate(coefficients, fmt, scheme, *xs) == expected


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("fmt", [BFLOAT16, FLOAT32], ids=["bfloat16", "float32"])
def test_the_shortcut_near_zero_changes_no_result(fmt, scheme):
    coefficients = [Fraction(1), Fraction(-3), Fraction(500)]
    evaluate = evaluator(coefficients, fmt, scheme)
    for x in [s * m * 2.0**-e for e in range(6, 32) for m in (1, 1.25, 1.5) for s in (1, -1)]:
        result = evaluate(np.array([x], numpy_dtype(fmt)))
        assert float(result[0]) == by_fractions(coefficients, fmt, scheme, x)


@pytest.mark.parametrize("tiny", [2.0**-80, -(2.0**-80), 0.0])
@pytest.mark.parametrize(
    ("fmt", "a", "x"),
    [
        (FLOAT32, 1 + 2.0**-12, 1 + 2.0**-12),
        (FLOAT32, 1 + 2.0**-23, 1.5),
        (BFLOAT16, 1 + 2.0**-4, 1 + 2.0**-4),
        (BFLOAT16, 1 + 2.0**-7, -1.5),
    ],
)
def test_fma_rounds_once_where_float64_would_round_to_a_tie(fmt, a, x, tiny):
    assert fmt.round(Fraction(a * x + 2.0**-40)) != fmt.round(Fraction(a * x - 2.0**-40))
    expected = fmt.round(Fraction(a * x) + Fraction(tiny))
    assert emulate([tiny, a], fmt, "horner-fma", x) == [expected]


def test_numpy_and_ml_dtypes_round_float64_once():
    assert float(np.array([1 + 2**-8 + 2**-40]).astype(numpy_dtype(BFLOAT16))[0]) == 1 + 2**-7
    assert float(np.array([1 + 2**-11 + 2**-40]).astype(np.float16)[0]) == 1 + 2**-10


def test_float64_overflows_and_underflows_as_ieee_does():
    assert emulate([0, 0, 0, 1], FLOAT64, "power-sum", -1e103, 1e-110) == [-math.inf, 0.0]
    assert emulate([-1.5e308, 1e308], FLOAT64, "horner-fma", 2, 4) == [5e307, math.inf]
    assert emulate([-1.5e308, 1e308], FLOAT64, "horner", 2) == [math.inf]


def test_sweep_against_the_exact_polynomial_matches_a_plain_loop():
    coefficients = taylor(6)
    found = sweep_polynomial(coefficients, BFLOAT16, "horner", read_interval(-4, "-1/4"), None)
    xs = [-(128 + m) * 2.0 ** (e - 7) for e in range(-2, 2) for m in range(128)] + [-4.0]
    errors = {}
    for x in xs:
        true = sum(c * Fraction(x) ** k for k, c in enumerate(coefficients))
        result = Fraction(by_fractions(coefficients, BFLOAT16, "horner", x))
        errors[x] = abs(result - true) / BFLOAT16.ulp(true)
    assert found.inputs.count == len(xs)
    assert found.worst.point.x == max(errors, key=errors.get)
    assert found.max_ulp == pytest.approx(float(max(errors.values())), rel=1e-15)
    assert [claim.verdict for claim in found.claims()] == ["proved", "proved"]


def test_overflow_and_sign_become_refutations():
    found = sweep_polynomial(taylor(2), FLOAT16, "power-sum", read_interval(0, 300), None)
    positive, finite = found.claims()
    assert (positive.verdict, finite.counterexample) == ("proved", {"x": "256", "result": "inf"})
    found = sweep_polynomial(taylor(1), FLOAT16, "horner", read_interval(-2, 0), "exp")
    assert found.non_positive.count == 1025
    assert found.non_positive.witness == (-1, 0)
    assert found.claims()[0].verdict == "refuted"


def test_float64_is_sampled_and_says_so():
    found = sweep_polynomial(taylor(255), FLOAT64, "horner", read_interval(-1, 1), "exp")
    assert 0.5 < found.max_ulp < 3
    assert [claim.verdict for claim in found.claims()] == ["passed", "passed"]
    assert "a sample of" in dict(found.facts())["swept"]


def test_unknown_scheme_and_target_are_refused():
    with pytest.raises(InputError, match="unknown scheme"):
        sweep_polynomial(taylor(2), FLOAT16, "estrin", read_interval(0, 1), None)
    with pytest.raises(InputError, match="exp or exp2"):
        sweep_polynomial(taylor(2), FLOAT16, "horner", read_interval(0, 1), "log")

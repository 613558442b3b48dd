"""With a dtype, `audit poly` judges the polynomial that ships, evaluated as it was written."""

import json
import random
from fractions import Fraction

import numpy as np
import pytest

from taylorcert import InputError, audit
from taylorcert.audit.poly.rounding import ship
from taylorcert.exact.floats import FORMATS, float_format
from taylorcert.parsing.coefficients import read_given
from taylorcert.schemes.emulation import Emulation
from taylorcert.schemes.polynomials import as_written
from taylorcert.schemes.values import variable
from taylorcert.sweeps.floatline import numpy_dtype

CUBIC = "1, 0.6951166, 0.2276450, 0.0770670"


def evaluate(tree, x):
    return Emulation(as_written(tree, variable("x", float_format(x.dtype))))(x)


def test_the_exact_claims_judge_the_rounded_coefficients():
    options = {"approximates": "exp2", "max_error": "1e-4", "reduced": True}
    assert audit.polynomial(CUBIC, (0, 1), **options)
    report = audit.polynomial(CUBIC, (0, 1), dtype="float16", **options)
    assert (report["max-error"].verdict, report["seams"].verdict) == ("refuted", "refuted")
    assert f"{report.relative_error.upper:.1e}" == "1.9e-4"
    assert report.coefficients == tuple(float(np.float16(c)) for c in CUBIC.split(","))
    assert report.to_dict()["coefficients_as_read"][1] == "3475583/5000000"


def test_an_expression_is_rounded_where_its_constants_stand():
    third = Fraction(float(np.float16(1 / 3)))
    report = audit.polynomial("(x + 1/3)^2 + x/3", (0, 1), dtype="float16")
    assert report.coefficients == (third**2, 2 * third + Fraction(1, 3), 1)


@pytest.mark.parametrize("poly", ["1, 1e5", "1 + x^9/9!", "1 + x/1e-9"])
def test_a_constant_that_the_format_cannot_hold_is_refused(poly):
    with pytest.raises(InputError, match="float16"):
        audit.polynomial(poly, (0, 1), dtype="float16")


def test_descents_refute_unless_they_are_allowed(cli):
    line = "audit", "poly", "1, 1, 1/2", "--on", "-0.9", 0, "--dtype", "float16", "--json"
    status, out, _ = cli(*line)
    failed = [claim["name"] for claim in json.loads(out)["claims"] if claim["verdict"] != "proved"]
    assert (status, failed) == (1, ["float-monotone"])
    assert cli(*line, "--max-descent", json.loads(out)["sweep"]["descents"]["ulps"]).status == 0


def test_repeated_squaring_is_not_blamed_for_horners_cancellation():
    written = audit.polynomial("(1+x/64)^64", (-10, -9), dtype="float32")
    assert written, written
    assert written.max_ulp < 100
    assert "scheme: as-written: (1 + x/64)^64, with powers by repeated squaring" in repr(written)
    expanded = audit.polynomial("(1+x/64)^64", (-10, -9), dtype="float32", scheme="horner")
    assert not expanded["float-positive"].verdict.holds
    assert audit.polynomial("(1+x/1024)^1024", (-2, -1), dtype="float16", approximates="exp")


@pytest.mark.parametrize("fmt", FORMATS.values(), ids=FORMATS)
def test_each_operation_is_rounded_once(fmt):
    def fl(value):
        return Fraction(fmt.round(Fraction(value)))

    def by_hand(x):
        base = fl(1 - fl(x / 3))
        square = fl(base * base)
        return fl(-fl(fl(square * square) * base) + fl(fl(x * fl(Fraction(1, 10)) + 1) * x + x))

    p, _, tree = read_given("-(1 - x/3)^5 + fma(fma(x, 0.1, 1), x, x)")
    generator = random.Random(0)
    points = [fl(generator.uniform(-12, 12)) for _ in range(2000)]
    x = np.array([*map(float, points)], numpy_dtype(fmt))
    results = evaluate(ship(p, tree, fmt, None).tree, x)
    assert results.astype(float).tolist() == [*map(by_hand, points)]


def test_fma_is_not_rounded_twice():
    _, _, tree = read_given("fma(x, x, 0x1p-70)")
    # x² is a tie in float32, which the addend breaks, though float64 cannot hold it.
    result = evaluate(tree, np.float32([1 + 2**-12]))
    assert result[0] == 1 + 2**-11 + 2**-23


def test_a_constant_that_overflows_only_as_written_names_the_way_out():
    with pytest.raises(InputError, match=r"362880 overflows float16.*--scheme horner"):
        audit.polynomial("1 + x^9/9!", (0, 1), dtype="float16")
    assert audit.polynomial("1 + x^9/9!", (0, 1), dtype="float16", scheme="horner")

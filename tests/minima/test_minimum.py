import decimal
import json
import math
import pickle
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
from flint import ctx
from programs import require

import taylorcert as tc
from taylorcert.balls.precision import working_precision
from taylorcert.exact.floats import FORMATS
from taylorcert.minima import minimum as module

PARI = json.loads(Path(__file__).with_name("pari_minima.json").read_text())["rows"]


def rounded(text, digits):
    return decimal.Context(digits, Emin=decimal.MIN_EMIN).create_decimal(text)


@pytest.mark.parametrize("row", PARI, ids=lambda row: row["n"])
def test_digits_and_bounds_agree_with_pari(row):
    for digits in (1, 2, 7, 17, 50, 60):
        found = tc.minimum(row["n"], digits)
        assert str(found.x_star) == str(rounded(row["x_star"], digits))
        assert str(found.f_min) == str(rounded(row["f_min"], digits))
    coarse = tc.minimum(row["n"], 10)
    assert coarse.x_star_bounds[0] <= Decimal(row["x_star"]) <= coarse.x_star_bounds[1]
    assert coarse.f_min_bounds[0] <= Decimal(row["f_min"]) <= coarse.f_min_bounds[1]
    assert {rounded(end, 10) for end in coarse.f_min_bounds} == {coarse.f_min}


@pytest.mark.parametrize("dtype", FORMATS.values(), ids=FORMATS)
def test_floats_agree_with_pari(dtype):
    for row in (row for row in PARI if row["n"] <= 10_000):
        x, f = Fraction(row["x_star"]), Fraction(row["f_min"])
        found = tc.minimum(row["n"], 1, dtype.name)
        assert (found.x_star_float, found.x_star_up_float) == (dtype.round(x), dtype.round(x, "up"))
        assert found.f_min_float == (dtype.round(f) or None)


def test_digits_agree_with_the_oeis():
    # A332322, A332323 and A332324.
    assert str(tc.minimum(8).x_star).startswith("-2.75900270996227185658254092306754168983437")
    assert str(tc.minimum(10).x_star).startswith(
        "-3.3335514852690488032942739163345054632636146387"
    )
    assert str(tc.minimum(4).f_min).startswith(
        "0.2703947652051846079624596133831109119614602128142"
    )


@pytest.mark.parametrize(
    ("n", "x_star", "f_min"),
    # Jianlin Su, https://spaces.ac.cn/archives/7919.
    [
        (2, "-1", "0.5"),
        (4, "-1.59607", "0.270395"),
        (6, "-2.18061", "0.149325"),
        (8, "-2.759", "0.0832715"),
        (10, "-3.33355", "0.0466991"),
    ],
)
def test_the_published_table(n, x_star, f_min):
    found = tc.minimum(n, 6)
    assert (found.x_star, found.f_min) == (Decimal(x_star), Decimal(f_min))


@pytest.mark.parametrize(("n", "digits"), [(6, 3000), (90, 200), (700, 80)])
def test_digits_agree_with_mpmath(n, digits):
    found = tc.minimum(n, digits)
    with mpmath.workdps(digits + n):
        terms = [1 / mpmath.factorial(k) for k in range(n, -1, -1)]
        x = mpmath.mpf(float(found.x_star))
        for _ in range(12):
            x -= mpmath.polyval(terms[1:], x) / mpmath.polyval(terms[2:], x)
        assert found.x_star == Decimal(mpmath.nstr(x, digits))
        assert found.f_min == Decimal(mpmath.nstr(mpmath.polyval(terms, x), digits))


def test_random_rows_agree_with_a_run_of_pari():
    generator = random.Random(0)
    cases = [(2 * generator.randint(1, 120), generator.randint(1, 300)) for _ in range(25)]
    script = "".join(
        f"default(realprecision, {digits + n + 30}); f = truncate(exp(x + O(x^{n + 1})));"
        'r = polrootsreal(deriv(f))[1]; print(r, ";", subst(f, x, r))\n'
        for n, digits in cases
    )
    command = [require("gp"), "-q", "-f", "-s", "100M"]
    lines = subprocess.check_output(command, input=script, text=True, timeout=120).splitlines()
    for (n, digits), line in zip(cases, lines, strict=True):
        found = tc.minimum(n, digits)
        expected = [rounded(text, digits) for text in line.replace(" ", "").split(";")]
        assert [found.x_star, found.f_min] == expected


def test_the_most_digits():
    found = tc.minimum(4, 100_000)
    assert len(found.x_star.as_tuple().digits) == len(found.f_min.as_tuple().digits) == 100_000
    with decimal.localcontext(prec=400_000, traps=[decimal.Inexact]):
        half = Decimal("5E-100000")
        low, high = (((x + 3) * x + 6) * x + 6 for x in (found.x_star - half, found.x_star + half))
    assert low < 0 < high


def test_order_two_is_exact():
    found = tc.minimum(2, 3, "bfloat16")
    assert (str(found.x_star), str(found.f_min)) == ("-1.00", "0.500")
    assert (found.x_star_bounds, found.f_min_bounds) == ((-1, -1), (0.5, 0.5))
    assert (found.x_star_float, found.x_star_up_float, found.f_min_float) == (-1, -1, 0.5)


@pytest.mark.parametrize(
    ("dtype", "last", "smallest"),
    [("float16", 60, 2**-24), ("float32", 370, 2**-149), ("float64", 2672, 2**-1074)],
)
def test_the_minimum_passes_through_the_subnormals(dtype, last, smallest):
    assert tc.minimum(last, dtype=dtype).f_min_float == smallest
    assert tc.minimum(last + 2, dtype=dtype).f_min_float is None


def test_the_minimiser_overflows_float16():
    found = tc.minimum(10**6, dtype="float16")
    assert (found.x_star_float, found.x_star_up_float) == (None, -65504)


def test_an_open_rounding_is_tried_again_with_more_digits(monkeypatch):
    cases = [(n, 20, "float64") for n in range(2, 200, 2)]
    expected = [tc.minimum(*case) for case in cases]
    monkeypatch.setattr(module, "_FIRST_GUARD_DIGITS", 1)
    assert any(module._try_rounding(n, 20, None, 1, module.silent) is None for n, *_ in cases)
    assert [tc.minimum(*case) for case in cases] == expected


def test_the_callers_settings_do_not_matter():
    def everything():
        return [tc.table([8, 100, 10**18], 30, "float32").render(f) for f in ("json", "latex")]

    expected = everything()
    hostile = decimal.Context(1, decimal.ROUND_UP, -1, 1, 0, 1, traps=list(decimal.Context().traps))
    with decimal.localcontext(hostile), working_precision(2):
        assert everything() == expected
        assert ctx.prec == 2


def test_threads_and_pickles():
    cases = [(n, digits) for n in (8, 500, 10**9) for digits in (5, 900)] * 4
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(tc.minimum, *zip(*cases, strict=True)))
    assert found == [tc.minimum(*case) for case in cases]
    assert pickle.loads(pickle.dumps(found[0])).x_star_bounds == found[0].x_star_bounds


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((7,), "odd"),
        ((0,), "not positive"),
        ((10**18 + 2,), "limit"),
        ((8.0,), "integer"),
        ((8, 0), "from 1 to 100,000"),
        ((8, 100_001), "from 1 to 100,000"),
        ((8, math.nan), "integer"),
        ((8, 50, "float8"), "unknown dtype"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(tc.InputError, match=cause):
        tc.minimum(*arguments)

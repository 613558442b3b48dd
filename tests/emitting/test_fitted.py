"""What `fit -o` writes does what was emulated, and what its banner says."""

import math
import re
import shlex
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from compiled import FUSED, UNFUSED, compile_c, has_fma, on_arrays
from flint import arb, fmpq, fmpq_poly
from sample_fits import REDUCED, REQUESTS, fitted, hard_inputs, text, written

import taylorcert as tc
from taylorcert import audit
from taylorcert.balls.precision import working_precision
from taylorcert.emitting.c import c_file
from taylorcert.emitting.c_routines import c_functions
from taylorcert.emitting.choice import best_routine, wanted_claims
from taylorcert.emitting.forms import Form
from taylorcert.emitting.output import HEADER, checked_name
from taylorcert.emitting.reduction import Reduction
from taylorcert.emitting.rounding import never_falls, target_of
from taylorcert.emitting.routines import cap_needed, on_interval, whole_exponential
from taylorcert.exact.floats import FLOAT32
from taylorcert.schemes.emulation import Emulation
from taylorcert.sweeps.floatline import floats, ordinals


def worst_error(report, x, y):
    """In ball arithmetic, where the true value is a normal number."""
    f, info, worst = target_of(report), np.finfo(x.dtype), 0.0
    with working_precision(128):
        for point, result in zip(x.tolist(), y.tolist(), strict=True):
            true = f(arb(point))
            if float(info.tiny) < true < float(info.max):
                worst = max(worst, float(abs(result - true) / (1 if report.absolute else true)))
    return worst


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        *((name, flags) for name in REQUESTS for flags in (UNFUSED, FUSED)),
        *((name, "-O0") for name in ("exp2", "exp2 left", "exp", "exp2 float64")),
    ],
)
def test_c_is_the_emulation_bit_for_bit(name, flags, tmp_path):
    routine = fitted(name)[1]
    x = np.append(hard_inputs(name), np.float32(math.nan))
    flags += "" if flags == FUSED else " -ffp-contract=off"
    (c,) = on_arrays(written(name, tmp_path), x.dtype.name, flags, ["taylorcert_exp"])
    emulated = Emulation(routine.result, contract=flags == FUSED and has_fma())(x)
    assert np.array_equal(c(x), emulated, equal_nan=True)
    assert math.isnan(emulated[-1])


@pytest.mark.parametrize("contract", [False, True], ids=["unfused", "fused"])
@pytest.mark.parametrize("name", REQUESTS)
def test_the_proved_claims_hold_on_hard_inputs(name, contract):
    (report, routine), x = fitted(name), hard_inputs(name)
    y = Emulation(routine.result, contract)(x)
    assert routine.claims >= wanted_claims(report)
    assert (y[1:] >= y[:-1]).all() and (y[x > -87] > 0).all()
    assert routine.error / 4 < worst_error(report, x[::7], y[::7]) <= routine.error
    assert routine.error < 1.011 * float(report.error.upper) + 4 * np.finfo(x.dtype).eps


@pytest.mark.parametrize(
    ("name", "flags"),
    [("exp2", UNFUSED), ("exp2 centred", FUSED), ("exp", FUSED), ("exp2 float64", FUSED)],
)
def test_audit_exp_passes_a_whole_exponential(name, flags, tmp_path):
    report, routine = fitted(name)
    dtype = "float64" if report.dtype == "float64" else "bfloat16"
    found = audit.exp(
        f"{written(name, tmp_path)}:taylorcert_exp",
        dtype,
        approximates=report.approximates,
        max_error=routine.error + (2**-53 if dtype == "float64" else 1.4 * 2**-8),
        cflags=flags,
        threads=1,
    )
    assert found, found
    assert found["mask"].verdict.holds and found["nan"].verdict.holds


@pytest.mark.parametrize("on", [(-104, -86), (-0.36, -0.33), (88, 89)])
def test_audit_exp_proves_the_edges_in_float32(on, tmp_path):
    subject, error = f"{written('exp', tmp_path)}:taylorcert_exp", fitted("exp")[1].error
    found = audit.exp(subject, "float32", on, max_error=error + 2**-24, threads=1)
    assert {claim.verdict for claim in found.claims} == {"proved"}, found


@pytest.mark.parametrize("name", REDUCED)
def test_overflow_starts_exactly_where_it_should(name):
    report, routine = fitted(name)
    fmt = routine.result.fmt
    edge = (fmt.max_exponent + 1) * (math.log(2) if report.approximates == "exp" else 1)
    x = floats(ordinals([edge], fmt) + np.arange(-50, 50), fmt)
    with working_precision(128):
        overflows = [bool(target_of(report)(arb(each)) > fmt.largest) for each in x.tolist()]
    assert 0 < sum(overflows) < 100
    assert np.isinf(Emulation(routine.result)(x)).tolist() == overflows


@pytest.mark.parametrize("name", ["exp2", "exp2 far", "exp", "exp2 float64"])
def test_the_routine_without_checks_agrees_in_its_range(name, tmp_path):
    low, high = map(int, re.search(r"(-\d+) <= x <= (\d+)", text(name, HEADER)).groups())
    x = hard_inputs(name).clip(low, high)
    names = ["taylorcert_exp", "taylorcert_exp_in_range"]
    whole, fast = on_arrays(written(name, tmp_path), x.dtype.name, FUSED, names)
    assert np.array_equal(whole(x), fast(x))


@pytest.mark.parametrize("name", ["exp2 far", "exp", "exp2 float64"])
def test_the_array_routine_agrees_on_every_kind_of_block(name, tmp_path):
    x = hard_inputs(name)
    names = ["taylorcert_exp"], ["taylorcert_exp_array"]
    whole, array = on_arrays(written(name, tmp_path), x.dtype.name, FUSED, *names)
    rows = [x, x[:0], x[:257]]
    for odd in (math.nan, -math.inf, 3000):
        rows += [
            np.where(np.arange(515) == i, odd, 0.5).astype(x.dtype) for i in (0, 255, 256, 514)
        ]
    for row in rows:
        expected = whole(row)
        assert np.array_equal(array(row), expected, equal_nan=True)
        assert np.array_equal(array(row, out=row), expected, equal_nan=True)


@pytest.mark.parametrize("name", ["exp2 left", "exp2 float16"])
def test_exact_at_zero_gives_every_power_of_two(name):
    k = np.arange(-149, 128, dtype=np.float32)
    assert Emulation(fitted(name)[1].result)(k).tolist() == [2.0**each for each in k.tolist()]


def test_fast_math_does_not_break_the_reduction(tmp_path):
    x = np.linspace(-80, 80, 9999, dtype=np.float32)
    for name, true in (("exp2", np.exp2), ("exp right", np.exp)):
        # Linking with -ffast-math itself would make this whole process flush subnormals.
        flags = "-O3 -fassociative-math -fno-signed-zeros -fno-trapping-math -ffinite-math-only"
        (c,) = on_arrays(written(name, tmp_path), "float32", flags, ["taylorcert_exp"])
        assert np.abs(c(x) / true(x.astype(float)) - 1).max() < 1e-4


def test_a_form_that_steps_down_is_not_called_monotone():
    report, routine = fitted("narrow")
    with working_precision(256):
        plain = on_interval(report, replace(routine.form, grid=0.0), FLOAT32)
    assert (np.diff(Emulation(plain.result)(hard_inputs("narrow"))) < 0).any()
    assert "monotone" not in plain.claims


def test_a_result_that_rounding_takes_below_zero_is_held_above_it():
    report = tc.fit((-16, 0), 8, absolute=True)
    form = Form(fmpq_poly([fmpq(*c.as_integer_ratio()) for c in report.coefficients]), FLOAT32)
    with working_precision(256):
        guarded = on_interval(report, form, FLOAT32)
        bare = on_interval(replace(report, constraints=()), form, FLOAT32)
    x = np.linspace(-16, -15, 9999, dtype=np.float32)
    for each, is_positive in ((guarded, True), (bare, False)):
        assert (Emulation(each.result)(x) > 0).all() == is_positive == ("positive" in each.claims)


def test_a_seam_that_steps_down_is_found_and_can_be_capped():
    report, routine = fitted("exp2")
    reduction, x = Reduction(target_of(report), report.interval, FLOAT32), hard_inputs("exp2")
    form = replace(
        routine.form, polynomial=routine.form.polynomial + fmpq_poly([0, 0, 0, 1]) / 10**5
    )
    with working_precision(256):
        broken = whole_exponential(report, form, reduction)
        capped = whole_exponential(report, form, reduction, cap_needed(form, reduction))
    for each, rises in ((broken, False), (capped, True)):
        y = Emulation(each.result)(x)
        assert (y[1:] >= y[:-1]).all() == rises == ("seams" in each.claims)
        assert ("monotone" in each.claims) == rises


def test_a_sweep_of_the_flat_stretch_refuses_a_polynomial_that_dips():
    report, routine = fitted("absolute")
    assert routine.form.fmt.bits == 64 and not routine.form.grid
    dipping = replace(routine.form, polynomial=routine.form.polynomial - fmpq_poly([0, 1]) / 10**5)
    with working_precision(256):
        assert "monotone" not in on_interval(report, dipping, FLOAT32).claims


@pytest.mark.parametrize(
    ("on", "degree", "dtype"),
    [((-8, 0), 6, "float32"), ((-16, 0), 8, "float32"), ((-4, 4), 4, "float64")],
)
def test_a_fit_whose_slope_touches_zero_stays_monotone_but_one_that_dips_does_not(
    on, degree, dtype
):
    report = tc.fit(on, degree, dtype=dtype, absolute=True)
    routine = best_routine(report)
    x = np.linspace(*on, 2**21, dtype=dtype)
    assert "monotone" in routine.claims and never_falls(routine.result, x)
    dipping = replace(routine.form, polynomial=routine.form.polynomial - fmpq_poly([0, 1]) / 10**5)
    with working_precision(256):
        dipped = on_interval(report, dipping, routine.result.fmt)
    assert "monotone" not in dipped.claims and not never_falls(dipped.result, x)


@pytest.mark.parametrize(
    "options",
    [
        "--on -ln2/2 ln2/2 --max-error 1e-3 --reduced --name fast_exp -o a.c",
        "--on -1 0.1 --degree 2 --absolute --require none --dtype bfloat16 --json -o a.py",
    ],
)
def test_the_command_in_the_banner_writes_the_same_bytes(options, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = cli("fit", *options.split())
    assert outcome.status == 0 and "error of at most" in outcome.err
    first = (tmp_path / options.split()[-1]).read_text("ascii")
    again = shlex.split(re.search(r"taylorcert (fit .*)", first)[1])
    assert cli(*again).status == 0
    assert (tmp_path / again[-1]).read_text() == first


def test_an_absolute_limit_is_not_held_against_a_relative_error(cli, tmp_path):
    options = "--on -8 -7 --approximates exp2 --reduced --absolute --max-error 1e-6 -o"
    outcome = cli("fit", *options.split(), tmp_path / "a.h")
    assert "a relative error of at most 0.0001" in outcome.err and "not proved" not in outcome.err


def test_each_word_of_the_code_is_refused_as_a_name_or_compiles(tmp_path):
    routine = fitted("exp")[1]
    code = re.sub(r"/\*.*?\*/|#.*?[^\\]\n", "", text("exp", HEADER), flags=re.S)
    files = []
    for word in sorted(set(re.findall(r"\b(?!taylorcert)[A-Za-z]\w*", code))):
        with suppress(tc.InputError):
            name = checked_name(word, HEADER)
            files.append(c_file([], name, c_functions(routine, name, ""), is_header=True))
    assert len(files) > 10
    compile_c("".join(files), tmp_path, "-O0 -Wno-shadow")


def test_what_is_not_proved_is_said(cli, tmp_path):
    outcome = cli("fit", "--on", 0, 1, "--max-error", 3e-8, "-o", tmp_path / "a.h")
    assert "not proved with rounding: max-error" in outcome.err
    assert re.search(r"not proved of this code.*\n \* - max-error", (tmp_path / "a.h").read_text())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o old.txt", "must end in one of .h"),
        ("-o none/a.h", "folder does not exist"),
        ("--name f", "give -o FILE too"),
        ("--name 2x -o old.h", "cannot name a function"),
        ("--name f(){}*/ -o old.h", "cannot name a function"),
        ("--name exp2f -o old.h", "C or C++ already uses"),
        ("--name class -o old.h", "C or C++ already uses"),
        ("--name lambda -o old.py", "Python already uses"),
        ("--on 100 101 --reduced --approximates exp2 --dtype float64 -o old.h", "within 64"),
        ("--on -20 -19 --reduced --approximates exp2 --require exact-at-zero -o old.h", "below 1"),
        ("--on -63*ln2 -62*ln2 --reduced --absolute --dtype float16 -o old.py", "below 1"),
        ("--on -1000 -999 -o old.h", "leaves the range of float32"),
        ("--name exp2f32 -o old.h", "C or C++ already uses"),
        ("--name linux -o old.h", "C or C++ already uses"),
    ],
)
def test_bad_requests_overwrite_nothing(options, message, refusal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    olds = [tmp_path / f"old.{suffix}" for suffix in ("txt", "h", "py")]
    for old in olds:
        old.write_text("kept")
    assert message in refusal("fit", "--on", 0, 1, "--degree", 2, *options.split())
    assert {old.read_text() for old in olds} == {"kept"}

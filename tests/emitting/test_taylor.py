"""What `taylorcert code` writes, against ball arithmetic and the Python functions."""

import math
import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from compiled import FUSED, UNFUSED, compile_c, on_arrays
from exact_softmax import exact_softmax, exact_weights, ulps
from programs import require

import taylorcert as tc
from taylorcert import audit
from taylorcert.emitting.taylor import source

FORMS = {"plain": {}, "monotone": {"monotone": True}, "anchored": {"anchor": True}}
NAMES = ["taylorcert_taylor_exp"], ["taylorcert_taylor_softmax"]
CASES = [
    (order, form, dtype, flags)
    for order, flags in ((2, FUSED), (8, UNFUSED), (64, FUSED))
    for form in FORMS
    for dtype in ("float32", "float64")
]


def built(folder, order, form, dtype, flags=FUSED, **options):
    (folder / "code.h").write_text(source(order, dtype=dtype, **FORMS[form], **options))
    return on_arrays(folder / "code.h", dtype, flags, *NAMES)


def hard_rows(order, dtype):
    random, info = np.random.default_rng(order), np.finfo(dtype)
    x_star = float(tc.minimum(order).x_star)
    rows = [random.normal(0, scale, size) for scale, size in ((1, 1), (3, 31), (30, 33), (900, 70))]
    rows += [x_star + random.normal(0, 1e-3, 9), np.full(300, 0.1), [info.tiny, 0, -info.tiny]]
    rows += [[info.max, info.max, info.max / 3, 1], [1, 2, 1e20, -4000], [3, 1e4, 1e4 + 1e-3]]
    return [np.array(row, dtype) for row in rows]


@pytest.mark.parametrize(("order", "form", "dtype", "flags"), CASES)
def test_accuracy_masks_and_special_values(order, form, dtype, flags, tmp_path):
    exp, softmax = built(tmp_path, order, form, dtype, flags)
    narrow, monotone = dtype == "float32", form != "plain"
    for row in hard_rows(order, dtype):
        assert ulps(exp(row), exact_weights(row, order, monotone)) <= (
            0.51 if narrow else 3 * order
        )
        got = softmax(row)
        if form != "anchored":
            assert ulps(got, exact_softmax(row, order, monotone)) <= (0.51 if narrow else 5 * order)
        tolerance = np.finfo(dtype).eps * (1 if narrow else 30 * order)
        expected = tc.taylor_softmax(row, order, **FORMS[form])
        np.testing.assert_allclose(got, expected, tolerance, np.finfo(dtype).smallest_subnormal)

        masks = [-math.inf, -4096, -1e9, np.finfo(dtype).min] * 10
        padded = softmax([*masks, *row, *masks])
        assert not padded[:40].any() and not padded[-40:].any()
        np.testing.assert_allclose(padded[40:-40], got, tolerance, np.finfo(dtype).tiny)
        assert np.array_equal(softmax(row, out=row), got)

    inf, nan = math.inf, math.nan
    for row in ([-inf], [-inf, -1e4], [nan, 1, -inf], [1, -inf, inf], [0] * 40 + [nan], [-4095, 9]):
        expected = tc.taylor_softmax(np.array(row, dtype), order, **FORMS[form])
        np.testing.assert_allclose(softmax(row), expected, tolerance)
    x = np.array([-inf, inf, nan, 0], dtype)
    np.testing.assert_allclose(exp(x), tc.taylor_exp(x, order, monotone=monotone), tolerance)
    assert softmax([]).size == 0


def test_a_long_float64_row_loses_nothing_in_its_sum(tmp_path):
    _, softmax = built(tmp_path, 4, "plain", "float64")
    assert softmax(np.full(200_001, 0.1))[0] == pytest.approx(1 / 200_001, rel=2**-51, abs=0)


@pytest.mark.parametrize("flags", [UNFUSED, FUSED])
def test_small_weights_after_a_large_one_are_not_lost(flags, tmp_path):
    """Each is under half an ulp of the first, both within its lane and across the lanes."""
    _, softmax = built(tmp_path, 2, "plain", "float64", flags)
    for count in (32, 32_000):
        large = 2**55 + 2**28 + 1  # f_2(2^28). f_2(0) is 1, but a lane's ulp is 8.
        got = softmax([2.0**28] + [0.0] * count)[1]
        assert got == pytest.approx(1 / (large + count), rel=2**-51, abs=0)


@pytest.mark.parametrize(("below", "kept"), [(-math.inf, 3), (-100.1, 1)])
def test_the_mask_can_be_moved(below, kept, tmp_path):
    _, softmax = built(tmp_path, 2, "plain", "float32", mask_below=below)
    assert np.count_nonzero(softmax([-math.inf, -1e4, -100.1, -100])) == kept


@pytest.mark.parametrize("flags", [UNFUSED, FUSED])
def test_audit_exp_on_the_monotone_form(flags, tmp_path):
    (tmp_path / "code.h").write_text(source(8, monotone=True))
    subject = f"{tmp_path / 'code.h'}:taylorcert_taylor_exp"
    for dtype, on in (("bfloat16", None), ("float32", (-2.9, -2.7))):
        found = audit.exp(subject, dtype, on, cflags=flags, threads=1)
        assert [found[name].verdict for name in ("positive", "monotone")] == ["proved"] * 2


@pytest.mark.parametrize(("form", "dtype"), [("monotone", "float64"), ("anchored", "float32")])
def test_audit_softmax_passes(form, dtype, tmp_path):
    (tmp_path / "code.h").write_text(source(8, dtype=dtype, **FORMS[form]))
    found = audit.softmax(f"{tmp_path / 'code.h'}:taylorcert_taylor_softmax", 8, **FORMS[form])
    assert found, found


@pytest.mark.parametrize("standard", ["c99", "c++11"])
@pytest.mark.parametrize("compiler", ["gcc", *["clang"] * bool(shutil.which("clang"))])
def test_headers_go_together_and_sources_link(compiler, standard, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = [
        "code --order 8 --anchor -o a.h",
        "code --order 10 --dtype float64 --prefix wide -o b.h",
        "fit --on 0 1 --approximates exp2 --degree 3 --reduced -o c.h",
        "fit --on -8 0 --degree 5 --absolute --name other -o d.h",
        "fit --on 0 ln2 --degree 2 --dtype float64 --reduced --name linked -o e.c",
    ]
    assert {cli(*each.split()).status for each in commands} == {0}
    (tmp_path / "f.h").write_text(cli("table", "--orders", 8, "--format", "c").out)
    files = ["a.h", "b.h", "c.h", "d.h", "a.h", "c.h", "e.c"] + ["f.h"] * (standard == "c99")
    text = "".join(f'#include "{name}"\n' for name in files)
    library = compile_c(text, tmp_path, "-O2 -Wmissing-declarations", compiler, standard)
    assert hasattr(library, "linked") and not hasattr(library, "taylorcert_exp")


def test_the_sweep_of_every_float_finds_steps_down(tmp_path):
    require("cc")
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "sweep_emitted.py"))
    assert script["faults"](source(2), FUSED, tmp_path) > 10**8  # The plain form falls left of -1.


def test_two_different_routines_of_one_name_do_not_compile(tmp_path):
    command = [require("gcc"), "-fsyntax-only", "-x", "c", "-"]
    done = subprocess.run(command, input=source(2) + source(4), capture_output=True, text=True)
    assert "redefinition" in done.stderr


def test_the_command_in_the_banner_writes_the_same_bytes(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = cli("code", "--order", 6, "--monotone", "--mask-below", "-inf", "--prefix", "my").out
    again = shlex.split(re.search(r"taylorcert (code .*)", first)[1])
    assert cli(*again).status == 0
    assert (tmp_path / again[-1]).read_text("ascii") == first
    assert not re.search(r"alloc(a?)\(|\[count\]", first)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--order 7", "is odd"),
        ("--order 66", "from 2 to 64"),
        ("--order 8 --monotone --anchor", "not both"),
        ("--order 8 --dtype float16", "use float32"),
        ("--order 8 --mask-below nan", "must be a number"),
        ("--order 8 --prefix a-b", "cannot name a function"),
        ("--order 8 -o a.py", "must end in one of .h"),
    ],
)
def test_bad_requests(options, message, refusal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.h").write_text("kept")
    assert message in refusal("code", "-o", "old.h", *options.split())
    assert (tmp_path / "old.h").read_text() == "kept"

import ast
import io
import json
import math
import shutil
import subprocess
import sys
from decimal import Decimal, localcontext
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taylorcert as tc
from taylorcert import checker
from taylorcert.exact.floats import FORMATS
from taylorcert.minima import minimum

# Never regenerate this file: it stands for every version-1 table that has been published.
FROZEN = Path(__file__).with_name("version_1.json")
COMMITTED = Path(__file__).parents[2] / "proofs" / "minima.json"
JUNK = [None, True, 0, 1.5, math.nan, "", "x", "NaN", "-Infinity", "1/3", [], {}, [None, None]]


def written(*arguments):
    return json.loads(tc.table(*arguments).render("json"))


@pytest.fixture
def frozen():
    return json.loads(FROZEN.read_bytes())


@pytest.fixture
def check(cli, monkeypatch):
    """Check a table, or raw bytes, from standard input."""

    def invoke(table):
        raw = table if isinstance(table, bytes) else json.dumps(table).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(raw)))
        return cli("check", "-")

    return invoke


@pytest.fixture
def assert_rejected(check):
    """Change fields of a table's last row: the check must fail and name that row."""

    def invoke(table, cause="", **changes):
        row = table["rows"][-1] | changes
        status, out, _ = check(table | {"rows": [*table["rows"][:-1], row]})
        assert status == 1, changes
        assert f"row {len(table['rows'])}, n = {row['n']}: {cause}" in out
        assert "OK" not in out

    return invoke


def one_character_changes(text):
    for index, old in enumerate(text):
        digits = "0123456789abcdef" if "x" in text else "0123456789"
        steps = (1, -1) if old in digits else ()
        for new in ["", *(digits[(digits.index(old) + step) % len(digits)] for step in steps)]:
            yield text[:index] + new + text[index + 1 :]
    yield from (f"-{text}", f"{text}0", f"{text}E1", f"{text}\n")


def test_the_frozen_version_1_file_passes(cli):
    status, out, err = cli("check", FROZEN)
    assert (status, err) == (0, "")
    assert "unique-minimum" in out
    assert out.endswith("OK: 8 of 8 rows proved\n")


def test_version_1_is_still_what_is_written(frozen):
    assert written("2..10,40,60,100", 12, "float16") == frozen


def test_the_committed_table_is_current_and_passes(cli):
    assert COMMITTED.read_text() == tc.table("2..64", 50, "float32").render("json")
    assert cli("check", COMMITTED).status == 0


@pytest.mark.parametrize("dtype", [None, *FORMATS])
@pytest.mark.parametrize("digits", [1, 2, 3, 17, 50])
def test_every_table_that_we_write_passes(check, dtype, digits):
    assert check(written("2..70,326..336,364..374", digits, dtype)).status == 0


@pytest.mark.parametrize("arguments", [("2000,2670..2674", 50, "float64"), ("2,4", 5000)])
def test_large_rows_pass(check, arguments):
    assert check(written(*arguments)).status == 0


def test_bounds_suffice_however_few_guard_digits_there_are(check, monkeypatch):
    monkeypatch.setattr(minimum, "_FIRST_GUARD_DIGITS", 1)
    for digits in (1, 9, 17):
        assert check(written("2..200", digits)).status == 0


@pytest.mark.parametrize("index", [0, 3, 5, 6, 7], ids=["exact", "8", "40", "smallest", "null"])
def test_every_change_to_a_shown_value_is_rejected(frozen, assert_rejected, index):
    row = frozen["rows"][index]
    table = frozen | {"rows": [row]}
    for name, value in row.items():
        changes = list(one_character_changes(value)) if isinstance(value, str) else []
        if name == "n":
            changes = [value + 2, value - 2, value + 1, -value, 0, 10 * value]
        for change in changes + JUNK * (name != "n"):
            if change != value:
                assert_rejected(table, **{name: change})
        if name != "n":
            assert_rejected(table | {"rows": [{k: v for k, v in row.items() if k != name}]})
    assert_rejected(table, "missing or unknown", x_max="1")


@pytest.mark.parametrize("dtype", FORMATS.values(), ids=FORMATS)
def test_the_neighbouring_floats_are_rejected(assert_rejected, dtype):
    tiny = Fraction(1, 2**1100)
    for n in (2, 6, 8, 34, 44, 58):
        table = written(n, 3, dtype.name)
        for name in checker.HEX_FIELDS:
            value = Fraction(float.fromhex(table["rows"][0][name]))
            for other in (dtype.round(value - tiny, "down"), dtype.round(value + tiny, "up")):
                assert_rejected(table, name, **{name: other.hex()})


def test_a_null_must_be_true_and_give_its_reason(frozen, assert_rejected):
    for name in checker.HEX_FIELDS:
        reasons = {name: "rounds to 0 in float16"}
        assert_rejected(written(60, 5, "float16"), name, null_reasons=reasons, **{name: None})
    for reason in ("rounds to 0 in float32", "rounds to infinity in float16"):
        assert_rejected(frozen, "null_reasons", null_reasons={"f_min_hex": reason})
    assert_rejected(frozen, "f_min_hex", f_min_hex=(2.0**-24).hex(), null_reasons={})


def test_a_changed_bound_passes_only_while_it_is_true(frozen, check):
    row, x_star = frozen["rows"][3], tc.minimum(8, 60).x_star
    passed = 0
    for side in (0, 1):
        for text in one_character_changes(row["x_star_bounds"][side]):
            bounds = list(row["x_star_bounds"])
            bounds[side] = text
            status = check(frozen | {"rows": [row | {"x_star_bounds": bounds}]}).status
            assert status == 1 or (status == 0 and Decimal(bounds[0]) < x_star < Decimal(bounds[1]))
            passed += status == 0
    assert 0 < passed < 40


@pytest.mark.parametrize("shift", ["1e-9", "-1e-9"])
def test_a_consistent_forgery_fails_the_sign_check(assert_rejected, shift):
    with localcontext(prec=30):
        x = tc.minimum(8, 30).x_star + Decimal(shift)
        forged = {"x_star": f"{x:.12g}", "f_min": f"{x**8 / 40320:.12g}"}
    assert_rejected(written(8, 12), "f_n' does not change", x_star_bounds=[str(x)] * 2, **forged)


def test_bounds_must_be_ordered_negative_and_narrow(frozen, assert_rejected):
    low, high = frozen["rows"][-1]["x_star_bounds"]
    for bounds in ([high, low], [low, "28"], ["-1e9999", high], [low, "-1e-9999"], [low]):
        assert_rejected(frozen, "x_star_bounds", x_star_bounds=bounds)
    # These decide x_star but not f_min, which is 100 times as sensitive.
    assert_rejected(frozen, "f_min", x_star_bounds=["-28.61081015274", high])
    assert_rejected(frozen, "f_min", x_star_bounds=[low, "-28.61081015266"])


def test_an_odd_order_is_rejected_whatever_its_bounds(assert_rejected):
    assert_rejected(written(2, 3), "only an even order", n=3)


def test_cells_are_narrower_below_a_power_of_the_base():
    assert checker.decimal_cell("-10", "x", -1, 2) == (Fraction("9.95"), Fraction("10.5"))
    assert checker.decimal_cell("0.11", "f", 1, 2) == (Fraction("0.105"), Fraction("0.115"))
    cell = checker.float_cell((2048.0).hex(), "f", 1, "float16")
    assert cell == (2047.5, 2049)
    # Below the smallest normal number the spacing stays the same.
    low, high = checker.float_cell((2.0**-14).hex(), "f", 1, "float16")
    assert (low, high) == (2**-14 - 2**-25, 2**-14 + 2**-25)


def test_a_bound_on_a_tie_decides_nothing(check, assert_rejected):
    table = written(4, 1)  # x_star = -2 and f_min = 0.3.
    table["rows"][0]["x_star_bounds"] = ["-1.6", "-1.59"]
    assert check(table).status == 0
    assert_rejected(table, "x_star is not", x_star_bounds=["-2.5", "-1.59"])
    assert_rejected(table, "x_star is not", x_star_bounds=["-1.6", "-1.5"])


@given(st.integers(1, 40), st.integers(1, 120), st.integers(-1, 1), st.integers(1, 400))
def test_the_sign_is_exact_however_close_to_the_root(half, digits, side, bits):
    n = 2 * half
    x = Fraction(tc.minimum(n, 200).x_star).limit_denominator(10**digits)
    x += Fraction(side, 7**digits)
    value = sum(x**k / math.factorial(k) for k in range(n))
    assert checker.derivative_sign(n, x, bits) == (value > 0) - (value < 0)


@pytest.mark.parametrize("n", [*range(4, 42, 2), 64, 66, 100, 250])
def test_the_sums_are_within_their_stated_error(n):
    for t in (Fraction(1), Fraction(1001, 1000), Fraction(2 * n + 5, 7), Fraction(n)):
        terms = [t**k / math.factorial(k) for k in range(n)]
        sums = sum(terms[::2]), sum(terms[1::2])
        for bits in (1, 11, 70):
            for total, exact in zip(checker.even_and_odd(n, t, bits), sums, strict=True):
                assert exact * (2**bits - 3 * n) <= total <= exact * 2**bits


@given(st.fractions(Fraction(1, 2), 30), st.integers(2, 300), st.integers(1, 80))
def test_powers_are_rounded_outward(t, n, bits):
    low, high = checker.power_bounds(t, t, n, bits)
    assert low <= t**n <= high


@pytest.mark.parametrize("n", [4, 6, 16, 18, 62, 64, 500, 2000, 20000])
@pytest.mark.parametrize("places", [30, 100])
def test_bounds_that_miss_by_their_last_digit_are_rejected(check, assert_rejected, n, places):
    table, x = written(n, 20), tc.minimum(n, 150).x_star
    with localcontext(prec=places) as context:
        below, above = (context.next_minus(x), context.next_plus(x))
        for bounds in ([below.next_minus(), below], [above, above.next_plus()], [above, above]):
            assert_rejected(table, "f_n' does not change", x_star_bounds=list(map(str, bounds)))
    table["rows"][0]["x_star_bounds"] = [str(below), str(above)]
    assert check(table).status == 0


@pytest.mark.parametrize("n", [4, 100, 2000])
@pytest.mark.parametrize("side", [0, 1])
def test_a_bound_whose_power_just_leaves_the_cell_is_rejected(check, assert_rejected, n, side):
    table = written(n, 10)
    row = table["rows"][0]
    edge = checker.decimal_cell(row["f_min"], "f_min", 1, 10)[1 - side] * math.factorial(n)
    with localcontext(prec=90):
        x = -((Decimal(edge.numerator) / edge.denominator) ** (Decimal(1) / n))
    with localcontext(prec=60):
        outside, inside = (x.next_minus(), x.next_plus())[:: 1 - 2 * side]
    row["x_star_bounds"][side] = str(inside)
    assert check(table).status == 0
    row["x_star_bounds"][side] = str(outside)
    assert_rejected(table, "f_min is not")


@pytest.mark.parametrize(
    ("n", "x"), [(2, "-0.75"), (2, "-1.25"), (4, "-0.75"), (4, "-1"), (4, "-4"), (600, "-600")]
)
def test_a_consistent_forgery_far_from_the_root_is_rejected(assert_rejected, n, x):
    shown = {"x_star": f"{Decimal(x):.4e}", "f_min": f"{Decimal(x) ** n / math.factorial(n):.4e}"}
    assert_rejected(written(n, 5), "f_n' does not change", x_star_bounds=[x, x], **shown)


@pytest.mark.parametrize(
    "change",
    [{"digits": 11}, {"digits": 13}, {"dtype": None}, {"dtype": "bfloat16"}, {"dtype": "float32"}],
)
def test_a_false_heading_is_rejected(frozen, assert_rejected, change):
    assert_rejected(frozen | change)


def test_a_repeated_order_is_rejected(frozen, assert_rejected):
    assert_rejected(frozen | {"rows": frozen["rows"][:1] * 2}, "an earlier row")


def test_no_rows_is_no_pass(frozen, check):
    status, out, _ = check(frozen | {"rows": []})
    assert (status, out.splitlines()[-1]) == (1, "FAILED: the table has no rows")


def test_rows_out_of_reach_are_reported_first_and_do_not_pass(check, monkeypatch):
    status, out, _ = check(written("8,20002,1e18", 50, "float16"))
    assert status == 1
    assert out.splitlines()[-3:] == [
        "not checked  row 2, n = 20002: too large for exact arithmetic",
        f"not checked  row 3, n = {10**18}: too large for exact arithmetic",
        "FAILED: 1 of 3 rows proved",
    ]
    assert "not checked  row 1" in check(written(3000, 1000)).out
    monkeypatch.setattr(checker, "check_row", lambda *_: print("checking"))
    out = check(written("8,20002", 5)).out
    assert out.index("not checked") < out.index("checking")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_an_editor_changes_nothing(frozen, check, encoding):
    text = json.dumps(frozen, indent="\t", sort_keys=True).replace("\n", "\r\n")
    assert check(text.encode(encoding)) == check(FROZEN.read_bytes())


def replaced(old, new):
    assert old in FROZEN.read_text()
    return FROZEN.read_text().replace(old, new, 1).encode()


UNREADABLE = {
    "empty": (b"", "cannot read"),
    "truncated": (FROZEN.read_bytes()[:-9], "cannot read"),
    "binary": (b"\xff\x80 abc", "cannot read"),
    "deep": (b"[" * 500_000, "cannot read"),
    "wide": (b"[" + b"0," * 2_000_001 + b"0]", "larger than any table"),
    "a list": (b"[]", "no format_version"),
    "version 2": (replaced('version": 1', 'version": 2'), "unknown format_version 2"),
    "version true": (replaced('version": 1', 'version": true'), "unknown format_version"),
    "version text": (replaced('version": 1', 'version": "1"'), "unknown format_version"),
    "extra field": (replaced("{", '{"note": "",'), "note"),
    "missing field": (replaced('"digits": 12,', ""), "digits"),
    "repeated key": (replaced('"n": 4,', '"n": 4, "x_star": "-7",'), "repeats a key"),
    "no digits": (replaced('"digits": 12', '"digits": 0'), "digits"),
    "many digits": (replaced('"digits": 12', '"digits": 1000000000'), "digits"),
    "true digits": (replaced('"digits": 12', '"digits": true'), "digits"),
    "dtype": (replaced('"float16"', '["float16"]'), "dtype"),
    "row": (replaced('"rows": [', '"rows": [7,'), "row 1"),
    "n as text": (replaced('"n": 4', '"n": "4"'), "row 2"),
    "n as float": (replaced('"n": 4', '"n": 4.0'), "row 2"),
    "n absurd": (replaced('"n": 4', '"n": 4' + "0" * 99), "absurd"),
    "n endless": (replaced('"n": 4', '"n": 4' + "0" * 9999), "cannot read"),
    "exponent": (replaced('"0.500000000000"', '"5e999999999"'), "absurd"),
    "endless exponent": (replaced('["-1.', f'["1e-{"9" * 9999}", "'), "absurd"),
    "length": (replaced('"0.5', '"0.5' + "0" * 300_000), "absurd"),
}


@pytest.mark.parametrize(("raw", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_what_is_not_a_table_is_refused_in_one_line(check, raw, cause):
    status, out, err = check(raw)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert len(err) < 200


def test_a_missing_or_oversized_file_is_refused(refusal, tmp_path, monkeypatch):
    assert "No such file" in refusal("check", tmp_path / "absent.json")
    monkeypatch.setattr(checker, "MAX_BYTES", 100)
    assert "larger than any table" in refusal("check", FROZEN)


def test_junk_in_the_heading_never_passes(frozen, check):
    for name in frozen:
        for junk in JUNK:
            assert check(frozen | {name: junk}).status in (1, 2)


def test_the_file_runs_alone(tmp_path):
    script = shutil.copy(checker.__file__, tmp_path)
    forged = tmp_path / "forged.json"
    forged.write_bytes(replaced('"-2.75900270996"', '"-2.75900270997"'))
    for arguments, status in ([FROZEN], 0), ([forged], 1), ([script], 2), ([], 2):
        # -S hides every installed package, and -O drops any assert.
        command = [sys.executable, "-I", "-S", "-O", script, *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode, done.stderr.count("\n")) == (status, status == 2)


def test_the_file_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(checker.__file__).read_text(encoding="ascii"))))
    names = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    names |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert names <= sys.stdlib_module_names

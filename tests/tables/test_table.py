import csv
import io
import json
import shlex
import subprocess
import sys
from decimal import Decimal

import pytest

import taylorcert as tc
from taylorcert.tables import rows
from taylorcert.tables.formats import FORMATS
from taylorcert.tables.writers import latex, markdown, text


@pytest.fixture
def no_work(monkeypatch):
    """Fails the test if a row is computed at more than one digit."""

    def one_digit_only(n, digits, *rest, **options):
        assert digits == 1, "the refusal came after the work"
        return tc.minimum(n, digits, *rest, **options)

    monkeypatch.setattr(rows, "minimum", one_digit_only)


def test_the_default_table(cli):
    status, out, err = cli("table")
    lines = [line.split() for line in out.splitlines()]
    expected = [[str(row.n), str(row.x_star), str(row.f_min)] for row in tc.table("2..32", 50)]
    assert (status, err, lines) == (0, "", [["n", "x_star", "f_min"], *expected])
    assert len(lines) == 17


def test_rows_are_found_by_order():
    table = tc.table([8, 2, 8], digits=4)
    assert (table.orders, len(table), table[8]) == ([2, 8], 2, tc.minimum(8, 4))
    assert repr(table) == "n  x_star  f_min\n2  -1.000  0.5000\n8  -2.759  0.08327"
    for absent in (0, 4, 10):
        with pytest.raises(KeyError):
            table[absent]


@pytest.mark.parametrize("name", FORMATS)
def test_command_file_and_python_give_the_same_bytes(cli, tmp_path, name):
    path = tmp_path / f"minima{FORMATS[name].suffixes[0].upper()}"
    path.write_text("older")
    assert cli("table", "--orders", "2..8", "-o", path) == (0, "", "")
    printed = cli("table", "--orders", "8,6,4,2", "--format", name).out
    assert path.read_bytes() == printed.encode("ascii")
    assert printed == tc.table("2..8").render(name)


@pytest.mark.parametrize("name", ["markdown", "latex", "c", "python", "rust"])
def test_the_banner_command_regenerates_the_file(cli, name):
    written = tc.table("2..10,16,18,40", 7, "bfloat16").render(name)
    assert "Certified minima of f_n" in written
    assert f"taylorcert {tc.__version__}" in written
    (command,) = (line for line in written.splitlines() if "taylorcert table" in line)
    assert cli(*shlex.split(command.partition("taylorcert")[2])).out == written


def test_fragments_are_the_files_without_banners():
    table = tc.table("2..6", 5)
    assert table.render("markdown").endswith("-->\n\n" + markdown.fragment(table))
    assert table.render("latex").endswith("booktabs}.\n" + latex.fragment(table))
    assert "| 4 | -1.5961 | 0.27039 |\n" in markdown.fragment(table)
    assert "4 & $-1.5961$ & $0.27039$ \\\\\n" in latex.fragment(table)


def test_data_formats_give_null_and_a_reason():
    table = tc.table([8, 62, 10**6], 5, "float16")
    records = json.loads(table.render("json"))["rows"]
    assert [record.get("null_reasons") for record in records] == [
        None,
        {"f_min_hex": "rounds to 0 in float16"},
        {"x_star_hex": "rounds to infinity in float16", "f_min_hex": "rounds to 0 in float16"},
    ]
    lines = list(csv.DictReader(io.StringIO(table.render("csv"))))
    for row, record, line in zip(table, records, lines, strict=True):
        assert Decimal(line["f_min"]) == Decimal(record["f_min"]) == row.f_min
        for name in ("x_star", "x_star_up", "f_min"):
            value = getattr(row, f"{name}_float")
            assert record[f"{name}_hex"] == (line[f"{name}_hex"] or None) == (value and value.hex())
    assert lines[1]["null_reasons"] == "f_min rounds to 0 in float16"
    for name in ("text", "markdown", "latex"):
        assert table.render(name).count("rounds to 0 in float16") == 2


@pytest.mark.parametrize("name", ["c", "python", "rust"])
def test_code_formats_refuse_a_missing_float(refusal, name, no_work):
    message = refusal("table", "--orders", "2..999", "--dtype", "float16", "--format", name)
    assert "f_min rounds to 0 in float16 at order 62" in message
    assert "float64 at order 2674" in refusal("table", "--orders", "2..9999", "--format", name)
    with pytest.raises(tc.InputError, match="at order 62"):
        tc.table(62, 1, "float16").render(name)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--orders 7", "odd"),
        ("--orders 2..100,101", "order 101 is odd"),
        ("--orders 0", "not positive"),
        ("--orders -4", "not positive"),
        ("--orders eight", "cannot read"),
        ("--orders 2e18", "limit"),
        ("--orders 2..200002", "too many orders"),
        ("--digits 0", "digits"),
        ("--digits 100001", "digits"),
        ("--digits 1.5", "integer"),
        ("--orders 2..202 --digits 100000", "digits in all"),
        ("--orders 1000000..1000100 --digits 100000", "times the limit"),
        ("--dtype float8", "unknown dtype"),
        ("--format xml", "unknown format"),
    ],
)
def test_refusals_come_at_once_and_overwrite_nothing(refusal, tmp_path, no_work, arguments, cause):
    path = tmp_path / "old.json"
    path.write_text("older")
    assert cause in refusal("table", *arguments.split(), "-o", path)
    assert path.read_text() == "older"


def test_a_bad_destination_is_refused_at_once(refusal, tmp_path, no_work):
    assert "suffix '.xlsx'" in refusal("table", "-o", tmp_path / "minima.xlsx")
    assert "does not exist" in refusal("table", "-o", tmp_path / "no" / "minima.csv")
    assert "folder" in refusal("table", "-o", tmp_path)


def test_progress_rises_to_its_total_even_within_a_row():
    calls = []
    tc.table([100, 10**6], 1000, progress=lambda done, total: calls.append(done / total))
    assert calls == sorted(calls)
    assert calls[-1] == 1
    assert len(set(calls)) > 10


def test_a_narrow_terminal_gets_a_line_for_each_value():
    table = tc.table(8, 4)
    assert text.fit(table, 18) == table.render("text")
    assert text.fit(table, 17) == "n = 8\n  x_star  -2.759\n  f_min   0.08327\n"


def test_the_command_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "taylorcert", "table"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split()[-1] for line in log.splitlines()}
    assert "flint" in imported
    assert not imported & {"sympy", "numpy", "llvmlite", "mpmath", "rich"}

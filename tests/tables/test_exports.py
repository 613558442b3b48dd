"""Exports go through real compilers, and their constants come back bit for bit."""

import re
import runpy
import subprocess
import tomllib
from decimal import Decimal
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from programs import require

import taylorcert as tc
from taylorcert.citation import SOFTWARE, SOURCES

ROOT = Path(__file__).parents[2]
NAMES = ("x_star", "x_star_up", "f_min")
# Each ends among its dtype's subnormals.
TABLES = {
    dtype: tc.table(f"2..60,{last - 4},{last}", 20, dtype)
    for dtype, last in {"float16": 60, "bfloat16": 330, "float32": 370, "float64": 2672}.items()
}


def expected_bits(dtype):
    """Lines of n and three bit patterns, encoded by NumPy and not by us."""
    kind = np.dtype(getattr(ml_dtypes, dtype, dtype))
    lines = []
    for row in TABLES[dtype]:
        values = np.array([getattr(row, f"{name}_float") for name in NAMES]).astype(kind)
        lines.append([row.n, *values.view(f"u{kind.itemsize}").tolist()])
    return lines


def run(folder, program, *arguments):
    done = subprocess.run(
        [require(program), *arguments], cwd=folder, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def assert_prints_every_table(program):
    lines = subprocess.check_output([program], text=True).splitlines()
    expected = [line for dtype in TABLES for line in expected_bits(dtype)]
    assert [list(map(int, line.split())) for line in lines] == expected


@pytest.mark.parametrize("compiler", ["gcc -x c -std=c99", "g++ -x c++ -std=c++17"])
def test_c(tmp_path, compiler):
    includes, body = ["#include <stdio.h>", "#include <string.h>"], []
    for dtype, table in TABLES.items():
        (tmp_path / f"{dtype}.h").write_text(table.render("c"))
        includes += [f'#include "{dtype}.h"'] * 2
        prefix, suffix = f"taylorcert_{dtype}", "_bits" * dtype.endswith("16")
        shows = "".join(f"SHOW(uint{dtype[-2:]}_t, row->{name}{suffix})" for name in NAMES)
        body.append(f"""
            for (int n = 0; n < 3000; n++) {{
                const {prefix}_minimum *row = {prefix}_find(n);
                if (row) {{ printf("%d", n); {shows} puts(""); }}
            }}""")
    (tmp_path / "main.c").write_text(
        "\n".join(includes)
        + '\n#define SHOW(T, v) {T b; memcpy(&b, &v, sizeof b); printf(" %ju", (uintmax_t)b);}\n'
        + f"int main(void) {{ {''.join(body)} return 0; }}\n"
    )
    strict = [*compiler.split(), "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror"]
    run(tmp_path, *strict, "main.c", "-o", "main")
    assert_prints_every_table(tmp_path / "main")
    run(tmp_path, *strict, "-c", *(f"{dtype}.h" for dtype in TABLES))  # Alone and unused.


def test_rust(tmp_path):
    modules, body = ['#[path = "float32.rs"] mod unused;'], []
    for dtype, table in TABLES.items():
        (tmp_path / f"{dtype}.rs").write_text(table.render("rust"))
        modules.append(f"mod {dtype}; const _: bool = {dtype}::find(8).is_some();")
        suffix = "_bits" if dtype.endswith("16") else ".to_bits()"
        values = ", ".join(f"row.{name}{suffix}" for name in NAMES)
        body.append(f"""
            for row in (0..3000).filter_map({dtype}::find) {{
                println!("{{}} {{}} {{}} {{}}", row.n, {values});
            }}""")
    (tmp_path / "main.rs").write_text(f"{''.join(modules)} fn main() {{ {''.join(body)} }}")
    run(tmp_path, "rustc", "--edition", "2021", "-D", "warnings", "main.rs")
    assert_prints_every_table(tmp_path / "main")


@pytest.mark.parametrize("dtype", TABLES)
def test_python(tmp_path, dtype):
    path = tmp_path / "minima.py"
    path.write_text(TABLES[dtype].render("python"))
    module = runpy.run_path(str(path))
    assert module["DTYPE"] == dtype
    for row, (n, *bits) in zip(TABLES[dtype], expected_bits(dtype), strict=True):
        for name, pattern in zip(NAMES, bits, strict=True):
            assert module[name.upper()][n].hex() == getattr(row, f"{name}_float").hex()
            assert dtype == "float64" or module[f"{name.upper()}_BITS"][n] == pattern
        assert Decimal(module["X_STAR_DECIMAL"][n]) == row.x_star
        assert Decimal(module["F_MIN_DECIMAL"][n]) == row.f_min


def typeset(folder, body):
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (folder / "page.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}\n")
    return run(folder, "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "page.tex")


def test_latex_fits_the_page_at_every_size(tmp_path):
    tables = [
        *TABLES.values(),
        tc.table(),
        tc.table("2..400", 8),
        tc.table("8,1000", 3000),
        *(tc.table("2..6,1e9,1e18", digits, "float16") for digits in (1, 39, 40)),
        *(tc.table(f"2,{n}", digits) for n in (8, 1000, 10**18) for digits in range(1, 70)),
    ]
    log = typeset(tmp_path, "\n".join(table.render("latex") for table in tables))
    assert "Overfull" not in log


def test_latex_loses_no_digit_when_it_wraps():
    row = tc.minimum(1000, 3000)
    pieces = re.findall(r"& \$([^$]*)\$ \\\\", tc.table(1000, 3000).render("latex"))
    expected = f"{row.x_star}{row.f_min}".replace("E-122", r"\times10^{-122}")
    assert "".join(pieces).replace("{}", "") == expected


def test_the_bibliography_goes_through_bibtex(cli, tmp_path):
    (tmp_path / "sources.bib").write_text(cli("cite").out, encoding="ascii")
    body = r"\nocite{*}\bibliographystyle{plain}\bibliography{sources}"
    typeset(tmp_path, body)
    assert "Warning" not in run(tmp_path, "bibtex", "page")
    typeset(tmp_path, "\n\n".join([*(source.latex() for source in SOURCES), body]))
    items = (tmp_path / "page.bbl").read_text()
    assert items.count(r"\bibitem") == 1 + len(SOURCES)
    assert all(text in items for text in ("arXiv:1511.05042", "A332322", tc.__version__))


def test_citation_cff_says_what_cite_says():
    cff = (ROOT / "CITATION.cff").read_text(encoding="utf-8")
    assert f'version: "{tc.__version__}"' in cff
    assert re.findall(r'title: "(.*)"', cff) == [each.title for each in (SOFTWARE, *SOURCES)]
    assert all(source.arxiv in cff and source.url in cff for source in SOURCES)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert f"license: {project['license']}" in cff

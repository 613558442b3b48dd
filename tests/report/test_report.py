import re
import subprocess
from dataclasses import replace

import pytest
from programs import require

from taylorcert.report import folder as report
from taylorcert.theorems.catalogue import THEOREMS


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("paper")
    (path / "report.tex").write_text("the author's own")
    report.write_report(path)
    return path


def test_both_pages_hold_every_step_the_table_and_the_figures(folder):
    markdown, latex = (
        (folder / f"taylorcert-report.{suffix}").read_text("utf-8") for suffix in ("md", "tex")
    )
    for name, theorem in THEOREMS.items():
        assert f"### {name}\n" in markdown
        assert f"section*{{{name}}}" in latex
        assert all(line.justification in markdown for line in theorem.lines())
    assert all("-2.7590027099622718566" in page for page in (markdown, latex))
    figures = re.findall(r"\]\((.*)\)", markdown)
    assert len(figures) == 3
    assert all((folder / name).read_bytes().startswith(b"\x89PNG") for name in figures)


def test_the_latex_compiles_and_fits(folder):
    command = [require("pdflatex"), "-interaction=nonstopmode", "taylorcert-report.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout


def test_its_table_checks_and_other_files_are_kept(cli, folder):
    assert cli("check", folder / "taylorcert-minima.json").status == 0
    assert (folder / "report.tex").read_text() == "the author's own"


def test_a_second_run_writes_the_same_bytes(cli, folder, tmp_path):
    assert cli("report", "-o", tmp_path / "new" / "folder").status == 0
    written = list((tmp_path / "new" / "folder").iterdir())
    assert len(written) == 10
    assert all(path.read_bytes() == (folder / path.name).read_bytes() for path in written)


def test_nothing_is_written_if_a_theorem_fails(cli, tmp_path, monkeypatch):
    (goal,) = THEOREMS["derivative"].goals
    monkeypatch.setitem(
        THEOREMS, "derivative", replace(THEOREMS["derivative"], goals=(goal.negated(),))
    )
    assert cli("report", "-o", tmp_path).status == 1
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_is_named(refusal, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "find_spec", lambda name: None)
    assert "[plot]" in refusal("report", "-o", tmp_path)


def test_a_file_is_not_a_folder(refusal, folder):
    assert "cannot make the folder" in refusal("report", "-o", folder / "report.tex")

"""The files in proofs/ are the proofs: they run, and a changed sign makes them fail."""

import re
import runpy
from pathlib import Path

import pytest

from taylorcert.theorems.catalogue import THEOREMS

PROOFS = Path(__file__).parents[2] / "proofs"
FILES = sorted(PROOFS.glob("*.py"))


def status(path):
    with pytest.raises(SystemExit) as stop:
        runpy.run_path(str(path), run_name="__main__")
    return stop.value.code


def changed(tmp_path, name, old, new):
    source = (PROOFS / f"{name}.py").read_text("utf-8")
    assert source.count(old) == 1
    (path := tmp_path / "changed.py").write_text(source.replace(old, new), "utf-8")
    return path


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_it_runs_and_makes_no_step_itself(path, capsys):
    assert status(path) == 0
    assert "1 proved" in capsys.readouterr().out
    assert not re.search(r"\b(Step|replace)\(|\.parts\b", path.read_text("utf-8"))


def test_verify_checks_those_very_files():
    for name, theorem in THEOREMS.items():
        assert PROOFS.joinpath(f"{name.replace('-', '_')}.py").samefile(
            theorem.proof.__code__.co_filename
        )


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("gt(f(even0, x), 0))", "lt(f(even0, x), 0))", "counterexample: n = 0"),
        ("x) + x**n1", "x) - x**n1", "this is not a definition"),
        ("star), star**n", "star), -star**n", "false at n = 2"),
        ("gt(f(n, star), 0)", "lt(f(n, star), 0)", "false at n = 2"),
        ("flat, steep_at_zero)", "flat)", "does not follow"),
        ("end=-oo", "end=oo", "must rise at both ends"),
    ],
)
def test_a_changed_proof_fails_for_a_mathematical_reason(tmp_path, capsys, old, new, reason):
    assert status(changed(tmp_path, "positivity", old, new)) == 1
    assert reason in " ".join(capsys.readouterr().out.split())


def test_changed_prose_does_no_harm(tmp_path):
    assert status(changed(tmp_path, "positivity", "rises at both ends", "grows both ways")) == 0

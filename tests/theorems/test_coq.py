"""Coq proves the statements that Python prints, and refuses any others."""

import random
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from programs import require
from sympy import Derivative, Rational, exp, log, sin, sqrt

from taylorcert.theorems.catalogue import THEOREMS
from taylorcert.theorems.coq.statements import catalogue, proposition, statements_file
from taylorcert.theorems.coq.terms import NotPrintable, Printer
from taylorcert.theorems.statements import eq, ge, gt, lt
from taylorcert.theorems.terms import (
    even0,
    even2,
    f,
    j,
    k,
    logit,
    n0,
    odd,
    partial,
    t,
    total,
    x,
    x_star,
)

COQ = Path(__file__).parents[2] / "proofs" / "coq"


def check(sources, build):
    require("coqc")
    return subprocess.run([sources / "check", build], capture_output=True, text=True)


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    build = tmp_path_factory.mktemp("build")
    return build, check(COQ, build)


@pytest.fixture
def check_changed(compiled, tmp_path):
    """Check a copy of the proofs in which one file has another text, and return the complaint."""

    def run(name, text):
        sources = shutil.copytree(COQ, tmp_path / "sources")
        assert text != (sources / name).read_text("utf-8")
        (sources / name).write_text(text, "utf-8")
        done = check(sources, shutil.copytree(compiled[0], tmp_path / "build"))
        assert done.returncode == 1
        return done.stdout + done.stderr

    return run


def test_the_statements_are_those_of_python():
    written = (COQ / "Statements.v").read_text("utf-8")
    assert written == statements_file(), "run scripts/update_docs.py"


def test_each_theorem_is_proved_under_its_name_on_standard_axioms(compiled):
    _, done = compiled
    assert done.returncode == 0, done.stdout + done.stderr
    names = {name.replace("-", "_") for name in THEOREMS} | {"definitions", "meanings"}
    assert names <= set(done.stdout.splitlines()[0].split())
    assert names <= set(re.findall(r"^Theorem (\w+)", (COQ / "Theorems.v").read_text(), re.M))


def with_part(name, place, statement):
    parts = list(catalogue()[name])
    parts[place] = statement
    return statements_file(catalogue() | {name: parts})


def test_a_change_to_any_part_changes_the_file():
    for name, parts in catalogue().items():
        for part in parts:
            for changed in (part.when(gt(x, 0)), replace(part, right=part.left)):
                assert statements_file({name: [changed]}) != statements_file({name: [part]})


GRADIENT = THEOREMS["gradient"].goals[0]
ERROR = THEOREMS["anchored-error"].goals[4]


@pytest.mark.parametrize(
    ("name", "place", "false"),
    [
        ("definitions", 0, eq(f(0, x), 2)),
        ("positivity", 0, gt(f(odd, x), 0)),
        ("unique-minimum", 3, gt(f(even2, x), f(even2, x_star(even2)))),
        ("minimiser-bounds", 1, lt(x_star(even2), -1)),
        ("gradient", 0, replace(GRADIENT, right=-GRADIENT.right)),
        ("anchored-error", 4, replace(ERROR, right=ERROR.right.xreplace({even2 - 1: even2}))),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_false_python_statement_fails(check_changed, name, place, false):
    complaint = check_changed("Statements.v", with_part(name, place, false))
    assert "does not accept Theorems.v" in complaint


def test_a_new_theorem_needs_a_proof(check_changed):
    text = statements_file(catalogue() | {"brand-new": [ge(x**2, 0)]})
    assert "Theorems.brand_new was not found" in " ".join(
        check_changed("Statements.v", text).split()
    )


@pytest.mark.parametrize(
    ("cheat", "complaint"),
    [
        ("Statements.positivity.\nAdmitted.", "assumed without proof: Theorems.positivity"),
        ("True.\nProof. exact I. Qed.", "no theorem of its name that proves it"),
    ],
)
def test_an_unfinished_or_weaker_proof_fails(check_changed, cheat, complaint):
    text = (COQ / "Theorems.v").read_text("utf-8")
    text = text.replace("Statements.positivity.\nProof. exact even_positive. Qed.", cheat)
    assert complaint in check_changed("Theorems.v", text)


@pytest.mark.parametrize(
    ("statement", "obligation"),
    [
        (eq(x / t, 1), "t <> 0"),
        (eq(x, 1).when(gt(1 / (x - 1), 0)), "x - 1 <> 0"),
        (lt(log(x), x), "0 < x"),
        (gt(total(1 / logit(k)), 0), "(forall k : nat, (1 <= k <= K)%nat -> xs k <> 0)"),
        (gt(Derivative(exp(x), x), 0), "ex_derive (fun x => exp x) x"),
    ],
)
def test_what_may_have_no_value_must_be_shown_to_have_one(statement, obligation):
    assert proposition(statement).endswith(f" /\\ {obligation}")


@pytest.mark.parametrize(
    "term",
    [
        f(n0 - 1, x),
        f(even2 / 2, x),
        f(even0, x) + f(odd, x),
        x ** (1 - n0),
        sqrt(x),
        sin(x),
        0.1 * x,
        logit(1),
        partial(partial(logit(j), j), j),
    ],
    ids=str,
)
def test_what_coq_would_read_otherwise_is_refused(term):
    with pytest.raises(NotPrintable):
        proposition(gt(term, 0))


def random_term(rng, depth):
    if depth == 0:
        return rng.choice([x, t, x, t, Rational(rng.randint(-9, 9) or 1, rng.randint(1, 3))])
    a, b = random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))
    return rng.choice([a + b, a - b, -a - b, a * b, a / b, -(a**2), a**3, b / a**2])


def test_coq_reads_signs_and_brackets_as_sympy_means_them(tmp_path):
    rng = random.Random(0)
    point = {x: Rational(13, 7), t: Rational(-11, 5)}
    lines = ["From Coq Require Import Reals Lra.", "Open Scope R_scope."]
    for term in (random_term(rng, 3) for _ in range(150)):
        if (value := term.xreplace(point)).is_Rational:
            claim = f"{Printer().real(term).text} = ({value.p}) / {value.q}"
            lines.append(f"Goal let x := 13/7 in let t := -11/5 in {claim}. cbv zeta. field. Qed.")
    assert len(lines) > 100
    (tmp_path / "Values.v").write_text("\n".join(lines))
    done = subprocess.run([require("coqc"), "Values.v"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr

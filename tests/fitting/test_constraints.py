"""Each constraint is met where it binds, at little more than its price, and is really proved."""

from decimal import Decimal

import pytest
import sympy
from flint import fmpq

import taylorcert as tc
from taylorcert.fitting import candidates
from taylorcert.fitting.proof import prove
from taylorcert.fitting.request import read_request
from taylorcert.fitting.search import Search

X = sympy.Symbol("x")
LOG2 = sympy.log(2)

# The options under which the constraint binds, and a check of it that shares no code with ours.
BINDING = {
    "positive": (
        {"on": (-16, 0), "degree": 8, "absolute": True},
        lambda p: p.count_roots(-16, 0) == 0 and p.eval(0) > 0,
    ),
    "monotone": (
        {"on": (-16, 0), "degree": 7, "absolute": True},
        lambda p: p.diff().count_roots(-16, 0) == 0 and p.diff().eval(0) > 0,
    ),
    "exact-at-zero": ({"on": (-1, 0), "degree": 4}, lambda p: p.eval(0) == 1),
    "positive-everywhere": (
        {"on": (-16, 0), "degree": 6, "absolute": True},
        lambda p: p.count_roots() == 0 and p.eval(0) > 0,
    ),
}


def as_sympy(report):
    return sympy.Poly([sympy.Rational(c) for c in reversed(report.coefficients)], X)


def is_near_its_bound(report):
    bound = report.constrained_bound
    return report.lower_bound < bound <= report.error.upper < bound * Decimal("1.002")


@pytest.mark.parametrize("name", BINDING)
def test_a_binding_constraint(name):
    options, holds = BINDING[name]
    assert not holds(as_sympy(tc.fit(**options, require="none")))
    report = tc.fit(**options, require=name)
    assert holds(as_sympy(report))
    assert report[name].verdict == "proved"
    assert is_near_its_bound(report)


def test_positive_everywhere_binds_outside_the_interval():
    inside = tc.fit((4, 5), 4, require="positive,exact-at-zero")
    report = tc.fit((4, 5), 4, require="positive-everywhere,exact-at-zero")
    assert as_sympy(inside).count_roots() > as_sympy(report).count_roots() == 0
    assert is_near_its_bound(report)


def test_binding_seams():
    def step(report):
        p = as_sympy(report).as_expr()
        return (2 * p.subs(X, -LOG2) - p.subs(X, 0)).evalf(50)

    options = {"on": ("-log(2)", 0), "degree": 3, "require": "exact-at-zero"}
    report = tc.fit(**options, reduced=True)
    assert step(tc.fit(**options)) < 0 <= step(report)
    assert is_near_its_bound(report)


def test_a_seam_may_close_exactly():
    report = tc.fit(
        (0, 1), 4, approximates="exp2", dtype="bfloat16", reduced=True, require="exact-at-zero"
    )
    assert sum(report.coefficients) == 2


@pytest.mark.parametrize("degree", [4, 8, 12])
def test_the_default_is_positive_and_monotone(degree):
    report = tc.fit((-16, 0), degree, absolute=True, dtype="float64")
    assert BINDING["positive"][1](as_sympy(report)) and BINDING["monotone"][1](as_sympy(report))
    assert is_near_its_bound(report)


def test_a_constraint_that_was_waived_is_still_reported():
    report = tc.fit((-16, 0), 8, absolute=True, require="none")
    assert report.ok
    assert report.summary() == "2 refuted (not required: positive, monotone)"


@pytest.mark.parametrize(
    ("require", "good", "bad"),
    [
        ("positive", [1, 1, 0], [0, 1, 0]),
        ("monotone", [1, 1, 0], [1, 1, -1]),
        ("exact-at-zero", [1, 1, 0], [1.5, 1, 0]),
        ("positive-everywhere", [1, 1, 0.5], [1, 1, 0.25]),
        ("seams", [1, 0.5, 0.5], [1, 0.75, 0.5]),
        ("none", [1, 0.125, 0], [1, 0.1, 0]),  # 0.1 is not a float32.
    ],
)
def test_a_false_candidate_gets_no_report(require, good, bad):
    search = Search(read_request((0, 1), "exp2", "float32", require == "seams", False, require), 2)
    assert prove(search, good)
    assert prove(search, bad) is None


@pytest.mark.parametrize(("absolute", "good", "bad"), [(True, 101, 99), (False, 51, 49)])
def test_a_false_maximum_error_gets_no_report(absolute, good, bad):
    search = Search(read_request((0, 1), "exp2", "float32", False, absolute, "none"), 0)
    assert prove(search, [1], fmpq(good, 100))["max-error"].verdict == "proved"
    assert prove(search, [1], fmpq(bad, 100)) is None


def test_a_maximum_error_just_under_the_true_one_gets_no_report():
    search = Search(read_request((0, 1), "exp", "float32", False, True, "none"), 0)
    assert prove(search, [1], fmpq(171828182846, 10**11))
    assert prove(search, [1], fmpq(171828182845, 10**11)) is None  # e - 1 = 1.718281828459…


def test_a_search_that_ignores_the_constraints_cannot_mislead(monkeypatch):
    offer = candidates.Record.offer
    unsafe = [*map(float, tc.fit((-16, 0), 4, absolute=True, require="none").coefficients)]

    def careless(record, coefficients):
        record.found.append(candidates.Candidate(record.ceiling * 0, unsafe))
        return offer(record, coefficients)

    monkeypatch.setattr(candidates.Record, "offer", careless)
    assert tc.fit((-16, 0), 4, absolute=True).summary() == "2 proved"

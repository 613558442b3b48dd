"""The lower bound agrees with known optima, and rows that prove nothing give nothing."""

from decimal import Decimal

import mpmath
import pytest
from flint import arb

import taylorcert as tc
from taylorcert.balls.precision import working_precision
from taylorcert.fitting.conditions import Problem, range_row
from taylorcert.fitting.lower_bound import lower_bound
from taylorcert.fitting.request import read_request
from taylorcert.fitting.search import Search


def request(on=(0, 1), require="none", absolute=True):
    return read_request(on, "exp", "float32", False, absolute, require)


def error_rows(problem, *points):
    with working_precision(problem.bits):
        return [problem.error_row(arb(x), side) for x, side in points]


@pytest.mark.parametrize(
    ("options", "optimum"),
    [
        ({"degree": 0}, lambda e: mpmath.tanh(0.5)),
        ({"degree": 0, "approximates": "exp2"}, lambda e: mpmath.mpf(1) / 3),
        ({"degree": 0, "absolute": True}, lambda e: (e - 1) / 2),
        ({"degree": 1, "absolute": True}, lambda e: (2 - e + (e - 1) * mpmath.log(e - 1)) / 2),
    ],
)
def test_closed_forms(options, optimum):
    bound = tc.fit((0, 1), **options).lower_bound
    with mpmath.workdps(40):
        assert 0 <= 1 - mpmath.mpf(str(bound)) / optimum(mpmath.e + 0) < 1e-11


@pytest.mark.parametrize("degree", range(1, 8))
@pytest.mark.parametrize("absolute", [False, True])
def test_float64_closes_the_gap(degree, absolute):
    report = tc.fit((-2, 1), degree, dtype="float64", absolute=absolute, require="none")
    assert report.lower_bound <= report.error.upper < report.lower_bound * Decimal("1.000000001")


def test_the_bound_is_for_every_polynomial_whatever_was_asked():
    free = tc.fit((0, 1), 3, dtype="float64", require="none")
    held = tc.fit((0, 1), 3, dtype="bfloat16", require="exact-at-zero")
    assert held.lower_bound == free.lower_bound <= free.error.upper < held.constrained_bound


def test_the_error_must_alternate():
    problem = Problem(request(), 1)
    assert lower_bound(problem, error_rows(problem, (0, -1), (0.5, 1), (1, -1))) > Decimal("0.1")
    for sides in [(-1, -1, 1), (1, -1, -1), (-1, -1, -1), (1, -1, 1), (-1, 1, 1)]:
        assert lower_bound(problem, error_rows(problem, *zip((0, 0.5, 1), sides, strict=True))) == 0


@pytest.mark.parametrize("points", [(0, 0.5, 1.001), (-0.001, 0.5, 1), (0, 0, 0)])
def test_points_outside_or_repeated_prove_nothing(points):
    problem = Problem(request(), 1)
    assert lower_bound(problem, error_rows(problem, *zip(points, (-1, 1, -1), strict=True))) == 0


@pytest.mark.parametrize(
    ("require", "limit", "counts"),
    [("exact-at-zero", 1, True), ("exact-at-zero", 0.5, False), ("none", 1, False)],
)
def test_only_a_bound_that_was_asked_for_counts(require, limit, counts):
    problem = Problem(request(require=require), 0)
    rows = [*error_rows(problem, (1, -1)), range_row(0, 1, limit, 0)]
    assert lower_bound(problem, rows) == (Decimal("1.71828182845") if counts else 0)


@pytest.mark.parametrize(
    ("on", "asked", "other"),
    [
        ((-16, 0), "monotone", "positive"),
        ((-16, 0), "positive", "none"),
        ((4, 5), "positive-everywhere,exact-at-zero", "positive,exact-at-zero"),
    ],
)
def test_only_a_constraint_that_was_asked_for_counts(on, asked, other):
    search = Search(request(on, asked, absolute=on[0] < 0), 2)
    rows = search.constrained.rows
    assert lower_bound(search.problem, rows) > lower_bound(search.problem, search.free.rows)
    assert lower_bound(Problem(request(on, other, absolute=on[0] < 0), 2), rows) == 0


def test_exact_at_zero_bounds_only_the_constant_term():
    problem = Problem(request(require="exact-at-zero"), 1)
    assert lower_bound(problem, [*error_rows(problem, (0, 1), (1, -1)), range_row(1, 1, 1, 1)]) == 0


def test_the_margin_of_the_search_is_left_out():
    search = Search(request((-16, 0), "positive"), 4)
    rows = search.constrained.rows
    wider = [row._replace(margin=row.margin * 10**6) for row in rows]
    assert lower_bound(search.problem, wider) == lower_bound(search.problem, rows) > 0

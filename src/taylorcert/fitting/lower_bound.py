"""A certified lower bound on the error of every real polynomial of a degree. This part is trusted.

Take rows a_i·(c, t) ≤ b_i that hold for every polynomial c with error t. If weights w_i ≥ 0 give
Σ w_i·a_i = (0, …, 0, -1), then adding the rows up leaves t ≥ -Σ w_i·b_i. With error rows alone
this is de la Vallée Poussin's theorem. The search only suggests the points: the rows are balls, the
weights are solved for in balls, and their signs are checked here.
"""

from collections.abc import Sequence
from decimal import Decimal

from flint import arb_mat

from taylorcert.balls.precision import Digits, decimal_bounds, working_precision
from taylorcert.fitting.conditions import RANGE, Problem, Row
from taylorcert.fitting.request import EXACT_AT_ZERO

DIGITS = 12


def lower_bound(problem: Problem, rows: Sequence[Row]) -> Decimal:
    """No polynomial that meets the constraints among these rows has a smaller error.

    Rows that prove nothing give 0.
    """
    with working_precision(problem.bits):
        if not all(_is_known(problem, row) for row in rows):
            return Digits(0)
        goal = arb_mat(len(rows), 1, [0] * (len(rows) - 1) + [-1])
        terms = arb_mat([row.terms for row in rows])
        weights = terms.transpose().solve(goal, nonstop=True, algorithm="precond").entries()
        if not all(weight >= 0 for weight in weights):
            return Digits(0)
        bound = -sum(weight * row.limit for weight, row in zip(weights, rows, strict=True))
        return decimal_bounds(bound, DIGITS)[0] if bound > 0 else Digits(0)


def _is_known(problem: Problem, row: Row) -> bool:
    """Whether the row follows from the request, and not from a box of the search."""
    if row.kind == RANGE:
        is_one = row.where == 0 and row.limit == row.side
        return bool(is_one and EXACT_AT_ZERO in problem.request.constraints)
    return problem.covers(row)

"""A refutation at one point, at an order too high for the procedure for one order. It is trusted.

Nothing is multiplied out here. Numbers stay exact where they can, and f_n is summed in balls.
"""

from collections.abc import Sequence
from typing import Any

from flint import arb, fmpq
from sympy import Expr

from taylorcert.balls.precision import working_precision
from taylorcert.claims import Verdict
from taylorcert.parsing.printing import number_text
from taylorcert.prover.every_order.translation import Translation
from taylorcert.prover.outcome import Outcome, paragraph
from taylorcert.theorems.core.point import Point
from taylorcert.theorems.core.statements import SIGNS, Statement, ne
from taylorcert.theorems.core.terms import df, dkf, f, x

MAX_ORDER = 50_000
_FAILURES = {
    1: "the left side is greater than the right",
    0: "the two sides are equal",
    -1: "the left side is less than the right",
}


def refutation_at(claim: Translation, n: int, place: fmpq) -> Outcome | None:
    """A refutation, if the conditions surely hold at this order and x, and the claim surely fails.

    The order must lie in the range of `claim.n`.
    """
    needed = [*(ne(each, 0) for each in claim.divisors), *claim.conditions]
    # Left of 0, the terms of f_n outgrow its value by up to e^(2|x|), while |x| < n.
    with working_precision(256 + 3 * min(n, max(0, int(-place.floor())))):
        try:
            point = _point(claim, [*needed, *claim.comparisons], n, place)
            if not all(_sign(each, point) in SIGNS[each.relation] for each in needed):
                return None
            signs = [(_sign(each, point), SIGNS[each.relation]) for each in claim.comparisons]
        except ArithmeticError:
            return None
    for number, (sign, allowed) in enumerate(signs, 1):
        if sign is not None and sign not in allowed:
            which = f"in comparison {number}, " if len(signs) > 1 else ""
            detail = f"at n = {n}, x = {number_text(place)}, {which}{_FAILURES[sign]}"
            proof = paragraph(f"The claim is false: {detail}, by evaluation in ball arithmetic.")
            return Outcome(Verdict.REFUTED, detail, {"n": n, "x": number_text(place)}, (proof,))
    return None


def degree_of(call: Expr) -> Expr:
    """The m for which f_n, or one of its derivatives, is f_m. It is 0 everywhere if m < 0."""
    return call.args[0] - (call.args[2] if isinstance(call, dkf) else int(isinstance(call, df)))


def _point(claim: Translation, statements: Sequence[Statement], n: int, place: fmpq) -> Point:
    exact = Point({claim.n: fmpq(n), x: place})
    calls = {call for each in statements for side in each.sides for call in side.atoms(f, df, dkf)}
    sums = {call: _taylor(int(exact[degree_of(call)]), exact[call.args[1]]) for call in calls}
    return Point({**exact.values, **sums})


def _taylor(degree: int, argument: fmpq) -> arb:
    total, ball = arb(int(degree >= 0)), arb(argument)
    for k in range(degree, 0, -1):
        total = 1 + total * ball / k
    return total


def _sign(comparison: Statement, point: Point) -> int | None:
    """Of left − right. A ball that holds 0 and more has none."""
    gap: Any = point[comparison.left] - point[comparison.right]
    return 1 if gap > 0 else -1 if gap < 0 else 0 if gap == 0 else None

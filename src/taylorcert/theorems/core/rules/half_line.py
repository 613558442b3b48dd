"""Rules that carry a sign along x > 0, inwards from one of its two ends."""

from sympy import Derivative, Expr, Tuple, oo

from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.expansions import leading_term_at
from taylorcert.theorems.core.meaning import derivative, requirements
from taylorcert.theorems.core.rules.named import rule
from taylorcert.theorems.core.statements import LEADS, Statement, eq, ge, gt, le, lt, need
from taylorcert.theorems.core.steps import need_one_order
from taylorcert.theorems.core.terms import x


@rule("series")
def series(*, function: Expr, end: Expr) -> Statement:
    """A function's leading term, as x falls to 0 or grows, is found from the series of its parts.

    Those are the series of the exponential and the binomial series, and the terms of f_n.
    """
    need(end in (0, oo), "the end must be 0 or +∞")
    need_one_order(eq(function, 0))
    need(Facts([gt(x, 0)]).give_value_to(function), "the function may have no value")
    return Statement(function, LEADS, Tuple(*leading_term_at(function, end), end))


@rule("first crossing")
def first_crossing(start: Statement, sign: Statement, slope: Statement, /) -> Statement:
    """If a smooth g is positive just right of 0, and would rise at any zero, it stays positive.
    Coming from the far right, the same holds if it would fall at any zero.

    At the zero nearest that end, g could only have the other slope, or none.
    """
    g, conditions = start.left, slope.given[:-1]
    inwards = gt if _check_start(start, sign, conditions) == 0 else lt
    wanted = inwards(Derivative(g, x), 0).when(*conditions, eq(g, 0))
    need(slope == wanted, "the premise is not about the slope at a zero")
    return gt(g, 0).when(*conditions)


@rule("Grönwall's inequality")
def gronwall(start: Statement, sign: Statement, slope: Statement, /, *, rate: Expr) -> Statement:
    """If a smooth g is positive just right of 0, and its derivative is at least a smooth multiple
    of g, it stays positive. Coming from the far right, read "at most".

    With g′ ≥ rate·g, the product of g and e^(−∫rate) never falls.
    """
    g, conditions = start.left, slope.given
    inwards = ge if _check_start(start, sign, conditions) == 0 else le
    need_one_order(slope, eq(rate, 0))
    need(
        slope == inwards(Derivative(g, x), rate * g).when(*conditions), "this is not g′ and rate·g"
    )
    # The divisors that the product still shows have a value, as in any step. Others could be 0.
    shown = set(requirements(slope.right))
    hidden = [each for each in requirements(rate) if each not in shown]
    derivative(rate, x)  # It refuses what is not smooth.
    need(all(map(Facts(conditions).imply, hidden)), "the rate may have no value")
    return gt(g, 0).when(*conditions)


def _check_start(start: Statement, sign: Statement, conditions: tuple[Statement, ...]) -> Expr:
    """The end near which g is positive. The conditions must leave an interval that reaches it."""
    need(start.relation == LEADS and not start.given, "the leading term is not known")
    coefficient, _, end = start.right
    need(sign == gt(coefficient, 0).when(*sign.given), "the leading term is not shown positive")
    need(
        all(each in conditions and x not in each.variables for each in sign.given),
        "the sign of the leading term has other conditions",
    )
    need(gt(x, 0) in conditions, "x must be positive")
    for each in conditions:
        is_bound = each.left == x and x not in each.right.free_symbols
        reaches = is_bound and each.relation in (("<", "≤") if end == 0 else (">", "≥"))
        need(reaches or each == gt(x, 0) or x not in each.variables, "the interval has a gap")
    need_one_order(start, *conditions)
    need(Facts(conditions).give_value_to(Derivative(start.left, x)), "g may have no derivative")
    return end

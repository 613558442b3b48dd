"""Rules of logic."""

from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.rules.named import rule
from taylorcert.theorems.core.statements import (
    SIGNS,
    Statement,
    need,
)
from taylorcert.theorems.core.steps import need_value
from taylorcert.theorems.core.terms import (
    orders_from,
)


@rule("induction")
def induction(base: Statement, step: Statement, /, *, goal: Statement) -> Statement:
    """What holds for the first n of a range, and passes from each n to the next, holds for all."""
    orders = goal.orders
    need(len(orders) == 1 and not goal.given, "induction needs a plain statement about n")
    need_value(*goal.sides)  # Or writing in the first n could hide a division by 0.
    (n,) = orders
    following = goal.at({n: n + n.stride})
    need(base == goal.at({n: n.first}), "the base is not the goal at the first n")
    need(step in (following, following.when(goal)), "the step does not lead from n to the next n")
    return goal


@rule("cases")
def cases(one: Statement, other: Statement, /) -> Statement:
    """What holds both with a condition and with its negation holds without it."""
    need(one.given, "there is no condition to split on")
    *shared, last = one.given
    conclusion = one.conclusion.when(*shared)
    need(other == conclusion.when(last.negated()), "the two cases are not opposite")
    return conclusion


@rule("contraposition")
def contraposition(premise: Statement, /) -> Statement:
    """If A gives B, then the negation of B gives the negation of A."""
    need(len(premise.given) == 1, "contraposition needs exactly one condition")
    denial = premise.conclusion.negated()
    need_value(*denial.sides)
    return premise.given[0].negated().when(denial)


@rule("even and odd")
def even_and_odd(one: Statement, other: Statement, /, *, goal: Statement) -> Statement:
    """What holds for the even n of a range, and for the odd n, holds for all."""
    need(len(goal.orders) == 1 and goal.relation in SIGNS, "this is not a comparison about n")
    (n,) = goal.orders
    # Writing in a parity could hide a division by 0.
    need_value(*(side for each in goal.given for side in each.sides))
    need(Facts(goal.given).give_value_to(goal.left, goal.right), "the goal may have no value")
    halves = {goal.at({n: orders_from(first, 2)}) for first in (n.first, n.first + 1)}
    need({one, other} == halves, "the premises are not the goal for even and for odd n")
    return goal

"""Rules of logic."""

from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.meaning import requirements
from taylorcert.theorems.core.rules.named import rule
from taylorcert.theorems.core.statements import (
    SIGNS,
    Statement,
    need,
)
from taylorcert.theorems.core.steps import need_one_order, need_value
from taylorcert.theorems.core.terms import (
    orders_from,
)


@rule("induction")
def induction(base: Statement, step: Statement, /, *, goal: Statement) -> Statement:
    """What holds for the first n of a range, and passes from each n to the next, holds for all."""
    need(len(goal.orders) == 1, "induction needs a statement about n")
    (n,) = goal.orders
    need_value(*goal.sides)  # Or writing in the first n could hide a division by 0.
    following = goal.at({n: n + n.stride})
    need(base == goal.at({n: n.first}), "the base is not the goal at the first n")
    # The step assumes the conclusion at n, so the conditions at the next n must give those at n.
    need(
        all(map(Facts(following.given).imply, goal.given)), "the conditions may fail at the last n"
    )
    shapes = following, following.when(goal.conclusion)
    need(step in shapes, "the step does not lead from n to the next n")
    return goal


@rule("cases")
def cases(*each: Statement) -> Statement:
    """What holds in each of several cases, one of which must occur, holds in any case.

    A case is the last condition of its premise. The conditions before it are shared.
    """
    need(each and all(one.given for one in each), "there is no condition to split on")
    conclusion = each[0].conclusion.when(*each[0].given[:-1])
    need(all(one == conclusion.when(one.given[-1]) for one in each), "the cases differ in more")
    need_one_order(*each)
    *others, last = (one.given[-1] for one in each)
    no_other = Facts([*conclusion.given, *(case.negated() for case in others)])
    need(no_other.imply(last), "the cases leave something out")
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
    need_value(*(side for each in goal.given for side in each.sides))
    halves = [{n: orders_from(first, 2)} for first in (n.first, n.first + 1)]
    need({one, other} == set(map(goal.at, halves)), "the premises are not the goal's two halves")
    for half in halves:  # Writing in a parity could hide a division by 0.
        case, needs = goal.at(half), [each.at(half) for each in _needs(goal)]
        hidden = set(needs) - set(_needs(case))
        need(all(map(Facts(case.given).imply, hidden)), "the goal may have no value")
    return goal


def _needs(statement: Statement) -> list[Statement]:
    return [*requirements(statement.left), *requirements(statement.right)]

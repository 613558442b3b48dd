"""A proof that covers every order: checked steps from some order on, and the rest one by one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from taylorcert.claims import Verdict
from taylorcert.parsing.expansion import TooLarge
from taylorcert.parsing.problem import Problem
from taylorcert.prover.every_order.explanation import proved
from taylorcert.prover.every_order.hunt import hunt
from taylorcert.prover.every_order.translation import goals_of
from taylorcert.prover.orders import Orders
from taylorcert.prover.outcome import Outcome
from taylorcert.prover.verdicts import decide_order
from taylorcert.theorems.automatic.search import automatically
from taylorcert.theorems.core.solver import check_time, time_limit
from taylorcert.theorems.core.statements import ProofError
from taylorcert.theorems.core.steps import Step
from taylorcert.theorems.core.terms import orders_from
from taylorcert.theorems.core.theorem import try_on_numbers

# A heuristic: how many orders to leave to the procedure for one order, and how hard z3 may work.
# At the lowest orders the sides may be equal, or xⁿ may tie with another power of x.
_QUICK, _THOROUGH = 100_000, 2_000_000
_ATTEMPTS = (*((k, _QUICK) for k in (0, 1, 2, 4, 8, 16, 48)), (4, _THOROUGH))
_HUNT_AFTER = 3  # Attempts. Most true claims have a proof by then.
_LOW_ORDERS = 80
_UNPINNED_AT = 2
_HIGHEST_START = 256  # The search samples orders from its start, and high ones are slow.


def prove_every_order(problem: Problem, orders: Orders, deadline: float) -> Outcome | None:
    """A verdict on all the orders by `deadline`, a time.monotonic(), or None if none is found."""
    singly: dict[int, Outcome | None] = {}

    def failure_below(stop: int) -> Outcome | None:
        for n in takewhile(lambda each: each < stop, orders):
            if n not in singly:
                check_time()
                singly[n] = outcome = decide_order(problem, n, proof=False)
                if outcome and outcome.verdict is not Verdict.PROVED:
                    return outcome
        return None

    high = None
    with suppress(TimeoutError, TooLarge), time_limit(deadline):
        for count, (first, work, general) in enumerate(_attempts(problem, orders), 1):
            if failure := failure_below(first):
                return failure
            if steps := _steps(general, first, orders.stride, work):
                low = [n for n in range(orders.first, first, orders.stride) if singly[n]]
                return proved(problem, steps, orders_from(first, orders.stride), low)
            if count == _HUNT_AFTER and (high := hunt(problem, orders)):
                # If a low order fails too, the least such order tells a reader more.
                lower = failure_below(_LOW_ORDERS)
                return lower if lower and lower.verdict is Verdict.REFUTED else high
    return high


def _attempts(problem: Problem, orders: Orders) -> Iterator[tuple[int, int, Problem]]:
    """The order to start from, the work, and a problem that has at least the same n and x."""
    if orders.first > _HIGHEST_START:
        on_x = tuple(each for each in problem.conditions if "x" in each.variables)
        for first, work in ((8, _QUICK), (_HIGHEST_START, _QUICK), (8, _THOROUGH)):
            yield first - orders.first % orders.stride, work, replace(problem, conditions=on_x)
        return
    for count, work in _ATTEMPTS:
        first = orders.first + orders.stride * count
        if orders.last is None or first <= orders.last:
            yield first, work, problem
            if count == _UNPINNED_AT and any(each.relation == "=" for each in problem.conditions):
                yield from ((first, work, _unpinned(problem, side)) for side in (">=", "<="))


def _unpinned(problem: Problem, relation: str) -> Problem:
    """A wider claim, with x ≥ 2 or x ≤ 2 for x = 2. Its sign can be followed along x."""
    wider = (
        each._replace(relation=relation) if each.relation == "=" else each
        for each in problem.conditions
    )
    return replace(problem, conditions=tuple(wider))


def _steps(problem: Problem, first: int, stride: int, work: int) -> list[Step] | None:
    try:
        goals = goals_of(problem, orders_from(first, stride))
        steps = [automatically(goal, work) for goal in goals]
    except (ProofError, ArithmeticError, RecursionError):  # The last two: too large or too deep.
        return None
    if [step.statement for step in steps] != goals:
        raise AssertionError("the search proved something else")
    try_on_numbers(steps)
    return steps

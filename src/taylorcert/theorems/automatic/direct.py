"""A goal by real algebra from known bounds, which are brought in one at a time as they are needed.

z3 looks for numbers that miss the goal. If it finds some, they must break a true bound on f_n, so
the simplest bound that they break is added, and z3 is asked again.
"""

from math import prod

from flint import fmpq

from taylorcert.theorems.automatic.facts import Fact
from taylorcert.theorems.automatic.region import Region
from taylorcert.theorems.core.rational_functions import Polynomial, unknowns_in
from taylorcert.theorems.core.solver import Constraint, Feasibility
from taylorcert.theorems.core.statements import SIGNS, Statement, gt
from taylorcert.theorems.core.terms import f, x

_MOST_FACTS = 12


def relevant(region: Region, goal: Constraint, known: list[Fact]) -> list[Fact]:
    """Without those on an f that is in neither the goal nor the conditions."""
    calls = {region.meanings[at] for at in goal.unknowns}
    calls |= {call for each in region.conditions for side in each.sides for call in side.atoms(f)}
    return [each for each in known if all(side.atoms(f) <= calls for side in each.statement.sides)]


def needed_facts(
    region: Region, goal: Constraint, known: list[Fact], work: int
) -> list[Fact] | None:
    """Facts that give the goal, none of them spare. None if there are none, or it is too hard."""
    chosen: dict[Fact, Constraint] = {}
    while True:
        answer = region.facts.allow(~goal, *chosen.values(), work=work)
        if answer.feasibility is Feasibility.IMPOSSIBLE:
            break
        if answer.feasibility is Feasibility.TOO_HARD or len(chosen) == _MOST_FACTS:
            return None
        in_use = goal.unknowns.union(*(each.unknowns for each in chosen.values()))
        broken = [
            each
            for each in known
            if each not in chosen and not _holds(region, each.statement, answer.example)
        ]
        if not broken:
            return None
        fact = min(broken, key=lambda each: _distance(region, each.statement, in_use))
        chosen[fact] = region.facts.formula(fact.statement)
    for fact in list(chosen)[:-1]:
        rest = (formula for each, formula in chosen.items() if each != fact)
        if region.facts.allow(~goal, *rest, work=work // 4).feasibility is Feasibility.IMPOSSIBLE:
            del chosen[fact]
    return list(chosen)


def _distance(region: Region, fact: Statement, in_use: frozenset[int]) -> tuple[int, bool]:
    """How many unknowns the fact would bring in, and whether it is about e^x alone."""
    unknowns = set(region.transcendental(region.facts.gap(fact).above))
    return len(unknowns - in_use), not fact.orders and fact.given == (gt(x, 0),)


def _holds(region: Region, fact: Statement, example: dict[int, fmpq]) -> bool:
    if not all(_holds(region, each, example) for each in fact.given):
        return True
    gap = region.facts.gap(fact)
    value = _at(gap.above, example) * _at(gap.below, example)
    return (value > 0) - (value < 0) in SIGNS[fact.relation]


def _at(polynomial: Polynomial, example: dict[int, fmpq]) -> fmpq:
    """An unknown that z3 was not asked about may as well be 1."""
    used = unknowns_in(polynomial) & example.keys()
    terms = polynomial.terms()
    return sum(
        (prod((example[at] ** int(p[at]) for at in used), start=c) for p, c in terms), fmpq(0)
    )

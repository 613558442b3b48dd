"""A sign by a chain of estimates: one function after another is replaced by a known bound on it.

Sample points say which bound is sharp enough, so z3 is asked only about single links of the chain.
"""

from collections.abc import Iterator
from typing import NamedTuple

from sympy import Expr, exp, factorial

from taylorcert.theorems.automatic.facts import Fact
from taylorcert.theorems.automatic.growth import bernoulli_facts, is_geometric
from taylorcert.theorems.automatic.region import Region
from taylorcert.theorems.automatic.writing import written
from taylorcert.theorems.core.laws import holds
from taylorcert.theorems.core.rational_functions import Polynomial, RationalFunction, by_power
from taylorcert.theorems.core.terms import f, x
from taylorcert.theorems.statements import ProofError, Statement, gt
from taylorcert.theorems.steps import Step, algebra

_MOST_TRIES = 25
_MOST_TERMS = 150


class _Link(NamedTuple):
    """A polynomial is positive if `rest` is, by these facts."""

    facts: tuple[Fact, ...]
    rest: Polynomial | None = None


class Estimates:
    """Chains of estimates in one region, from these facts."""

    def __init__(self, region: Region, facts: list[Fact]) -> None:
        self._region, self._tries_left = region, _MOST_TRIES
        self._facts = [each for each in facts if self._applies(each.statement)]
        self._seen: set[str] = set()

    def prove(self, goal: Statement) -> Step:
        """A step for `g > 0`. Raises ProofError if no chain is found."""
        region, value = self._region, self._region.value(goal.left)
        chain = self._chain(value.above) if self._has_sign(value.below) == 1 else None
        if chain is None:
            raise ProofError("no chain of estimates was found")
        later: list[Step] = []
        for link in reversed(chain):
            if link.rest is not None:
                rest = gt(written(region, RationalFunction(link.rest)), 0).when(*goal.given)
                later = [algebra(rest, *region.equations, *later)]
            later += [each.proof() for each in link.facts]
        return algebra(goal, *region.equations, *later)

    def _applies(self, fact: Statement) -> bool:
        region = self._region
        unmet = [each for each in fact.given if each not in region.conditions]
        return all(region.shows(region.facts.formula(each)) for each in unmet)

    def _chain(self, polynomial: Polynomial) -> list[_Link] | None:
        if self._tries_left <= 0 or str(polynomial) in self._seen:
            return None
        self._tries_left -= 1
        self._seen.add(str(polynomial))
        region, goal = self._region, holds(RationalFunction(polynomial), ">")
        pivot = self._pivot(polynomial)
        if pivot is None:
            for facts in ((), *((each,) for each in bernoulli_facts(region, polynomial))):
                if region.shows(goal, *(region.facts.formula(each.statement) for each in facts)):
                    return [_Link(facts)]
            return None
        for fact, rest in sorted(self._bounds(polynomial, pivot), key=lambda each: len(each[1])):
            if rest.is_zero():
                return [_Link((fact,))]
            if later := self._chain(rest):
                return [_Link((fact,), rest), *later]
        return None

    def _bounds(self, polynomial: Polynomial, pivot: int) -> Iterator[tuple[Fact, Polynomial]]:
        """Each fact that bounds the pivot closely enough from the right side, and what is left."""
        region, mine = self._region, by_power(polynomial, pivot)
        side = self._has_sign(mine[1]) if mine.keys() == {0, 1} else 0
        for fact in self._facts if side else ():
            gap = region.facts.gap(fact.statement) * (1 if fact.statement.relation in ">≥" else -1)
            its = by_power(gap.above, pivot)
            if max(its, default=0) != 1 or self._pivot(gap.above) != pivot:
                continue
            rest = side * (mine[0] * its[1] - mine[1] * its.get(0, 0))
            if (
                len(rest) <= _MOST_TERMS
                and region.signs(its[1]) == {side}
                and (region.signs(rest) == {1} if rest else fact.statement.relation in "<>")
                and self._has_sign(gap.below) == 1
                and self._has_sign(its[1]) == side
            ):
                yield fact, self._without_spare_factors(rest)

    def _pivot(self, polynomial: Polynomial) -> int | None:
        """The unknown to replace first, if there is one other than a geometric sequence."""
        meanings = self._region.meanings
        found = [
            at for at in self._region.transcendental(polynomial) if not is_geometric(meanings[at])
        ]
        return max(found, key=lambda at: _rank(meanings[at]), default=None)

    def _has_sign(self, polynomial: Polynomial) -> int:
        """1 or −1, if a little algebra shows that it has this sign. Otherwise 0."""
        region = self._region
        signs = region.signs(polynomial)
        sign = min(signs) if len(signs) == 1 else 0
        return sign if sign and region.shows(holds(RationalFunction(polynomial) * sign, ">")) else 0

    def _without_spare_factors(self, polynomial: Polynomial) -> Polynomial:
        for factor, power in polynomial.factor()[1]:
            if len(factor) == 1 and self._has_sign(factor) == 1:
                polynomial /= factor**power
        return polynomial


def _rank(meaning: Expr) -> int:
    """f_n is bounded by powers of x, those by e^x or by powers of n, and n! comes last."""
    if meaning.has(x):
        return 4 if isinstance(meaning, f) else 2 if isinstance(meaning, exp) else 3
    return 0 if isinstance(meaning, factorial) else 1

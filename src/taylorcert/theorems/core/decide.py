"""The one decision procedure: does a comparison follow from some others by real algebra?

Terms become polynomials in real unknowns, and z3 looks for numbers that meet the facts and miss the
goal. It knows nothing of f_n, so to find some means "not shown", and never "shown false".
"""

from collections.abc import Iterable

from sympy import Basic, Function

from taylorcert.theorems.core.laws import holds, of_pairs
from taylorcert.theorems.core.meaning import requirements
from taylorcert.theorems.core.rational_functions import RationalFunction
from taylorcert.theorems.core.solver import (
    FALSE,
    TRUE,
    WORK,
    Answer,
    Constraint,
    Feasibility,
    any_of,
    solve,
)
from taylorcert.theorems.core.statements import SIGNS, Statement, need
from taylorcert.theorems.core.terms import OrderSymbol
from taylorcert.theorems.core.unknowns import Unknowns

_WORK_ON_A_SIGN = 20_000


class Facts:
    """Statements taken as true at one point. One with conditions counts where those hold."""

    def __init__(self, statements: Iterable[Statement] = ()) -> None:
        self.unknowns = Unknowns(self._signs)
        self._formulas: list[Constraint] = []
        statements = list(statements)
        plain = {each for each in statements if not each.given}
        facts = [s.conclusion.when(*(c for c in s.given if c not in plain)) for s in statements]
        for fact in sorted(facts, key=_turn):
            is_equation = fact.relation == "=" and not fact.given
            readings = (fact.left, fact.right), (fact.right, fact.left)
            if not (is_equation and any(self.unknowns.define(*each) for each in readings)):
                self._formulas.append(self.formula(fact))

    def gap(self, comparison: Statement) -> RationalFunction:
        """The left side less the right."""
        need(comparison.relation in SIGNS, "algebra uses comparisons only")
        return self.unknowns.value(comparison.left) - self.unknowns.value(comparison.right)

    def formula(self, statement: Statement) -> Constraint:
        need(not any(each.given for each in statement.given), "a condition may not have conditions")
        unmet = any_of(~self.formula(each) for each in statement.given)
        return unmet | holds(self.gap(statement), statement.relation)

    def allow(self, *formulas: Constraint, work: int = WORK) -> Answer:
        """Whether these formulas can hold as well as the facts."""
        return solve([*self.unknowns.laws, *self._formulas, *formulas], work)

    def deny(self, goal: Statement) -> Feasibility:
        """Whether the facts can hold and the goal fail."""
        denial = ~self.formula(goal)
        feasibility = self.allow(denial).feasibility
        # These are many and seldom needed, so they come second.
        if feasibility is Feasibility.POSSIBLE and (
            more := [*of_pairs(self.unknowns.calls), *self._steps()]
        ):
            return self.allow(denial, *more).feasibility
        return feasibility

    def imply(self, goal: Statement) -> bool:
        return self.deny(goal) is Feasibility.IMPOSSIBLE

    def give_value_to(self, *expressions: Basic) -> bool:
        needs = dict.fromkeys(each for part in expressions for each in requirements(part))
        return all(map(self.imply, needs))

    def _steps(self) -> list[Constraint]:
        """An order is a real number to z3, but for this: none lies between its first two values."""
        orders = [each for each in self.unknowns.meanings if isinstance(each, OrderSymbol)]
        counts = [(self.unknowns.value(n) - n.first) / n.stride for n in orders]
        return [holds(count, "=") | holds(count - 1, "≥") for count in counts]

    def _signs(self, value: RationalFunction) -> frozenset[int]:
        """The signs that `value` may have, by the facts so far on its unknowns, x and n."""
        for relation in "<>":
            if holds(value, relation) in self._formulas:
                return SIGNS[relation]
        meanings = enumerate(self.unknowns.meanings)
        near = value.unknowns | {at for at, each in meanings if each.is_Symbol}
        known = [each for each in (*self.unknowns.laws, *self._formulas) if each.unknowns <= near]

        def possible(relation: str) -> bool:
            formula = holds(value, relation)
            if formula in (TRUE, FALSE) or not known:
                return formula != FALSE
            return (
                solve([*known, formula], _WORK_ON_A_SIGN).feasibility is not Feasibility.IMPOSSIBLE
            )

        return frozenset(sign for each in "<=>" if possible(each) for sign in SIGNS[each])


def _turn(fact: Statement) -> int:
    """Equations come before their left sides get unknowns, and signs before they are asked for."""
    if fact.given:
        return 3
    is_equation = fact.relation == "="
    if any(side.has(Function) for side in fact.sides):
        return 1 if is_equation else 2
    return -1 if is_equation else 0

"""From a statement about every n and x to signs on x > 0, and back."""

from collections.abc import Iterator

from sympy import Abs, Expr, Pow, preorder_traversal

from taylorcert.theorems import rules
from taylorcert.theorems.automatic.positive import Search
from taylorcert.theorems.automatic.region import Region, tidied
from taylorcert.theorems.automatic.rewriting import equations
from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.laws import holds
from taylorcert.theorems.core.meaning import requirements
from taylorcert.theorems.core.terms import OrderSymbol, df, dkf, f, n0, orders_from, x
from taylorcert.theorems.library.critical_point import value_at_zero  # type: ignore[import-untyped, import-not-found, unused-ignore]
from taylorcert.theorems.statements import Statement, compare, eq, ge, gt, lt
from taylorcert.theorems.steps import Step, algebra


def automatically(goal: Statement, work: int = 100_000, lemmas: int = 30) -> Step:
    """A checked step for a comparison in x and n. Raises ProofError if no proof is found.

    `work` bounds each question to z3, and `lemmas` the number of functions whose sign is sought.

    >>> from taylorcert.theorems.terms import even2
    >>> print(automatically(ge(f(even2, x) * f(even2, -x), 1)))
    for even n ≥ 2: f_n(−x)·f_n(x) ≥ 1
    """
    return _Cases(Search(work, lemmas)).prove(goal)


class _Cases:
    def __init__(self, search: Search) -> None:
        self._search = search

    def prove(self, goal: Statement) -> Step:
        n = next(iter(goal.orders), None)
        facts = Facts(goal.given)
        if _is_identity(goal):
            return algebra(goal, *equations(goal.sides))
        for term in (x, *_bases(goal)) if x in goal.variables else ():
            cases = [
                each
                for each in (gt(term, 0), lt(term, 0), eq(term, 0))
                if not facts.imply(each.negated())
            ]
            if len(cases) > 1:
                return rules.cases(*(self.prove(goal.when(each)) for each in cases))
        if facts.imply(lt(0, 0)):
            return algebra(goal)
        if x in goal.variables and facts.imply(eq(x, 0)):
            return self._at_zero(goal, n)
        mirror = {x: -x} if x in goal.variables and facts.imply(lt(x, 0)) else {}
        if n and n.stride == 1 and _needs_parity(goal.at(mirror)):
            halves = (goal.at({n: orders_from(n.first + each, 2)}) for each in (0, 1))
            return rules.even_and_odd(*map(self.prove, halves), goal=goal)
        return self._on_one_side(goal, n, mirror)

    def _at_zero(self, goal: Statement, n: OrderSymbol | None) -> Step:
        known = [value_at_zero().at({n0: n})] if n else []
        known += equations(goal.sides)
        region = Region(
            n, [eq(x, 0), *(each.statement for each in known[:1] if n), *goal.given], goal.sides
        )
        wanted = [*requirements(goal.left), *requirements(goal.right), goal.conclusion]
        for each in wanted:
            known += self._search.facts(region, region.facts.formula(each))
        return algebra(goal, *known)

    def _on_one_side(
        self, goal: Statement, n: OrderSymbol | None, mirror: dict[Expr, Expr]
    ) -> Step:
        seen = goal.at(mirror)
        conditions = tidied(n, seen.given) if x in goal.variables else goal.given
        known: list[Step] = []
        sides = [seen.left, seen.right]
        while inner := next(_innermost_abs(*sides), None):
            region = Region(n, conditions, sides)
            value = region.value(inner.args[0])
            signs = {a * b for a in region.signs(value.above) for b in region.signs(value.below)}
            if len(signs) > 1:
                split = inner.args[0].xreplace(mirror)
                return rules.cases(*(self.prove(goal.when(each(split, 0))) for each in (ge, lt)))
            sign = min(signs, default=1)
            known += self._premises(n, conditions, ge(sign * inner.args[0], 0))
            sides = [each.xreplace({inner: sign * inner.args[0]}) for each in sides]
        needs = [*requirements(seen.left), *requirements(seen.right)]
        for each in dict.fromkeys([*needs, compare(sides[0], goal.relation, sides[1])]):
            known += self._premises(n, conditions, each)
        premises = {each.statement: each.at(mirror) if mirror else each for each in known}
        return algebra(goal, *equations(goal.sides), *premises.values())

    def _premises(
        self, n: OrderSymbol | None, conditions: tuple[Statement, ...], goal: Statement
    ) -> list[Step]:
        region = Region(n, conditions, goal.sides)
        gap = region.facts.gap(goal)
        if region.shows(holds(gap, goal.relation)):
            return []
        return self._search.premises(region, gap, goal.relation)


def _is_identity(goal: Statement) -> bool:
    """Whether the sides are the same once they are rewritten, and have no divisor in doubt."""
    facts = Facts([*goal.given, *(each.statement for each in equations(goal.sides))])
    return (
        goal.relation in "=≤≥"
        and not facts.gap(goal)
        and facts.give_value_to(goal.left, goal.right)
    )


def _bases(goal: Statement) -> list[Expr]:
    powers = (each for side in (goal.left, goal.right) for each in side.atoms(Pow))
    return sorted(
        {each.base for each in powers if each.base.has(x) and not each.exp.is_Integer}, key=str
    )


def _needs_parity(goal: Statement) -> bool:
    """Whether, for x > 0, a negative number is raised to the n-th power."""
    facts = Facts([*goal.given, *(each.statement for each in equations(goal.sides))])
    facts.gap(goal)
    (n,) = goal.orders
    calls = (each for side in goal.sides for each in side.atoms(f, df, dkf))
    return (-1) ** n in facts.unknowns.meanings or any(each.args[1] == -x for each in calls)


def _innermost_abs(*sides: Expr) -> Iterator[Expr]:
    parts = (part for side in sides for part in preorder_traversal(side))
    return (each for each in parts if isinstance(each, Abs) and not each.args[0].has(Abs))

"""Signs on x > 0: by known bounds, Grönwall's inequality, a first crossing, estimates or induction.

Sample points say which moves can succeed, so few are tried in earnest.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial

from sympy import Derivative, Expr, S, exp, oo

from taylorcert.theorems import rules
from taylorcert.theorems.automatic.direct import needed_facts, relevant
from taylorcert.theorems.automatic.elimination import Estimates
from taylorcert.theorems.automatic.facts import (
    by_induction,
    facts_for,
    scaled_facts,
    variance_facts,
)
from taylorcert.theorems.automatic.growth import growth_facts
from taylorcert.theorems.automatic.region import Region
from taylorcert.theorems.automatic.rewriting import equations
from taylorcert.theorems.automatic.writing import written, written_up_to_scale
from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.laws import holds
from taylorcert.theorems.core.meaning import derivative, lies_in
from taylorcert.theorems.core.rational_functions import Polynomial, RationalFunction, by_power
from taylorcert.theorems.core.solver import Constraint
from taylorcert.theorems.core.terms import f, n1, x
from taylorcert.theorems.statements import ProofError, Statement, compare, eq, ge, gt, le, need
from taylorcert.theorems.steps import Step, algebra

_DEPTH = 6
_MOST_TERMS = 150


class Search:
    """Each method returns checked steps, or raises ProofError.

    `work` bounds each question to z3, and `lemmas` the number of functions that are tried.
    To prove one of the known bounds, name it as `before`: only earlier ones are then used.
    """

    def __init__(self, work: int, lemmas: int, before: Statement | None = None) -> None:
        self._work, self._lemmas_left, self._before = work, lemmas, before
        self._tried: dict[Statement, Step | None] = {}
        # A region gathers unknowns. Shared between searches, it could sway a verdict.
        self._region = cache(Region)

    def premises(
        self, region: Region, value: RationalFunction, relation: str, depth: int = _DEPTH
    ) -> list[Step]:
        """Steps from which `value relation 0` follows by algebra: the signs of its factors."""
        goal, is_weak = holds(value, relation), relation in ("≤", "≥")
        factors = [each for each, power in value.above.factor()[1] if power % 2 or not is_weak]
        factors += [each for each, _ in value.below.factor()[1]]
        hard = [each for each in factors if region.is_hard(each)]
        need(depth >= 0 or not hard, "the search is deep enough")
        seen = [region.signs(each) for each in hard]
        if all(len(signs) == 1 for signs in seen):
            positive = [
                RationalFunction(each) * min(signs) for each, signs in zip(hard, seen, strict=True)
            ]
            if region.shows(goal, *(holds(each, ">") for each in positive)):
                with suppress(ProofError):
                    return [self.positive(region, each, depth) for each in positive]
                need(is_weak or len(hard) > 1, "the sign of a factor was not shown")
        need(depth == _DEPTH, "the factors have no one sign")
        return self.facts(region, goal)

    def facts(self, region: Region, goal: Constraint) -> list[Step]:
        known = [
            *facts_for(region, proof_of_bound, self._before),
            *scaled_facts(region, proof_of_bound),
        ]
        if self._before is None:
            known = relevant(region, goal, known)
        needed = needed_facts(region, goal, known, self._work)
        if needed is None:
            raise ProofError("the known bounds are not enough")
        return [each.proof() for each in needed]

    def positive(self, region: Region, value: RationalFunction, depth: int) -> Step:
        goal = gt(written_up_to_scale(region, value), 0).when(*region.conditions)
        if goal not in self._tried:
            need(self._lemmas_left > 0, "too many functions were tried")
            self._lemmas_left -= 1
            self._tried[goal] = None
            self._tried[goal] = self._first_move(region, goal, depth)
        if (step := self._tried[goal]) is None:
            raise ProofError("no move succeeded")
        return step

    def _first_move(self, region: Region, goal: Statement, depth: int) -> Step | None:
        for move in self._moves(region, goal, depth):
            with suppress(ProofError):
                return move()
        return None

    def _moves(self, region: Region, goal: Statement, depth: int) -> Iterator[Callable[[], Step]]:
        """The ways to try, the cheap and the likely first."""
        g = goal.left
        yield partial(self._directly, region, goal)
        follows_x = g.has(x) and depth > 0
        starts = list(self._starts(region, g)) if follows_x else []
        for move in (self._gronwall, self._crossing):
            yield from (partial(move, *start, 0) for start in starts)
        if self._before is None and depth == _DEPTH:
            yield partial(self._by_estimates, region, goal)
            yield partial(self._by_variances, region, goal)
        yield from (partial(self._gronwall, *start, depth) for start in starts)
        for turn in self._turns(region, g) if follows_x and region.x_moves else ():
            yield partial(self._in_two_parts, region, goal, turn, depth)
        if goal.orders:
            yield partial(by_induction, goal)

    def _directly(self, region: Region, goal: Statement) -> Step:
        facts = self.facts(region, region.facts.formula(goal.conclusion))
        return algebra(goal, *region.equations, *facts)

    def _by_estimates(self, region: Region, goal: Statement) -> Step:
        known = [*facts_for(region, proof_of_bound), *growth_facts(region, proof_of_bound)]
        wanted = region.facts.formula(goal.conclusion)
        return Estimates(region, relevant(region, wanted, known)).prove(goal)

    def _by_variances(self, region: Region, goal: Statement) -> Step:
        n, wanted = region.n, region.facts.formula(goal.conclusion)
        meanings = {region.meanings[at] for at in wanted.unknowns}
        if n is None or not {f(n, x), exp(x)} <= meanings:
            raise ProofError("this is not about a Poisson count")
        for order in (each for each in (n, n - 1) if lies_in(each, n1)):
            known = list(variance_facts(order, proof_of_bound))
            if region.shows(wanted, *(region.facts.formula(each.statement) for each in known)):
                return algebra(goal, *region.equations, *(each.proof() for each in known))
        raise ProofError("the variances are not enough")

    def _starts(self, region: Region, g: Expr) -> Iterator[tuple[Step, Step, Region]]:
        """For each end from which g stays positive: its leading term, that sign, the interval."""
        on_n = [each for each in region.conditions if x not in each.variables]
        bounds = [each for each in region.conditions if each.left == x and not each.right.has(x)]
        for end, strict, weak in ((S.Zero, "<", "≤"), (oo, ">", "≥")):
            kept = [each for each in bounds if each.relation in (strict, weak)]
            kept += [compare(x, weak, each.right) for each in bounds if each.relation == "="]
            wider = self._region(region.n, tuple(dict.fromkeys([gt(x, 0), *kept, *on_n])))
            if _signs(wider, wider.value(g)) == {1}:
                with suppress(ProofError):
                    start = rules.series(function=g, end=end)
                    yield start, algebra(gt(start.statement.right[0], 0).when(*on_n)), wider

    def _gronwall(self, start: Step, sign: Step, region: Region, depth: int) -> Step:
        g, at_zero = start.statement.left, start.statement.right[2] == 0
        relation = "≥" if at_zero else "≤"
        for rate, rest in _rates(region, region.value(g)):
            divisors = [each for each, _ in rate.below.factor()[1]]
            if not _signs(region, rest) <= {1 if at_zero else -1} or any(
                len(region.signs(each)) > 1 for each in divisors
            ):
                continue
            # A function that is no simpler may still lead to a proof, but seldom twice running.
            is_simpler = _size(region, rest.above)[:2] < _size(region, region.value(g).above)[:2]
            below = depth - (1 if is_simpler else 3)
            with suppress(ProofError):
                known = self.premises(region, rest, relation, below)
                known += self.premises(region, RationalFunction(rate.below), "≠", below)
                factor = region.term(rate)
                slope = compare(Derivative(g, x), relation, factor * g).when(*region.conditions)
                step = _about_slope(slope, factor * g + written(region, rest), region, known)
                return rules.gronwall(start, sign, step, rate=factor)
        raise ProofError("no rate was found")

    def _crossing(self, start: Step, sign: Step, region: Region, _depth: int) -> Step:
        g, relation = start.statement.left, ">" if start.statement.right[2] == 0 else "<"
        value = region.value(g)
        known = self.facts(region, holds(value, "≠") | holds(region.slope(value), relation))
        slope = compare(Derivative(g, x), relation, 0).when(*region.conditions, eq(g, 0))
        step = _about_slope(slope, written(region, region.slope(value)), region, known)
        return rules.first_crossing(start, sign, step)

    def _turns(self, region: Region, g: Expr) -> Iterator[Expr]:
        """Points where g over a simple function turns, so each side may have its own proof."""
        for _, rest in _rates(region, region.value(g)):
            mixed = [each for each, _ in rest.above.factor()[1] if len(region.signs(each)) > 1]
            if len(mixed) == 1 and (found := region.bound(mixed[0])):
                yield found[0]

    def _in_two_parts(self, region: Region, goal: Statement, turn: Expr, depth: int) -> Step:
        parts = [self._region(region.n, (*region.conditions, side(x, turn))) for side in (le, ge)]
        return algebra(
            goal, *(self.positive(each, each.value(goal.left), depth - 3) for each in parts)
        )


def _about_slope(goal: Statement, slope: Expr, region: Region, known: list[Step]) -> Step:
    """Algebra could do without the step that states the derivative, but a reader could not."""
    rewriting = equations([derivative(goal.left.expr, x)])
    divisors = [] if Facts(region.conditions).give_value_to(slope) else known
    stated = algebra(eq(goal.left, slope).when(*region.conditions), *rewriting, *divisors)
    return algebra(goal, *rewriting, stated, *known)


def _signs(region: Region, value: RationalFunction) -> set[int]:
    return {a * b for a in region.signs(value.above) for b in region.signs(value.below)}


def _rates(region: Region, g: RationalFunction) -> list[tuple[RationalFunction, RationalFunction]]:
    """Each λ for which a term of g drops out of g′ − λ·g, with what is left. The simplest first."""
    slope = region.slope(g)
    rates = [RationalFunction(0)]
    for at in region.transcendental(g.above):
        mine, its = by_power(g.above, at), by_power(slope.above, at)
        for power in {min(mine), max(mine)} if region.meanings[at].has(x) else ():
            ratio = RationalFunction(its.get(power, 0), mine[power])
            rates.append(ratio * RationalFunction(g.below, slope.below))
    pairs = [(rate, slope - rate * g) for rate in dict.fromkeys(rates)]
    pairs = [each for each in pairs if len(each[1].above) <= _MOST_TERMS]
    return sorted(pairs, key=lambda pair: _size(region, pair[1].above))


def _size(region: Region, polynomial: Polynomial) -> tuple[int, int, int]:
    """Of the hardest factor: its degrees in all but x and n, its degree in x, and its terms."""
    (at_x,) = region.value(x).unknowns
    sizes = (
        (
            sum(int(each.degrees()[at]) for at in region.transcendental(each)),
            int(each.degrees()[at_x]),
            len(each),
        )
        for each, _ in polynomial.factor()[1]
        if region.is_hard(each)
    )
    return max(sizes, default=(0, 0, 0))


@lru_cache(maxsize=64)
def proof_of_bound(goal: Statement) -> Step:
    """One of the known bounds, proved from those before it."""
    with suppress(ProofError):
        need(goal.orders and not goal.left.has(exp), "induction is no use here")
        return by_induction(goal)
    region = Region(next(iter(goal.orders), None), goal.given)
    search = Search(work=100_000, lemmas=30, before=goal)
    return algebra(goal, *search.premises(region, region.facts.gap(goal), goal.relation))

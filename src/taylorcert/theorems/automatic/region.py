"""The orders and the x that some conditions leave, seen by algebra and by sample points."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import prod

from flint import arb, fmpq
from sympy import Basic, Expr

from taylorcert.balls.precision import working_precision
from taylorcert.theorems.automatic.rewriting import equations
from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.laws import holds
from taylorcert.theorems.core.meaning import derivative
from taylorcert.theorems.core.point import Point
from taylorcert.theorems.core.rational_functions import (
    Polynomial,
    RationalFunction,
    add,
    by_power,
    unknowns_in,
)
from taylorcert.theorems.core.solver import Constraint, Feasibility, check_time
from taylorcert.theorems.core.statements import SIGNS, Statement, compare, gt
from taylorcert.theorems.core.terms import OrderSymbol, df, f, x

_BITS = 3000  # e^x − f_n(x) cancels about n·log2(n/x) bits, and its square twice that.
_LITTLE_WORK = 50_000
_ORDERS = (0, 1, 2, 6, 30)
_POINTS = [fmpq(*each) for each in ((1, 40), (1, 4), (2, 3), (8, 7), (7, 4), (3,), (11, 2), (500,))]
_SHARES_OF_N = [fmpq(*each) for each in ((1, 6), (2, 7), (1, 2), (6, 7), (1,), (9, 7), (2,), (6,))]
_SHARES_OF_A_BOUND = [fmpq(each, 100) for each in (1, 30, 60, 85, 99, 100, 101, 120, 200)]


class Region:
    """Every f in it is f_n(±x), once `terms` have been rewritten."""

    def __init__(
        self, n: OrderSymbol | None, conditions: Sequence[Statement], terms: Sequence[Basic] = ()
    ) -> None:
        self.n, self.conditions = n, tuple(conditions)
        sides = [side for each in conditions for side in each.sides]
        self.equations = equations([*terms, *sides])
        slopes = equations([df(n, x), df(n, -x)]) if n else []
        self.facts = Facts([*conditions, *(each.statement for each in (*self.equations, *slopes))])
        self.value, self.term = self.facts.unknowns.value, self.facts.unknowns.term
        self.meanings = self.facts.unknowns.meanings
        self._balls: dict[int, list[arb]] = {}

    @property
    def x_moves(self) -> bool:
        """Whether x has an unknown of its own. A condition such as x = 1 leaves it none."""
        return any(self.meanings[at] == x for at in self.value(x).unknowns)

    def shows(self, goal: Constraint, *known: Constraint) -> bool:
        """Whether a little algebra gives the goal."""
        answer = self.facts.allow(~goal, *known, work=_LITTLE_WORK)
        return answer.feasibility is Feasibility.IMPOSSIBLE

    def transcendental(self, polynomial: Polynomial) -> list[int]:
        """Its unknowns other than x and n."""
        return sorted(at for at in unknowns_in(polynomial) if not self.meanings[at].is_Symbol)

    def is_hard(self, factor: Polynomial) -> bool:
        """Whether its sign needs more than algebra."""
        calls = [self.meanings[at] for at in self.transcendental(factor)]
        return bool(calls) and (len(factor) > 1 or isinstance(calls[0], f))

    def slope(self, value: RationalFunction) -> RationalFunction:
        def of(polynomial: Polynomial) -> RationalFunction:
            return add(
                RationalFunction(polynomial.derivative(at))
                * self.value(derivative(self.meanings[at], x))
                for at in unknowns_in(polynomial)
            )

        return (of(value.above) - value * of(value.below)) / RationalFunction(value.below)

    def bound(self, polynomial: Polynomial) -> tuple[Expr, RationalFunction] | None:
        """For a·(x − b), with a and b rational in n: b and a."""
        if self.transcendental(polynomial) or not self.x_moves:
            return None
        parts = by_power(polynomial, self.meanings.index(x))
        if parts.keys() - {0} != {1} or not self.shows(holds(RationalFunction(parts[1]), "≠")):
            return None
        return self.term(RationalFunction(-parts.get(0, 0), parts[1])), RationalFunction(parts[1])

    def signs(self, polynomial: Polynomial) -> set[int]:
        """The signs that it is seen to take, apart from 0."""
        check_time()
        used = unknowns_in(polynomial)
        terms = [(c, [(at, int(p[at])) for at in used if p[at]]) for p, c in polynomial.terms()]
        found = set()
        with working_precision(_BITS):
            for at in used - self._balls.keys():
                self._balls[at] = [arb(point[self.meanings[at]]) for point in self.points]
            for place in range(len(self.points)):
                powers = {
                    each: self._balls[each[0]][place] ** each[1]
                    for each in {e for _, t in terms for e in t}
                }
                total = sum(prod((powers[each] for each in t), start=c) for c, t in terms)
                found |= {1} if total > 0 else {-1} if total < 0 else set()
                if len(found) == 2:
                    break
        return found

    @cached_property
    def points(self) -> list[Point]:
        bounds = [
            each.right for each in self.conditions if each.left == x and not each.right.has(x)
        ]
        with working_precision(_BITS):
            tried = (each for values in self._orders() for each in _points(values, bounds))
            return [each for each in tried if all(_meets(c, each) for c in self.conditions)]

    def _orders(self) -> Iterator[dict[Basic, fmpq]]:
        if self.n is None:
            yield {}
        else:
            yield from ({self.n: fmpq(self.n.first + self.n.stride * k)} for k in _ORDERS)


def _points(values: dict[Basic, fmpq], bounds: list[Expr]) -> Iterator[Point]:
    places = [*_POINTS, *(share * (n + 1) for n in values.values() for share in _SHARES_OF_N)]
    places += [share * Point(values)[each] for each in bounds for share in _SHARES_OF_A_BOUND]
    return (Point({**values, x: place}) for place in dict.fromkeys(places))


def _meets(condition: Statement, point: Point) -> bool:
    gap = point[condition.left] - point[condition.right]
    return (1 if gap > 0 else -1 if gap < 0 else 0) in SIGNS[condition.relation]


def tidied(n: OrderSymbol | None, conditions: Sequence[Statement]) -> tuple[Statement, ...]:
    """For x > 0: conditions that these imply, as plain bounds on x wherever that can be done."""
    half = Region(n, [gt(x, 0)], [side for each in conditions for side in each.sides])
    plain = []
    for condition in conditions:
        if not half.shows(half.facts.formula(condition)):
            plain.append(_as_bound(half, condition) or condition)
    return tuple(dict.fromkeys([gt(x, 0), *plain]))


def _as_bound(half: Region, condition: Statement) -> Statement | None:
    for factor, _ in half.facts.gap(condition).above.factor()[1]:
        if found := half.bound(factor):
            for relation in ("=", "<", ">", "≤", "≥"):
                bound = compare(x, relation, found[0])
                a, b = half.facts.formula(condition), half.facts.formula(bound)
                if half.shows(a, b) and half.shows(b, a):
                    return bound
    return None

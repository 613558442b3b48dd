"""Bounds that the search may call on, for x > 0. Each is proved when it is first used."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from flint import arb
from sympy import Add, Derivative, Expr, Rational, exp, factorial

from taylorcert.balls.precision import FIRST_BITS, endpoints, working_precision
from taylorcert.theorems import rules
from taylorcert.theorems.automatic.region import Region
from taylorcert.theorems.automatic.rewriting import equations, term
from taylorcert.theorems.core.meaning import lies_in
from taylorcert.theorems.core.terms import OrderSymbol, even0, f, n0, n1, odd, orders_from, x
from taylorcert.theorems.statements import Statement, compare, ge, gt, le, lt
from taylorcert.theorems.steps import Step, algebra, computation

_MOST_TERMS = 8
_LARGEST_BOUND = 1000
_MIDDLE_TERMS = gt(exp(x), sum(term(orders_from(2) + k) for k in (-1, 0, 1)))


class Fact(NamedTuple):
    statement: Statement
    proof: Callable[[], Step]


def facts_for(
    region: Region, search: Callable[[Statement], Step], before: Statement | None = None
) -> Iterator[Fact]:
    """The simplest first. `search` proves one of BOUNDS, from those that come `before` it."""
    n = region.n
    for each in region.conditions:
        if each.left == x and not each.right.has(x) and each.right != 0:
            yield from _beside(each.right, each.relation, n)
    if n:
        yield _by_induction(gt(f(n, x), 0).when(gt(x, 0)))
    for bound in takewhile(lambda each: each != before, BOUNDS):
        if all(n and lies_in(n, general) for general in bound.orders):
            instance = dict.fromkeys(bound.orders, n)
            yield Fact(bound.at(instance), partial(_instance, search, bound, instance))
    if n:
        yield _by_induction(ge(factorial(n), factorial(min(n.first, _LARGEST_BOUND))))
        yield _by_induction(ge(factorial(n), n))
        for k in range(min(n.first, _MOST_TERMS) + 1):
            start = Add(*map(term, range(k + 1)))
            yield _by_induction(ge(f(n, x), start).when(gt(x, 0)))
            if k < n.first:
                yield _by_induction(ge(f(n, x) - term(n), start).when(gt(x, 0)))


def scaled_facts(region: Region, search: Callable[[Statement], Step]) -> Iterator[Fact]:
    """Where there is a power cⁿ, as in Chernoff's bound: bounds on it, e^(c·x) and e^(x/c)."""
    bases = {
        each.args[0] for each in region.meanings if each.is_Pow and each.args[0].is_Integer
    } - {-1, 0, 1}
    if region.n is None:
        return
    for c in sorted(bases):
        yield _by_induction(ge(c**region.n, c**region.n.first))
    bound = _MIDDLE_TERMS.when(gt(x, 0))
    if lies_in(region.n, *bound.orders):
        for scale in sorted(c**power for c in bases for power in (1, -1)):
            instance = {**dict.fromkeys(bound.orders, region.n), x: scale * x}
            yield Fact(bound.at(instance), partial(_instance, search, bound, instance))


def variance_facts(order: Expr, search: Callable[[Statement], Step]) -> Iterator[Fact]:
    """The mass, mean and variance of a Poisson count up to this order, and of one above it.

    Only these are sharp near x = n, as Chebyshev's inequality needs. They are costly for z3.
    """
    rewriting = equations([f(order, x)])
    in_f_n = {each.statement.left: each.statement.right for each in rewriting}

    def proof(bound: Statement, goal: Statement) -> Step:
        instance = search(bound).at({n1: order})
        return algebra(goal, *rewriting, instance) if rewriting else instance

    last = term(n1)
    for part, sign, edge in ((f(n1, x), 1, n1), (exp(x) - f(n1, x), -1, n1 + 1)):
        mean = lt(part * sign * (x - edge), x * last)
        variance = gt(part * (part + sign * (x - n1 - 1) * last), x * last**2)
        for bound in (each.when(gt(x, 0)) for each in (gt(part, 0), mean, variance)):
            goal = bound.at({n1: order}).at(in_f_n)
            yield Fact(goal, partial(proof, bound, goal))


def _instance(search: Callable[[Statement], Step], bound: Statement, n: dict[Expr, Expr]) -> Step:
    return search(bound).at(n)


def _bounds() -> Iterator[Statement]:
    """Mostly the first convergents of continued fractions, from below and above by turns."""
    yield gt(exp(x), 1 + x)
    yield gt(exp(-x), 1 - x)

    n = n0
    tail, last = exp(x) - f(n, x), term(n + 1)
    yield gt(tail, last)
    yield lt(tail * (n + 2 - x), last * (n + 2))
    yield lt(tail, last * exp(x))
    yield gt(f(n1, x), term(n1))
    yield lt(f(n1, x) * (x - n1), x * term(n1))
    yield gt(exp(x), term(n1))
    for n in (even0, odd):
        error, last = (-1) ** n * (f(n, -x) - exp(-x)), term(n + 1)
        yield gt(error, 0)
        yield lt(error, last)
        yield gt(error * (n + 1 + x), last * (n + 1))
        yield lt(error * (n + 2 + x), last * (n + 2))
        yield gt(error, last - term(n + 2))

    n = n0
    yield gt(tail, term(n + 1) + term(n + 2))
    yield lt((tail - term(n + 1)) * (n + 3 - x), term(n + 2) * (n + 3))
    n = orders_from(2)
    yield gt(f(n, x), term(n) + term(n - 1))
    yield gt(f(n, x) * ((x - n + 1) ** 2 + n - 1), x * (x - n + 2) * term(n))
    yield gt(f(n, x), (n + 1 - x) * term(n))
    yield gt(tail, (x - n0 - 1) * term(n0))
    yield _MIDDLE_TERMS
    yield gt(exp(x), 1 + x + x**2 / 2)
    yield lt(exp(x) * (2 - x), 2 + x)
    yield gt(exp(x) * (12 - 6 * x + x**2), 12 + 6 * x + x**2)


BOUNDS = tuple(each.when(gt(x, 0)) for each in _bounds())


def _beside(bound: Expr, relation: str, n: OrderSymbol | None) -> Iterator[Fact]:
    """What follows for e^x and xⁿ from a bound on x."""
    for side, sense in (("≤", le), ("≥", ge)):
        if relation not in ("=", side, {"≤": "<", "≥": ">"}[side]):
            continue
        condition = sense(x, bound)
        if bound.is_Rational and 0 < bound <= _LARGEST_BOUND:
            goal = sense(exp(x), _near_exp(bound, upper=side == "≤")).when(condition)
            yield Fact(goal, partial(_exp_beside, goal))
        if n and not bound.is_nonpositive:
            power = sense(x**n, bound**n).when(gt(x, 0), gt(bound, 0), condition)
            yield Fact(power, partial(algebra, power))
            if side == "≤" and bound.is_Rational and bound <= n.first + 1 <= _LARGEST_BOUND:
                yield _by_induction(le(term(n).subs(x, bound), term(n.first).subs(x, bound)))


def _near_exp(point: Rational, upper: bool) -> Rational:
    """A decimal of about 12 digits just beyond e^point."""
    with working_precision(FIRST_BITS):
        end = endpoints((arb(point.p) / point.q).exp())[upper]
    return Rational(int((end * 10**12).floor()) + upper, 10**12)


def _exp_beside(goal: Statement) -> Step:
    relation, bound = goal.relation, goal.given[0].right
    span = le(x, bound) if relation == "≤" else le(bound, x)
    uphill = algebra(gt(Derivative(exp(x), x), 0))
    rises = rules.mean_value(uphill, function=exp(x), variable=x, span=span)
    return algebra(goal, rises, computation(compare(exp(bound), relation, goal.right)))


def _by_induction(goal: Statement) -> Fact:
    return Fact(goal, partial(by_induction, goal))


def by_induction(goal: Statement, *known: Step) -> Step:
    (n,) = goal.orders
    base, step = goal.at({n: n.first}), goal.at({n: n + n.stride}).when(goal.conclusion)
    steps = (algebra(each, *equations(each.sides), *known) for each in (base, step))
    return rules.induction(*steps, goal=goal)

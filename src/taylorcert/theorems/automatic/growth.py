"""Bounds that set x, tied to n, against cⁿ: the pieces of Chernoff's bound. Each is proved."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

from flint import arb, fmpq
from sympy import Derivative, E, Expr, Mul, Rational, exp, factorial

from taylorcert.balls.precision import FIRST_BITS, endpoints, working_precision
from taylorcert.theorems import rules
from taylorcert.theorems.automatic.facts import Fact, by_induction
from taylorcert.theorems.automatic.region import Region
from taylorcert.theorems.automatic.rewriting import equations, term
from taylorcert.theorems.core.point import Point
from taylorcert.theorems.core.rational_functions import Polynomial
from taylorcert.theorems.core.terms import OrderSymbol, f, n0, n1, orders_from, t, x
from taylorcert.theorems.statements import Statement, ge, gt, le, lt
from taylorcert.theorems.steps import Step, algebra, computation

_DIGITS = 4
_MOST_SEQUENCES = 3


def growth_facts(region: Region, search: Callable[[Statement], Step]) -> Iterator[Fact]:
    """Bounds on nⁿ/n!, on f_n past x = n, and on e^x and xⁿ·e^(−x) from a bound on x."""
    n = region.n
    if n is None or n.first == 0:
        return
    for m in (n, n + 1):
        stirling = gt(exp(m), m**m / factorial(m))
        yield Fact(stirling, partial(_at_the_order, stirling, search, m))
    for each in list(region.meanings):
        if each.is_Pow and is_geometric(each) and each.base > 1:
            chernoff = lt(f(n, x), each.base**n * exp(x / each.base)).when(gt(x, 0))
            yield Fact(chernoff, partial(_lower_tail, chernoff, search, each.base))
    if n.first > 1:
        yield Fact(gt(n**n, factorial(n)), partial(_above_factorial, n))
    last_is_largest = le(f(n0, x), (n0 + 1) * term(n0)).when(gt(x, 0), ge(x, n0))
    yield Fact(last_is_largest.at({n0: n}), lambda: by_induction(last_is_largest).at({n0: n}))
    for each in region.conditions:
        bound = each.right
        if each.left != x or bound.free_symbols != {n} or not bound.is_polynomial(n):
            continue
        if each.relation in ("<", "≤", "="):
            yield _monotone(exp(x), le(x, bound), rises=True)
            if region.shows(region.facts.formula(le(bound, n))):
                yield _monotone(x**n * exp(-x), le(x, bound), rises=True)
        if each.relation in (">", "≥", "="):
            yield _monotone(exp(x), le(bound, x), rises=True)
            if region.shows(region.facts.formula(ge(bound, n))):
                yield _monotone(x**n * exp(-x), le(bound, x), rises=False)


def _at_the_order(goal: Statement, search: Callable[[Statement], Step], order: Expr) -> Step:
    return algebra(goal, search(gt(exp(x), term(n1)).when(gt(x, 0))).at({n1: order, x: order}))


def _lower_tail(goal: Statement, search: Callable[[Statement], Step], c: Expr) -> Step:
    """Term by term, f_n(x) ≤ cⁿ·f_n(x/c), and that is below cⁿ·e^(x/c)."""
    (n,) = goal.orders
    positive = by_induction(gt(f(n0, x), 0).when(gt(x, 0))).at({x: x / c})
    termwise = le(f(n0, x), c**n0 * f(n0, x / c)).when(gt(x, 0))
    following = termwise.at({n0: n0 + 1}).when(termwise.conclusion)
    base = algebra(termwise.at({n0: 0}), *equations(termwise.at({n0: 0}).sides))
    growing = by_induction(ge(c**n0, 1))
    step = algebra(following, *equations(following.sides), positive, growing)
    below = search(gt(exp(x) - f(n0, x), term(n0 + 1)).when(gt(x, 0))).at({n0: n, x: x / c})
    return algebra(goal, rules.induction(base, step, goal=termwise).at({n0: n}), below)


def _above_factorial(n: OrderSymbol) -> Step:
    m = orders_from(2)
    return by_induction(gt(m**m, factorial(m)), algebra(ge((m + 1) ** m, m**m))).at({m: n})


def _monotone(function: Expr, span: Statement, rises: bool) -> Fact:
    """The function at one end of the span, against its value at the other."""
    sense, moving = ge if rises else le, function.xreplace({x: t})
    low, high = (function.xreplace({x: end}) for end in span.sides)

    def proof() -> Step:
        inside = gt(t, span.left), lt(t, span.right), gt(x, 0)
        slope = algebra(sense(Derivative(moving, t), 0).when(*inside))
        return rules.mean_value(slope, function=moving, variable=t, span=span)

    return Fact(sense(high, low).when(span, gt(x, 0)), proof)


def is_geometric(meaning: Expr) -> bool:
    """Whether this is cⁿ or e^(c·n), or e itself."""
    if meaning == E or isinstance(meaning, exp):
        return not meaning.has(x)
    return bool(meaning.is_Pow and meaning.base.is_Integer and meaning.base > 0)


def bernoulli_facts(region: Region, polynomial: Polynomial) -> Iterator[Fact]:
    """Of two geometric sequences in the polynomial, the faster gains at least linearly."""
    n = region.n
    places = [at for at in region.transcendental(polynomial) if is_geometric(region.meanings[at])]
    sequences = dict.fromkeys(
        Mul(*(region.meanings[at] ** int(powers[at]) for at in places))
        for powers, _ in polynomial.terms()
    )
    if n is None or len(sequences) > _MOST_SEQUENCES:
        return
    for fast, slow in permutations(sequences, 2):
        first, second = ((fast / slow).subs(n, n.first + k * n.stride) for k in (0, 1))
        start, ratio = _just_below(first), _just_below(second / first)
        if ratio > 1:
            goal = ge(fast, start * (1 + (ratio - 1) * (n - n.first) / n.stride) * slow)
            numbers = ge(first, start), ge(second / first, ratio)
            yield Fact(goal, partial(_by_numbers, goal, numbers))


def _by_numbers(goal: Statement, numbers: tuple[Statement, ...]) -> Step:
    return by_induction(goal, *(computation(each) for each in numbers if not each.left.is_Rational))


def _just_below(number: Expr) -> Rational:
    """The positive number itself if it is rational, and otherwise its first few digits."""
    if number.is_Rational:
        return number
    with working_precision(FIRST_BITS):
        low = endpoints(arb(Point()[number]))[0]
    unit = fmpq(10) ** (len(str(low.p)) - len(str(low.q)) - _DIGITS)
    rounded = (low / unit).floor() * unit
    return Rational(int(rounded.p), int(rounded.q))

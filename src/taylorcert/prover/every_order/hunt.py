"""A hunt for a counterexample at high orders, in mpmath's floats. It only says where to look.

Those floats never overflow, so they hold 50,000! and e^(−50,000) alike.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import takewhile
from typing import Any

import mpmath
from flint import fmpq
from sympy import Abs, Add, Expr, Rational, exp, factorial

from taylorcert.claims import Verdict
from taylorcert.parsing.expansion import MAX_DEGREE, TooLarge
from taylorcert.parsing.problem import Problem
from taylorcert.prover.every_order.high_orders import MAX_ORDER, degree_of, refutation_at
from taylorcert.prover.every_order.translation import Translation, translated
from taylorcert.prover.orders import Orders
from taylorcert.prover.outcome import Outcome
from taylorcert.prover.verdicts import decide_order
from taylorcert.theorems.core.solver import check_time
from taylorcert.theorems.core.statements import SIGNS, ProofError, Statement, need
from taylorcert.theorems.core.terms import Opaque, orders_from, x

_BITS = 160
_PLACES = [Rational(each) for each in ("1", "1/8", "4", "30")]
_SHARES_OF_N = [Rational(each) for each in ("1/8", "1/4", "1/2", "9/10", "1", "11/10", "2", "10")]
_INSIDE = Rational(1, 1000)  # How far from a bound on x to look, in case the bound is strict.
_SMALL_DEGREE = 4
_FUNCTIONS = {exp: mpmath.exp, factorial: mpmath.factorial, Abs: abs}
_ORDERS_SKIPPED = 48  # The search decides these one by one.


def hunt(problem: Problem, orders: Orders) -> Outcome | None:
    """A confirmed refutation at one of these orders, if one is found."""
    last = MAX_ORDER if orders.last is None else min(MAX_ORDER, orders.last)
    allowed = range(orders.first, last + 1, orders.stride)[_ORDERS_SKIPPED:]
    with suppress(ProofError, ArithmeticError, RecursionError):  # As in the search.
        if allowed:
            return _hunt(
                problem, translated(problem, orders_from(allowed[0], orders.stride)), allowed
            )
    return None


def _hunt(problem: Problem, claim: Translation, allowed: range) -> Outcome | None:
    for n in (each for each in sorted(set(_turning_orders(claim))) if each in allowed):
        for place in _places(claim, n)[:3]:
            if found := refutation_at(claim, n, fmpq(place.p, place.q)):
                return found
        with suppress(TooLarge):
            found = decide_order(problem, n, proof=False) if n <= MAX_DEGREE else None
            if found and found.verdict is Verdict.REFUTED:
                return found
    for n in _ladder(allowed):
        suspect = next((each for each in _places(claim, n) if _seems_false(claim, n, each)), None)
        if suspect is not None and (found := refutation_at(claim, n, fmpq(suspect.p, suspect.q))):
            return found
    return None


def _ladder(allowed: range) -> list[int]:
    """Pairs of neighbouring orders, each about twice the one before, and the last pair."""
    starts = takewhile(lambda at: at < len(allowed), (64 * (2**k - 1) for k in range(20)))
    return sorted({n for at in starts for n in allowed[at : at + 2]} | set(allowed[-2:]))


def _turning_orders(claim: Translation) -> Iterator[int]:
    """The orders beside the zeros of each short polynomial in n, such as n − 5000."""
    sides = [*claim.divisors, *(side for each in claim.comparisons for side in each.sides)]
    for part in {part for side in sides for part in side.atoms(Add)}:
        if part.free_symbols == {claim.n} and part.is_polynomial(claim.n):
            polynomial = part.as_poly(claim.n)
            if 0 < polynomial.degree() <= _SMALL_DEGREE:
                with suppress(mpmath.mp.NoConvergence), mpmath.workprec(_BITS):
                    numbers = [_float(each) for each in polynomial.sqf_part().all_coeffs()]
                    for root in mpmath.polyroots(numbers):
                        yield from (int(mpmath.nint(root.real)) + step for step in (-1, 0, 1, 2))


def _places(claim: Translation, n: int) -> list[Rational]:
    """Some x that seem to meet the conditions: 0, each linear bound, and shares of n."""
    sizes = [Rational(0)]
    for each in claim.conditions:
        gap = (each.left - each.right).xreplace({Abs(x): x})
        if not gap.has(Opaque, exp, factorial, Abs):
            with suppress(TypeError, ZeroDivisionError):
                slope = gap.diff(x)
                if slope != 0 and not slope.has(x):
                    bound = abs(Rational((gap.subs(x, 0) / slope).subs(claim.n, n)))
                    sizes += [bound, bound - _INSIDE, bound + _INSIDE]
    sizes += [*_PLACES, *(share * n for share in _SHARES_OF_N)]
    places = dict.fromkeys(sign * size for size in sizes for sign in (1, -1))
    return [at for at in places if not any(_fails(each, claim, n, at) for each in claim.conditions)]


def _seems_false(claim: Translation, n: int, place: Rational) -> bool:
    return any(_fails(each, claim, n, place) for each in claim.comparisons)


def _fails(comparison: Statement, claim: Translation, n: int, place: Rational) -> bool:
    """Whether it fails by a margin that stays when the precision doubles: noise does not."""
    check_time()
    gaps = []
    for bits in (_BITS, 2 * _BITS):
        with mpmath.workprec(bits):
            try:
                gap = _value(comparison.left - comparison.right, {claim.n: n, x: _float(place)})
            except ZeroDivisionError:
                return False
        if not gap or mpmath.sign(gap) in SIGNS[comparison.relation]:
            return False
        gaps.append(gap)
    return bool(abs(gaps[0] / gaps[1] - 1) < 0.01)


def _float(number: Rational) -> Any:
    return mpmath.mpf(number.p) / number.q


def _value(term: Expr, values: dict[Expr, Any]) -> Any:
    @cache
    def value(term: Expr) -> Any:
        if term.is_Rational:
            return _float(term)
        if term in values:
            return mpmath.mpf(values[term])
        if isinstance(term, Opaque):
            return _taylor(int(value(degree_of(term))), value(term.args[1]))
        parts = [value(each) for each in term.args]
        if term.is_Add or term.is_Mul:
            return mpmath.fsum(parts) if term.is_Add else mpmath.fprod(parts)
        if term.is_Pow:
            return parts[0] ** int(parts[1])
        need(term.func in _FUNCTIONS, f"{term} is not a real term")
        return _FUNCTIONS[term.func](*parts)

    return value(term)


def _taylor(m: int, z: Any) -> Any:
    """f_m(z), from whichever of its terms and its tail fall away from the last term."""
    if m < 0:
        return mpmath.mpf(0)
    last, is_near = z**m / mpmath.factorial(m), abs(z) < m + 1
    total, term, k = mpmath.mpf(0), mpmath.mpf(1), 0
    while abs(term) > mpmath.eps:
        k += 1
        term *= z / (m + k) if is_near else (m + 1 - k) / z
        total += term
    return mpmath.exp(z) - last * total if is_near else last * (1 + total)

"""The one decision procedure: does a comparison follow from some others by algebra?

A known comparison such as A > B is used by writing B + (a positive unknown) for A. What is left of
the goal goes over one denominator and is expanded, and SymPy gives the sign of each term. The
procedure is incomplete by design: False means "not shown", never "shown false".
"""

from collections.abc import Iterable
from itertools import product
from math import prod

from sympy import (
    Add,
    Basic,
    Derivative,
    Dummy,
    Expr,
    Mul,
    S,
    exp,
    factorial,
    log,
    preorder_traversal,
)

from taylorcert.theorems.core.meaning import COUNTER, by_counter, derivative, requirements
from taylorcert.theorems.core.statements import SIGNS, Statement, need, relation_with
from taylorcert.theorems.core.terms import Opaque, partial, total

_ANY_SIGN = frozenset({-1, 0, 1})
_SLACK = {"≠": "nonzero", "<": "negative", "≤": "nonpositive", ">": "positive", "≥": "nonnegative"}


class _Sealed(Opaque):
    """A numbered unknown that stands for a sum or a partial derivative."""


class Facts:
    """Comparisons taken as true at one point, held as substitutions."""

    def __init__(self, comparisons: Iterable[Statement] = ()) -> None:
        self._known: set[Statement] = set()
        self._sealed: dict[Basic, Expr] = {}
        self._substitutions: list[dict[Basic, Expr]] = []
        self.split_at_zero = False  # Whether some power was checked apart at a base of 0.
        for comparison in comparisons:
            self.add(comparison)

    def add(self, fact: Statement) -> None:
        """Take `fact` as true. One that cannot be solved for anything is only remembered."""
        need(fact.relation in SIGNS and not fact.given, "algebra uses plain comparisons only")
        self._known.add(fact)
        left, right = self._rewrite(fact.left), self._rewrite(fact.right)
        gap, signs = left - right, SIGNS[fact.relation]
        if gap.is_Dummy and (both := signs & _signs(gap)):  # As in x ≠ c and then x ≥ c.
            self._substitutions.append({gap: _slack(both)})
        else:
            self._substitutions.append(_solve(left, right + _slack(signs)))

    def imply(self, goal: Statement) -> bool:
        need(goal.relation in SIGNS and not goal.given, "algebra decides plain comparisons only")
        if goal in self._known:
            return True
        cases = list(_cases(self._rewrite(goal.left) - self._rewrite(goal.right)))
        self.split_at_zero |= len(cases) > 1
        return all(_signs(case) <= SIGNS[goal.relation] for case in cases)

    def give_value_to(self, *expressions: Basic) -> bool:
        return all(self.imply(each) for part in expressions for each in requirements(part))

    def _rewrite(self, expression: Expr) -> Expr:
        # What is true at one point may not be put under a derivative, nor under a sum over k.
        # So derivatives are taken first, and sums and partial derivatives become plain unknowns.
        for each in expression.atoms(total, partial):
            self._sealed.setdefault(each, _Sealed(len(self._sealed)))
        expression = expression.xreplace(self._sealed)
        slopes = {d: derivative(d.expr, d.variables[0]) for d in expression.atoms(Derivative)}
        expression = by_counter(expression.xreplace(slopes))
        for substitution in self._substitutions:
            expression = expression.xreplace(substitution)
        return expression


def _slack(signs: frozenset[int]) -> Expr:
    """A fresh unknown that can have just these signs."""
    if signs == _ANY_SIGN:
        return Dummy(real=True)
    relation = relation_with(signs)
    return S.Zero if relation == "=" else Dummy(real=True, **{_SLACK[relation]: True})


def _solve(left: Expr, right: Expr) -> dict[Basic, Expr]:
    """The equation left = right as a substitution: for the left side, or for a function in it.

    Any choice is sound, since it only writes equals for equals.
    """
    if not (left.is_Add or left.is_Mul or left.is_number or left.is_Dummy):
        return {left: right}
    unknown = Dummy(real=True)
    parts = [*preorder_traversal(left), *preorder_traversal(right)]
    functions = [part for kind in (Opaque, exp) for part in parts if isinstance(part, kind)]
    for candidate in functions:
        gap = (left - right).xreplace({candidate: unknown})
        rest, linear = gap.as_independent(unknown, as_Add=True)
        factor = linear / unknown
        if not factor.has(unknown) and 0 not in _signs(factor):
            return {candidate: -rest / factor}
    return {}


def _cases(gap: Expr) -> Iterable[Expr]:
    """Split on whether the base of a symbolic power is 0: the laws of powers need it not to be."""
    powers = [each for each in preorder_traversal(gap) if each.is_Pow and not each.exp.is_Integer]
    base = next((each.base for each in powers if {0} < _signs(each.base)), None)
    if base is not None:
        yield from _cases(gap.xreplace({base: Dummy(real=True, nonzero=True)}))
        yield from _cases(gap.xreplace({base: S.Zero}))
    elif any(_signs(each.base) == {0} for each in powers) and gap.has(COUNTER):
        # 0^m is 1 at m = 0, and 0 after that.
        yield gap.xreplace({COUNTER: S.Zero})
        yield gap.xreplace({COUNTER: Dummy(integer=True, positive=True)})
    else:
        yield gap


def _signs(expression: Expr) -> frozenset[int]:
    """A set that holds every sign that `expression` can take."""
    peeled = expression.xreplace({each: _peel(each) for each in expression.atoms(factorial)})
    above, below = (_signs_of_sum(part.expand()) for part in peeled.as_numer_denom())
    return _ANY_SIGN if 0 in below else frozenset(a * b for a in above for b in below)


def _peel(term: factorial) -> Expr:
    """(m + 2)! as m!·(m + 1)·(m + 2), so that neighbouring factorials cancel."""
    count, rest = term.args[0].as_coeff_Add()
    if not (count.is_Integer and count > 0 and rest.is_integer and rest.is_nonnegative):
        return term
    return factorial(rest) * Mul(*(rest + each for each in range(1, count + 1)))


def _signs_of_sum(expanded: Expr) -> frozenset[int]:
    # Term by term: asked about a whole sum of constants, SymPy would answer from floats.
    each = [_signs_of_term(term) for term in Add.make_args(expanded)]
    if len(each) == 1:
        return each[0]
    for sign in (1, -1):
        if all(signs <= {0, sign} for signs in each):
            return frozenset({sign} if {sign} in each else {0, sign})
    return _ANY_SIGN


def _signs_of_term(term: Expr) -> frozenset[int]:
    if not term.is_real:  # Also NaN and infinities, which are neither positive nor negative.
        return _ANY_SIGN
    # Taken apart here: SymPy would ask itself about the sums inside, and can get those wrong.
    if term.is_Mul:
        each = product(*map(_signs_of_term, term.args))
        return frozenset(map(prod, each))
    if isinstance(term, log):
        return _signs(term.args[0] - 1)
    if term.is_Pow and not term.base.is_Atom:
        base = _signs(term.base)
        return _signs_of_term(_slack(base) ** term.exp)
    possible = {-1: term.is_negative, 0: term.is_zero, 1: term.is_positive}
    return frozenset(sign for sign, answer in possible.items() if answer is not False)

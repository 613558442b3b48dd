"""The signs of many exponential polynomials on one interval, and the order of all their zeros."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any, TypeVar

from flint import fmpq, fmpq_mpoly, fmpq_poly

from taylorcert.balls.intervals import Interval
from taylorcert.balls.precision import decide
from taylorcert.balls.reals import Real, ball_sign, compare
from taylorcert.signs.exp_polynomials import ExpPolynomial, X, lift
from taylorcert.signs.ladder import Rung, climb
from taylorcert.signs.partition import Partition, overlay
from taylorcert.signs.roots import as_rational
from taylorcert.signs.tables import Signs, polynomial_signs, zeros

_Value = TypeVar("_Value")
_Other = TypeVar("_Other")


@dataclass
class Derivation:
    """The signs of a function: those of a polynomial, times those of the tops of some ladders."""

    function: ExpPolynomial
    content: fmpq_poly
    content_signs: Signs
    ladders: list[tuple[list[Rung], int]]  # Each with the multiplicity of its top.
    signs: Signs


class Line:
    """An interval with rational or infinite ends, on which E stands for e^(rate·x)."""

    def __init__(self, interval: Interval, rate: fmpq) -> None:
        self.interval, self.rate = interval, rate
        self._ends = Partition.constant(None, interval).points
        self.derivations: list[Derivation] = []
        self._sources: dict[
            Real, fmpq_mpoly
        ] = {}  # What each irrational point is a simple zero of.

    def constant(self, value: _Value) -> Partition[_Value]:
        return Partition(self._ends, [value] * (2 * len(self._ends) - 1))

    def signs(self, poly: fmpq_mpoly) -> Signs:
        if poly.is_constant():
            return self.constant(_sign(poly.leading_coefficient()))
        return self.derivation(poly).signs

    def derivation(self, poly: fmpq_mpoly) -> Derivation:
        for each in self.derivations:
            if each.function.poly == poly:
                return each
        function = ExpPolynomial(poly, self.rate)
        content, factors = function.factors()
        content_signs = polynomial_signs(content, self.interval)
        if irrational := [x for x in zeros(content_signs) if x.exact is None]:
            radical = lift(content / content.gcd(content.derivative()))
            self._sources |= dict.fromkeys(irrational, radical)
        tables, ladders = [content_signs], []
        for factor, multiplicity in factors:
            known = (rungs for each in self.derivations for rungs, _ in each.ladders)
            same = [rungs for rungs in known if rungs[-1].function.poly == factor.poly]
            rungs = same[0] if same else climb(factor, self.interval)
            self._sources |= dict.fromkeys(zeros(rungs[-1].signs), factor.poly)
            tables.append(rungs[-1].signs if multiplicity % 2 else rungs[-1].signs.map(abs))
            ladders.append((rungs, multiplicity))
        signs = self.overlay(tables).map(prod)
        self.derivations.append(Derivation(function, content, content_signs, ladders, signs))
        return self.derivations[-1]

    def overlay(self, partitions: Sequence[Partition[Any]]) -> Partition[tuple[Any, ...]]:
        return overlay(partitions, self._order)

    def refine(
        self, partition: Partition[_Value], split: Callable[[_Value], Partition[_Other]]
    ) -> Partition[_Other]:
        """On each cell, the partition that `split` makes of the value there."""
        if partition.is_uniform:
            return split(partition.values[0])
        distinct = _distinct(partition.values)
        if len(distinct) == 1:
            return split(distinct[0])
        merged = self.overlay([partition.map(distinct.index), *map(split, distinct)])
        return merged.map(lambda values: values[1 + values[0]]).simplified()

    def source(self, x: Real) -> ExpPolynomial:
        """A function of which an inner point other than 0 is a simple zero."""
        return ExpPolynomial(self._sources[x] if x.exact is None else X - x.exact, self.rate)

    def exactly(self, x: Real) -> Real:
        """A point as an exact number if it is rational, and otherwise as it was."""
        if x not in self._sources or len(terms := self.source(x).terms) > 1:
            return x
        return as_rational(x, terms[0])

    def _order(self, a: Real, b: Real) -> int:
        # A zero at 0 is always exact, so no other point can be 0.
        if 0 in (a.exact, b.exact) or None not in (a.exact, b.exact):
            return compare(a, b)
        first, second = self.source(a).poly, self.source(b).poly
        shared = first.gcd(second)
        if shared.is_constant():
            return compare(a, b)
        common, only_a, only_b = (
            ExpPolynomial(each, self.rate) for each in (shared, first / shared, second / shared)
        )

        def attempt() -> int | None:
            left, right = a.ball(), b.ball()
            if left < right or left > right:
                return -1 if left < right else 1
            # Both are zeros of the common factor, and that is strictly monotone around them.
            proofs = only_a(left), only_b(right), common.slope(left.union(right))
            return 0 if all(map(ball_sign, proofs)) else None

        return decide(attempt)


def _sign(value: fmpq) -> int:
    return int(value > 0) - int(value < 0)


def _distinct(values: Sequence[_Value]) -> list[_Value]:
    """FLINT's polynomials have no hash."""
    found: list[_Value] = []
    for value in values:
        if value not in found:
            found.append(value)
    return found

"""What can be claimed: a comparison that holds whenever some others do."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from sympy import Basic, Expr, Symbol, sympify

from taylorcert.theorems.core.terms import OrderSymbol

# Each comparison, as the signs of (left − right) that it allows.
SIGNS = {
    "=": frozenset({0}),
    "≠": frozenset({-1, 1}),
    "<": frozenset({-1}),
    "≤": frozenset({-1, 0}),
    ">": frozenset({1}),
    "≥": frozenset({0, 1}),
}
# Three more relations, which only named rules conclude or use.
TENDS = "→"  # The right side is (limit, variable, end of the real line).
LEADS = "∼"  # The right side is (c, g, end), for c·g + o(g) as x → end from within x > 0.
IS_C1 = "C¹"  # The right side is the variable.

Term: TypeAlias = Expr | int


class ProofError(Exception):
    """A step that does not follow. It says nothing about whether the statement is true."""


def need(condition: object, complaint: str) -> None:
    if not condition:
        raise ProofError(complaint)


@dataclass(frozen=True)
class Statement:
    """For all values of the variables that meet the comparisons in `given`: left relation right."""

    left: Expr
    relation: str
    right: Expr
    given: tuple["Statement", ...] = ()

    def when(self, *conditions: "Statement") -> "Statement":
        return replace(self, given=(*self.given, *conditions))

    @property
    def conclusion(self) -> "Statement":
        return replace(self, given=())

    @property
    def sides(self) -> list[Basic]:
        """Every expression in the statement, its conditions included."""
        return [self.left, self.right, *(side for each in self.given for side in each.sides)]

    @property
    def variables(self) -> set[Symbol]:
        return {symbol for side in self.sides for symbol in side.free_symbols}

    @property
    def orders(self) -> set[OrderSymbol]:
        return {each for each in self.variables if isinstance(each, OrderSymbol)}

    def conditions_on(self, variable: Symbol) -> list["Statement"]:
        return [each for each in self.given if variable in each.variables]

    def at(self, values: Mapping[Basic, Term]) -> "Statement":
        """The statement with `values` written in. This asserts nothing: see `Step.at`."""
        exact = {key: sympify(value, strict=True) for key, value in values.items()}
        given = tuple(each.at(exact) for each in self.given)
        return Statement(
            self.left.xreplace(exact), self.relation, self.right.xreplace(exact), given
        )

    def negated(self) -> "Statement":
        need(self.relation in SIGNS and not self.given, "only a plain comparison can be negated")
        others = {-1, 0, 1} - SIGNS[self.relation]
        return replace(self, relation=relation_with(others))


def relation_with(signs: set[int] | frozenset[int]) -> str:
    return next(relation for relation, allowed in SIGNS.items() if allowed == signs)


def compare(left: Term, relation: str, right: Term) -> Statement:
    # Not SymPy's own relations: those turn into True or False as they are built.
    return Statement(sympify(left, strict=True), relation, sympify(right, strict=True))


def eq(left: Term, right: Term) -> Statement:
    return compare(left, "=", right)


def ne(left: Term, right: Term) -> Statement:
    return compare(left, "≠", right)


def lt(left: Term, right: Term) -> Statement:
    return compare(left, "<", right)


def le(left: Term, right: Term) -> Statement:
    return compare(left, "≤", right)


def gt(left: Term, right: Term) -> Statement:
    return compare(left, ">", right)


def ge(left: Term, right: Term) -> Statement:
    return compare(left, "≥", right)

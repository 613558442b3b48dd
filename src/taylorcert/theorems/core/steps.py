"""Checked steps, and the three ways to make one without a named rule.

A `Step` is built only in this package, each time after its check has passed.
A proof is any Python function that returns steps.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from sympy import Basic, Symbol, sympify

from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.evaluate import counterexample, truth, written
from taylorcert.theorems.core.meaning import lies_in, need_no_derivative, requirements
from taylorcert.theorems.core.notation import PLAIN
from taylorcert.theorems.core.solver import Feasibility
from taylorcert.theorems.core.statements import SIGNS, ProofError, Statement, Term, need
from taylorcert.theorems.core.terms import (
    CLASSES,
    REALS,
    OrderSymbol,
    softmax_of,
    top,
    vector,
)


class Basis(StrEnum):
    """What a step rests on."""

    DEFINITION = "definition"
    ALGEBRA = "algebra"  # Real algebra, which z3 decided.
    COMPUTATION = "computation"  # Exact arithmetic on numbers.
    THEOREM = "theorem"  # A part of an earlier theorem.
    RULE = "rule"
    INSTANCE = "instance"  # An earlier step at particular values. It is not listed apart.


@dataclass(frozen=True, eq=False)
class Step:
    """A statement that has been checked, and how."""

    statement: Statement
    basis: Basis
    reason: str
    premises: tuple["Step", ...] = ()

    def __post_init__(self) -> None:
        need_one_order(self.statement)

    def __str__(self) -> str:
        return PLAIN.statement(self.statement)

    def at(self, values: Mapping[Symbol, Term]) -> "Step":
        """This step at particular values of its variables, each within that variable's range."""
        need(self.statement.relation in SIGNS, "only a comparison has instances")
        for variable, term in values.items():
            value = sympify(term, strict=True)
            if isinstance(variable, OrderSymbol):
                need(lies_in(value, variable), f"n = {value} is outside the range of n")
                continue
            need_no_derivative(*self.statement.sides)
            if variable in REALS:
                need_value(value)
            else:
                need(variable in CLASSES, f"{variable} is not a variable")
                need(value in (*CLASSES, top), f"{value} is not a class")
        return Step(self.statement.at(values), Basis.INSTANCE, "", (self,))


class StepError(ProofError):
    """A statement that was refused. The message says where it is false, if it is found to be."""

    def __init__(self, complaint: str, statement: Statement) -> None:
        self.complaint, self.statement = complaint, statement

    def __str__(self) -> str:
        point = counterexample(self.statement)
        falsity = f" (it is false at {written(point)})" if point else ""
        return f"{self.complaint}: {PLAIN.statement(self.statement)}{falsity}"


def need_value(*expressions: Basic) -> None:
    need(Facts().give_value_to(*expressions), f"one of {expressions} may have no value")


def need_one_order(*statements: Statement) -> None:
    orders = {n for statement in statements for n in statement.orders}
    need(len(orders) <= 1, "two ranges of n are mixed")


def algebra(goal: Statement, *premises: Step) -> Step:
    """`goal`, if it follows by real algebra from its own conditions and the premises.

    A premise with conditions counts just where they hold.

    >>> from taylorcert.theorems.core.statements import ge, le
    >>> from taylorcert.theorems.core.terms import c
    >>> print(algebra(ge(c * (1 - c), 0).when(ge(c, 0), le(c, 1))))
    if c ≥ 0 and c ≤ 1 then c·(1 − c) ≥ 0
    """
    need(all(isinstance(each, Step) for each in premises), "premises must be steps")
    need(not any(each.given for each in goal.given), "a condition may not have conditions")
    need_one_order(goal, *(premise.statement for premise in premises))
    need_value(*(side for condition in goal.given for side in condition.sides))
    facts = Facts([*goal.given, *(premise.statement for premise in premises)])
    if not facts.give_value_to(goal.left, goal.right):
        raise ProofError(f"a divisor may be 0, or a logarithm undefined: {PLAIN.statement(goal)}")
    feasibility = facts.deny(goal.conclusion)
    if feasibility is Feasibility.TOO_HARD:
        raise ProofError(f"algebra reached its limit on work: {PLAIN.statement(goal)}")
    if feasibility is Feasibility.POSSIBLE:
        raise StepError("this does not follow from its premises", goal)
    return Step(goal, Basis.ALGEBRA, "algebra", premises)


def computation(goal: Statement) -> Step:
    """A statement about numbers alone, if exact arithmetic confirms it."""
    needs = [each for side in goal.sides for part in _scalars(side) for each in requirements(part)]
    if goal.variables or goal.given or not all(truth(each) is True for each in (*needs, goal)):
        raise ProofError(f"exact arithmetic did not confirm: {PLAIN.statement(goal)}")
    return Step(goal, Basis.COMPUTATION, "exact arithmetic")


def _scalars(term: Basic) -> list[Basic]:
    if isinstance(term, vector | softmax_of):
        return [scalar for part in term.args for scalar in _scalars(part)]
    return [term]

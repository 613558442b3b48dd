"""Checked steps, and the three ways to make one without a named rule.

A `Step` is built only here, in rules.py, in definitions.py and in theorem.py, each time after its
check has passed. A proof is any Python function that returns steps.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from sympy import Basic, Derivative, Symbol, sympify

from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.evaluate import truth
from taylorcert.theorems.core.meaning import lies_in, requirements
from taylorcert.theorems.core.notation import PLAIN
from taylorcert.theorems.core.statements import SIGNS, ProofError, Statement, Term, need
from taylorcert.theorems.core.terms import (
    CLASSES,
    REALS,
    OrderSymbol,
    partial,
    softmax_of,
    top,
    vector,
)


class Basis(StrEnum):
    """What a step rests on."""

    DEFINITION = "definition"
    ALGEBRA = "algebra"  # An identity or a sign that SymPy decided.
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

    def at(self, values: Mapping[Symbol, Term]) -> "Step":
        """This step at particular values of its variables, each within that variable's range."""
        need(self.statement.relation in SIGNS, "only a comparison has instances")
        for variable, term in values.items():
            value = sympify(term, strict=True)
            if isinstance(variable, OrderSymbol):
                need(lies_in(value, variable), f"n = {value} is outside the range of n")
                continue
            moving = any(side.has(Derivative, partial) for side in self.statement.sides)
            need(not moving, "nothing may be substituted under a derivative")
            if variable in REALS:
                need_value(value)
            else:
                need(variable in CLASSES, f"{variable} is not a variable")
                need(value in (*CLASSES, top), f"{value} is not a class")
        return Step(self.statement.at(values), Basis.INSTANCE, "", (self,))


def need_value(*expressions: Basic) -> None:
    need(Facts().give_value_to(*expressions), f"one of {expressions} may have no value")


def need_one_order(*statements: Statement) -> None:
    orders = {n for statement in statements for n in statement.orders}
    need(len(orders) <= 1, "two ranges of n are mixed")


def algebra(goal: Statement, *premises: Step) -> Step:
    """`goal`, if SymPy can derive it from the goal's conditions and then `premises`, in order.

    A premise is used only once its own conditions have been derived from what stands before it.
    """
    need_one_order(goal, *(premise.statement for premise in premises))
    need_value(*(side for condition in goal.given for side in condition.sides))
    facts = Facts(goal.given)
    for premise in premises:
        for condition in premise.statement.given:
            if not facts.imply(condition):
                raise ProofError(f"a condition was not shown: {PLAIN.statement(condition)}")
        facts.add(premise.statement.conclusion)
    need(facts.give_value_to(goal.left, goal.right), "a divisor may be 0, or a logarithm undefined")
    if not facts.imply(goal.conclusion):
        raise ProofError(f"SymPy did not derive: {PLAIN.statement(goal)}")
    reason = "SymPy, with 0 as a case apart" if facts.split_at_zero else "SymPy"
    return Step(goal, Basis.ALGEBRA, reason, premises)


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

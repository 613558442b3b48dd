"""An expression as it was written. Horner's form nests deeply, so nothing here recurses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from flint import fmpq

_Value = TypeVar("_Value")


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """An operation on its arguments.

    `op` is "number" (see `value`), a variable such as "x", one of + - * / ^, "neg", or a function:
    abs, exp, sinh, cosh, tanh, log, factorial, fma, f(order, argument), diff(expression, times).
    """

    op: str
    args: tuple["Node", ...] = ()
    value: fmpq = None  # Of a number.
    variables: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        own = [] if self.args or self.op == "number" else [self.op]
        variables = frozenset(own).union(*(each.variables for each in self.args))
        object.__setattr__(self, "variables", variables)

    def __iter__(self) -> Iterator["Node"]:
        """Every node below and at this one, each after its arguments."""
        backwards, pending = [], [self]
        while pending:
            backwards.append(pending.pop())
            pending += backwards[-1].args
        return reversed(backwards)

    def fold(self, visit: Callable[["Node", list[_Value]], _Value]) -> _Value:
        """Compute from the leaves up: `visit` gets a node and the values of its arguments."""
        stack: list[_Value] = []
        for node in self:
            start = len(stack) - len(node.args)
            stack[start:] = [visit(node, stack[start:])]
        return stack[0]


def number(value: fmpq | int) -> Node:
    return Node("number", value=fmpq(value))

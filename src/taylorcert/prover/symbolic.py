"""A claim's expressions in SymPy, for the prover of every order."""

import operator
from collections.abc import Callable
from typing import Any

import sympy

from taylorcert.parsing.tree import Node

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
    "abs": sympy.Abs,
    "factorial": sympy.factorial,
    "exp": sympy.exp,
    "sinh": sympy.sinh,
    "cosh": sympy.cosh,
    "tanh": sympy.tanh,
}


def to_sympy(tree: Node, x: Any, n: Any, f: Callable[[Any, Any], Any]) -> Any:
    """The expression in these symbols, with `f(order, argument)` for a Taylor polynomial.

    SymPy cancels as it builds, so that x/x is 1. Only the tree knows where there is no value.
    """

    def visit(node: Node, args: list[Any]) -> Any:
        match node.op:
            case "number":
                return sympy.Rational(int(node.value.p), int(node.value.q))
            case "x" | "n":
                return x if node.op == "x" else n
            case "f":
                return f(*args)
            case "diff":
                return sympy.diff(args[0], x, args[1])
        return _OPERATIONS[node.op](*args)

    return tree.fold(visit)

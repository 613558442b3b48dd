"""A claim as statements of the theorems' core. This is trusted: a proof is of these statements."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sympy import Abs, Add, Expr, Mul, Rational, exp, factorial

from taylorcert.parsing.problem import Comparison, Problem
from taylorcert.parsing.tree import Node
from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.meaning import derivative, is_whole, lies_in
from taylorcert.theorems.core.statements import ProofError, Statement, compare, ne, need
from taylorcert.theorems.core.terms import OrderSymbol, f, x

_RELATIONS = {"<": "<", "<=": "≤", "=": "=", "!=": "≠", ">=": "≥", ">": ">"}


class Translation(NamedTuple):
    """A problem word for word, where it has a value: that is, where no divisor is 0."""

    n: OrderSymbol
    comparisons: list[Statement]
    conditions: list[Statement]
    divisors: list[Expr]


def translated(problem: Problem, n: OrderSymbol) -> Translation:
    """No condition is left out, as a counterexample needs. Raises ProofError if one would be."""
    divisors: list[Expr] = []
    comparisons, conditions = (
        [_statement(each, n, divisors) for each in part]
        for part in (problem.claim, problem.conditions)
    )
    return Translation(n, comparisons, conditions, divisors)


def goals_of(problem: Problem, n: OrderSymbol) -> list[Statement]:
    """Statements that together give the claim at every order of n. Raises ProofError if none do.

    SymPy cancels as it builds, so those that come first say that each divisor, as it was written,
    is not 0.
    """
    divisors: list[Expr] = []
    claims = [_statement(each, n, divisors) for each in problem.claim]
    conditions = list(_conditions(problem, n))
    doubtful = [ne(each, 0) for each in divisors if not (each.is_Rational and each != 0)]
    return [each.when(*conditions) for each in dict.fromkeys([*doubtful, *claims])]


def _conditions(problem: Problem, n: OrderSymbol) -> Iterator[Statement]:
    """Each holds wherever the problem's conditions do. To leave one out only widens the claim."""
    for condition in problem.conditions:
        with suppress(ProofError):
            statement = _statement(condition, n, [])
            if not Facts().give_value_to(*statement.sides):
                above, below = (statement.left - statement.right).as_numer_denom()
                statement = compare(above * below, statement.relation, 0)
            if Facts().give_value_to(*statement.sides) and not Facts().imply(statement):
                yield statement


def _statement(comparison: Comparison, n: OrderSymbol, divisors: list[Expr]) -> Statement:
    left, right = (
        side.fold(lambda node, parts: _term(node, parts, n, divisors))
        for side in (comparison.left, comparison.right)
    )
    return compare(left, _RELATIONS[comparison.relation], right)


def _term(node: Node, parts: list[Expr], n: OrderSymbol, divisors: list[Expr]) -> Expr:
    match node.op, parts:
        case "number", []:
            assert node.value is not None
            return Rational(int(node.value.p), int(node.value.q))
        case "x" | "n", []:
            return x if node.op == "x" else n
        case "neg", [a]:
            return -a
        case "+" | "-", [a, b]:
            return a + b if node.op == "+" else a - b
        case "*", [a, b]:
            return a * b
        case "/", [a, b]:
            need(b != 0, "a divisor is 0")
            divisors.append(b)
            return a / b
        case "^", [base, power]:
            need(is_whole(power), "a power is not a whole multiple of n, plus a number")
            if not lies_in(power):
                need(base != 0, "a divisor is 0")
                divisors.append(base)
            # Algebra would take (3x/n)ⁿ for one unknown, with no tie to xⁿ or nⁿ.
            return Mul(*(factor**power for factor in Mul.make_args(base)))
        case "factorial", [count]:
            need(lies_in(count), "a factorial may have no value")
            return factorial(count)
        case "f", [order, a]:
            need(lies_in(order), "an order may be negative")
            if order.is_Integer:
                return Add(*(a**k / factorial(k) for k in range(order + 1)))
            return f(order, a)
        case "diff", [a, times]:
            for _ in range(times):
                a = derivative(a, x)
            return a
        case "abs", [a]:
            return Abs(a)
        case "exp", [a]:
            return exp(a)
        case "sinh" | "cosh", [a]:
            return (exp(a) + (1 if node.op == "cosh" else -1) * exp(-a)) / 2
        case "tanh", [a]:
            return (exp(a) - exp(-a)) / (exp(a) + exp(-a))
    raise ProofError(f"{node.op} is not known")

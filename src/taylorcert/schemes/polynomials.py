"""The usual ways to evaluate a polynomial, and the way that an expression was written."""

from collections.abc import Callable, Sequence

from taylorcert.exact.floats import FLOAT64
from taylorcert.exact.polynomials import horner as any_horner
from taylorcert.parsing.tree import Node
from taylorcert.schemes.values import Value, apply, constant, fma, power

Scheme = Callable[[Sequence[float], Value], Value]
"""From ascending coefficients and the argument to the result."""


def horner(coefficients: Sequence[float], x: Value) -> Value:
    return any_horner([constant(c, x.fmt) for c in coefficients], x)


def horner_fma(coefficients: Sequence[float], x: Value) -> Value:
    value = constant(coefficients[-1], x.fmt)
    for coefficient in coefficients[-2::-1]:
        value = fma(value, x, coefficient)
    return value


def power_sum(coefficients: Sequence[float], x: Value) -> Value:
    value = constant(coefficients[0], x.fmt)
    for k, coefficient in enumerate(coefficients[1:], 1):
        value = value + power(x, k) * coefficient
    return value


SCHEMES: dict[str, Scheme] = {"horner": horner, "horner-fma": horner_fma, "power-sum": power_sum}


def as_written(tree: Node, x: Value) -> Value:
    """One rounding for each operation. The constants are floats, and the exponents are whole."""

    def visit(node: Node, args: list[Value]) -> Value:
        if node.op == "number":
            return constant(FLOAT64.round(node.value), x.fmt)
        if node.op == "^":
            return _by_squaring(args[0], int(node.args[1].value))
        return apply(node.op, *args) if args else x

    return tree.fold(visit)


def _by_squaring(base: Value, exponent: int) -> Value:
    value = base if exponent else constant(1, base.fmt)
    for bit in f"{exponent:b}"[1:]:
        value = value * value * base if bit == "1" else value * value
    return value

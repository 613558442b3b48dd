"""The polynomial that ships: the given one, with its constants rounded to a float format."""

import math
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from taylorcert.balls.notation import value_text
from taylorcert.balls.reals import Rational
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FloatFormat
from taylorcert.parsing.expansion import expand
from taylorcert.parsing.printing import text_of
from taylorcert.parsing.tree import Node, number

AS_WRITTEN = "as-written"

_STEPS = {
    "horner": "Horner's rule on the coefficients",
    "horner-fma": "Horner's rule on the coefficients, with fused multiply-adds",
    "power-sum": "the sum of each coefficient times its power of x",
}
SCHEMES = (*_STEPS, AS_WRITTEN)


class Shipped(NamedTuple):
    """An evaluation in floats, and the polynomial that it would give with no further rounding."""

    polynomial: fmpq_poly
    scheme: str
    tree: Node | None  # For AS_WRITTEN.

    def description(self) -> str:
        if self.tree is None:
            return _STEPS[self.scheme]
        text = text_of(self.tree)
        text = text if len(text) <= 200 else f"{text[:200]}…"
        return text + ", with powers by repeated squaring" * ("^" in text)


def ship(p: fmpq_poly, tree: Node | None, fmt: FloatFormat, scheme: str | None) -> Shipped:
    """An expression is evaluated as it was written, unless a scheme is named."""
    if scheme is None:
        scheme = AS_WRITTEN if tree else "horner"
    if scheme not in SCHEMES:
        raise InputError(f"unknown scheme {quoted(scheme)}: choose from {', '.join(SCHEMES)}")
    if scheme != AS_WRITTEN:
        return Shipped(fmpq_poly([_rounded(c, fmt) for c in p.coeffs()]), scheme, None)
    if tree is None:
        raise InputError("only an expression in text can be evaluated as written")
    try:
        rounded = _with_rounded_constants(tree, fmt)
        return Shipped(expand(rounded), scheme, rounded)
    except InputError as error:
        raise InputError(f"as written, {error}; --scheme horner multiplies out first") from None


def _with_rounded_constants(tree: Node, fmt: FloatFormat) -> Node:
    def visit(node: Node, args: list[Node]) -> Node:
        if not node.variables:
            return node
        if node.op == "^":  # An exponent is a count, and no float.
            return Node("^", (args[0], number(expand(args[1])[0])))
        args = [each if each.variables else number(_rounded(expand(each)[0], fmt)) for each in args]
        if node.op == "/" and args[1].value == 0:
            raise InputError(f"the divisor {quoted(text_of(node.args[1]))} is 0 in {fmt.name}")
        return Node(node.op, tuple(args))

    return tree.fold(visit)


def _rounded(value: fmpq, fmt: FloatFormat) -> fmpq:
    nearest = fmt.round(value)
    if math.isinf(nearest):
        raise InputError(f"the constant {value_text(Rational(value))} overflows {fmt.name}")
    return fmpq(*nearest.as_integer_ratio())

"""Expanding an expression into an exact polynomial. Nothing grows unchecked."""

from collections.abc import Callable

from flint import fmpq_poly, fmpz

from taylorcert.balls.reals import height
from taylorcert.errors import InputError
from taylorcert.parsing.tokens import MAX_EXPONENT
from taylorcert.parsing.tree import Node

MAX_DEGREE = 1_024
MAX_BITS = 16_384  # Of each numerator, and of the common denominator.
MAX_FACTORIAL = 1_500
_MAX_WORK = 2**31  # Bits produced by all the steps together.


class TooLarge(InputError):
    """An expression outgrew a stated limit."""


def check_size(degree: int, bits: int) -> None:
    if degree > MAX_DEGREE:
        raise TooLarge(f"the degree is past the limit of {MAX_DEGREE:,}")
    if bits > MAX_BITS:
        raise TooLarge(
            f"the numbers are too long: over a common denominator the limit is {MAX_BITS:,} bits"
        )


def checked(p: fmpq_poly) -> fmpq_poly:
    check_size(p.degree(), height(p))
    return p


def expand(tree: Node, log: Callable[[fmpq_poly], fmpq_poly] | None = None) -> fmpq_poly:
    """The polynomial in the expression's one variable. `log` gives a meaning to logarithms."""
    work = 0

    def visit(node: Node, values: list[fmpq_poly]) -> fmpq_poly:
        nonlocal work
        value = checked(log(*values) if log and node.op == "log" else apply(node, values))
        work += height(value) * value.length()
        if work > _MAX_WORK:
            raise TooLarge("the expression has too many large terms: give its coefficients")
        return value

    return tree.fold(visit)


def apply(node: Node, values: list[fmpq_poly]) -> fmpq_poly:
    """One operation on polynomials."""
    match node.op, values:
        case "number", []:
            return fmpq_poly([node.value])
        case _, []:
            return fmpq_poly([0, 1])
        case "neg", [a]:
            return -a
        case "+", [a, b]:
            return a + b
        case "-", [a, b]:
            return a - b
        case "*", [a, b]:
            return _product(a, b)
        case "/", [a, b]:
            return a * _inverse(b)
        case "^", [a, b]:
            return _power(a, b)
        case "fma", [a, b, c]:
            return _product(a, b) + c
        case "factorial", [a]:
            count = whole_number(a, "the argument of a factorial", MAX_FACTORIAL)
            if count < 0:
                raise InputError("a negative number has no factorial")
            return fmpq_poly([fmpz.fac_ui(count)])
    raise InputError(f"a polynomial has no {node.op}")


def whole_number(value: fmpq_poly, role: str, limit: int) -> int:
    if value.degree() > 0 or value.denom() != 1:
        raise InputError(f"{role} must be a whole number")
    if abs(value[0]) > limit:
        raise TooLarge(f"{role} is past the limit of {limit:,}")
    return int(value[0].p)


def _product(left: fmpq_poly, right: fmpq_poly) -> fmpq_poly:
    check_size(left.degree() + right.degree(), 0)
    return left * right


def _inverse(value: fmpq_poly) -> fmpq_poly:
    if value.degree() > 0:
        raise InputError("a divisor must be a plain number")
    if value.is_zero():
        raise InputError("division by zero")
    return fmpq_poly([1 / value[0]])


def _power(base: fmpq_poly, exponent: fmpq_poly) -> fmpq_poly:
    n = whole_number(exponent, "an exponent", MAX_EXPONENT)
    if n < 0:
        base, n = _inverse(base), -n
    check_size(base.degree() * n, (height(base) - 1) * n)
    return base**n

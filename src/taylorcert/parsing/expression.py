"""Expanding tokens into an exact polynomial. Nothing is executed, and nothing grows unchecked.

This is Dijkstra's shunting yard. It has no recursion, so Horner's form of any degree fits.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from flint import fmpq_poly, fmpz

from taylorcert.balls.reals import height
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FloatFormat
from taylorcert.parsing.tokens import MAX_EXPONENT, Token, read_literal, rounded_to

MAX_DEGREE = 256
MAX_BITS = 8_192  # Of each numerator, and of the common denominator.
MAX_NESTING = 600
_MAX_WORK = 2**29  # Bits produced by all the steps together.

BRACKETS = {"(": ")", "[": "]", "{": "}"}
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "negate": 3, "^": 4}
_ARITY = {"pow": 2, "powf": 2, "fma": 3, "fmaf": 3, "factorial": 1}


class _Operand(NamedTuple):
    value: fmpq_poly
    # The type that C gives a constant, where that changes its value: 1.0f/6 is a float32.
    ctype: FloatFormat | Literal["int"] | None = None


@dataclass
class _Group:
    """An open bracket, and the function that it belongs to."""

    bracket: str
    function: str | None = None
    arguments: int = 1


def check_size(degree: int, bits: int) -> None:
    if degree > MAX_DEGREE:
        raise InputError(f"the degree is past the limit of {MAX_DEGREE}")
    if bits > MAX_BITS:
        raise InputError(
            f"the numbers are too long: over a common denominator the limit is {MAX_BITS:,} bits"
        )


class Expander:
    """Expands constant expressions. A subclass gives meaning to names and to more functions."""

    arity = _ARITY

    def __init__(self) -> None:
        self._work = 0
        self._operands: list[_Operand] = []
        self._pending: list[str | _Group] = []

    def name(self, name: str) -> fmpq_poly:
        raise InputError(f"cannot read the name {quoted(name)}: write a number")

    def call(self, function: str, arguments: list[fmpq_poly]) -> fmpq_poly:
        if function == "factorial":
            return _factorial(*arguments)
        if function.startswith("pow"):
            return _power(*arguments)
        return _product(*arguments[:2]) + arguments[2]

    def expand(self, tokens: Sequence[Token]) -> fmpq_poly:
        self._operands, self._pending = [], []
        wants_operand = True
        previous = None
        for token in tokens:
            if previous and previous.text in self.arity:
                if token.text != "(":
                    raise InputError(f"{previous.text} needs round brackets after it")
            elif wants_operand:
                wants_operand = self._read_operand(token)
            elif token.kind == "sign" and token.text not in BRACKETS:
                if previous and previous.text == token.text == "!":
                    raise InputError("'!!' is ambiguous: write the number itself")
                wants_operand = self._read_operator(token.text)
            else:
                self._imply_product(token)
                wants_operand = self._read_operand(token)
            previous = token
        if wants_operand:
            after = f" after {quoted(previous.text)}" if previous else ""
            raise InputError(f"a number is missing{after}")
        self._reduce()
        if self._pending:
            raise InputError("a bracket is never closed")
        return self._operands.pop().value

    def _read_operand(self, token: Token) -> bool:
        """Take a token where a value must start, and say whether that value is still wanted."""
        if token.kind == "number":
            value, fmt = read_literal(token.text)
            self._push(fmpq_poly([value]), "int" if token.text.isdigit() else fmt)
            return False
        if token.text in self.arity:
            self._open(_Group("(", token.text))
        elif token.kind == "name":
            self._push(self.name(token.text))
            return False
        elif token.text in BRACKETS:
            self._open(_Group(token.text))
        elif token.text == "-":
            self._pending.append("negate")
        elif token.text != "+":
            raise InputError(f"expected a number, not {quoted(token.text)}")
        return True

    def _read_operator(self, sign: str) -> bool:
        """Take a sign that follows a value, and say whether another value must follow."""
        if sign == "!":
            self._push(_factorial(self._operands.pop().value))
            return False
        if sign in BRACKETS.values():
            self._close(sign)
            return False
        if sign == ",":
            self._reduce()
            group = self._pending[-1] if self._pending else None
            if not (isinstance(group, _Group) and group.function):
                raise InputError(
                    "a comma inside an expression is ambiguous: write a decimal point, "
                    "or a flat list of numbers"
                )
            group.arguments += 1
        elif sign in _PRECEDENCE:
            self._reduce(_PRECEDENCE[sign] + (sign == "^"))  # Powers group from the right.
            self._pending.append(sign)
        else:
            raise InputError(f"cannot read the character {quoted(sign)}")
        return True

    def _imply_product(self, token: Token) -> None:
        if token.kind == "number":
            raise InputError(f"an operator or a comma is missing before {quoted(token.text)}")
        self._reduce(_PRECEDENCE["negate"])
        after_division = self._pending[-1:] == ["/"]
        self._reduce(_PRECEDENCE["*"])
        self._pending.append("juxtapose" if after_division else "*")

    def may_follow_division(self, factor: fmpq_poly) -> bool:
        """Whether 1/2 a can only mean (1/2)·a, because 1/(2a) would make no sense here."""
        return False

    def _open(self, group: _Group) -> None:
        if sum(isinstance(each, _Group) for each in self._pending) >= MAX_NESTING:
            raise InputError(f"brackets are nested too deeply: the limit is {MAX_NESTING}")
        self._pending.append(group)

    def _close(self, bracket: str) -> None:
        self._reduce()
        group = self._pending.pop() if self._pending else None
        if not isinstance(group, _Group) or BRACKETS[group.bracket] != bracket:
            raise InputError(f"the bracket {quoted(bracket)} matches no opening bracket")
        if group.function:
            count = self.arity[group.function]
            if group.arguments != count:
                raise InputError(f"{group.function} takes {count} argument{'s' * (count > 1)}")
            arguments = [self._operands.pop().value for _ in range(count)]
            self._push(self.call(group.function, arguments[::-1]))

    def _reduce(self, precedence: int = 0) -> None:
        """Apply the pending operators that bind at least this tightly, back to an open bracket."""
        while self._pending and isinstance(operator := self._pending[-1], str):
            if _PRECEDENCE.get(operator, _PRECEDENCE["*"]) < precedence:
                return
            self._pending.pop()
            right = self._operands.pop()
            if operator == "negate":
                self._push(-right.value, right.ctype)
            else:
                self._apply(operator, self._operands.pop(), right)

    def _apply(self, operator: str, left: _Operand, right: _Operand) -> None:
        if operator == "juxtapose" and not self.may_follow_division(right.value):
            raise InputError("a product after a division is ambiguous: write * or add brackets")
        if operator == "^":
            self._push(_power(left.value, right.value))
            return
        if operator in "+-":
            value = left.value + right.value if operator == "+" else left.value - right.value
        else:
            value = _product(left.value, _inverse(right.value) if operator == "/" else right.value)
        ctypes = {left.ctype, right.ctype} - {"int"} or {"int"}
        ctype = ctypes.pop() if len(ctypes) == 1 else None
        if isinstance(ctype, FloatFormat):
            value = fmpq_poly([rounded_to(ctype, value[0])])
        self._push(value, ctype)

    def _push(self, value: fmpq_poly, ctype: FloatFormat | Literal["int"] | None = None) -> None:
        bits = height(value)
        check_size(value.degree(), bits)
        self._work += bits * value.length()
        if self._work > _MAX_WORK:
            raise InputError("the expression has too many large terms: give its coefficients")
        self._operands.append(_Operand(value, ctype))


def _product(left: fmpq_poly, right: fmpq_poly) -> fmpq_poly:
    check_size(left.degree() + right.degree(), 0)
    return left * right


def _inverse(value: fmpq_poly) -> fmpq_poly:
    if value.degree() > 0:
        raise InputError("a divisor must be a plain number")
    if value.is_zero():
        raise InputError("division by zero")
    return fmpq_poly([1 / value[0]])


def _integer(value: fmpq_poly, role: str, limit: int) -> int:
    if value.degree() > 0 or value.denom() != 1:
        raise InputError(f"{role} must be a whole number")
    if abs(value[0]) > limit:
        raise InputError(f"{role} is past the limit of {limit:,}")
    return int(value[0].p)


def _power(base: fmpq_poly, exponent: fmpq_poly) -> fmpq_poly:
    n = _integer(exponent, "an exponent", MAX_EXPONENT)
    if n < 0:
        base, n = _inverse(base), -n
    check_size(base.degree() * n, (height(base) - 1) * n)
    return base**n


def _factorial(value: fmpq_poly) -> fmpq_poly:
    n = _integer(value, "the argument of a factorial", 900)
    if n < 0:
        raise InputError("a negative number has no factorial")
    return fmpq_poly([fmpz.fac_ui(n)])

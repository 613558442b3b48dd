"""An expression at one order, as a quotient on each piece of the line.

Every expression of the language is continuous wherever it has a value, and those points form an
open set. So the quotient on a stretch is also right at each end of it that has a value.
"""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce

from flint import fmpq, fmpq_poly, fmpz

from taylorcert.errors import InputError, quoted
from taylorcert.exact.polynomials import horner, scaled_taylor_coefficients
from taylorcert.parsing.expansion import MAX_DEGREE, MAX_FACTORIAL, TooLarge, check_size
from taylorcert.parsing.language import EXPONENTIALS, linear
from taylorcert.parsing.printing import text_of
from taylorcert.parsing.tokens import MAX_EXPONENT
from taylorcert.parsing.tree import Node
from taylorcert.prover.quotients import Quotient, height
from taylorcert.signs.exp_polynomials import RING, X, lift
from taylorcert.signs.line import Line
from taylorcert.signs.partition import Partition
from taylorcert.signs.tables import Signs

_ARITHMETIC: dict[str, Callable[..., Quotient]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "neg": operator.neg,
}
_HALF = Quotient.number(fmpq(1, 2))


@dataclass(frozen=True)
class NoValue:
    """Why an expression has no value: `template` has a place for the `culprit`."""

    template: str
    culprit: Node


Piece = Quotient | NoValue
Pieces = Partition[Piece]


def common_rate(trees: Iterable[Node]) -> fmpq:
    """The greatest r such that every exponential is a whole power of e^(r·x) on each side of 0."""
    forms = [linear(node.args[0]) for tree in trees for node in tree if node.op in EXPONENTIALS]
    slopes = [form.x + side * form.abs_x for form in forms for side in (-1, 1)]
    return reduce(fmpq.gcd, slopes, fmpq(0)) or fmpq(1)


class Evaluator:
    """Turns trees into pieces on a line, with a number for n. Without one, n stands for x."""

    def __init__(self, line: Line, n: int | None) -> None:
        self.line, self._n = line, n

    def __call__(self, tree: Node) -> Pieces:
        return tree.fold(self._visit)

    def combine(self, function: Callable[..., Piece], *operands: Pieces) -> Pieces:
        """Apply a function cell by cell. Where an operand has no value, nor has the result."""
        done: dict[tuple[int, ...], Piece] = {}

        def apply(values: tuple[Piece, ...]) -> Piece:
            key = tuple(map(id, values))
            if key not in done:
                gaps = [each for each in values if isinstance(each, NoValue)]
                done[key] = gaps[0] if gaps else function(*values)
            return done[key]

        if all(each.is_uniform for each in operands):
            return self.line.constant(apply(tuple(each.values[0] for each in operands)))
        return self.line.overlay(operands).map(apply).simplified()

    def signs(self, value: Quotient) -> Signs:
        """Right wherever the quotient's bottom is not 0."""
        if value.bottom.is_one():
            return self.line.signs(value.top)
        top, bottom = self.line.signs(value.top), self.line.signs(value.bottom)
        return self.line.overlay([top, bottom]).map(lambda pair: pair[0] * pair[1])

    def _visit(self, node: Node, args: list[Pieces]) -> Pieces:
        match node.op, args:
            case "number", []:
                return self.line.constant(Quotient.number(node.value))
            case "n", [] if self._n is not None:
                return self.line.constant(Quotient.number(self._n))
            case _, []:
                return self.line.constant(Quotient(X))
            case "/", [a, b]:
                return self.combine(operator.mul, a, self._inverse(b, node.args[1]))
            case "^", [a, b]:
                return self._power(node, a, b.values[0])
            case "abs", [a]:
                return self._by_sign(a, self.signs, lambda value: (-value, value, value))
            case "factorial", [a]:
                return self.combine(lambda k: self._factorial(node, k), a)
            case "f", [order, a]:
                return self.combine(lambda k, value: self._taylor(node, k, value), order, a)
            case "diff", [a, _]:
                for _ in range(int(linear(node.args[1]).constant)):
                    a = self._derivative(a, node)
                return a
            case op, [a] if op in EXPONENTIALS:
                return self.combine(lambda value: self._exponential(op, value), a)
        return self.combine(_ARITHMETIC[node.op], *args)

    def _by_sign(
        self,
        pieces: Pieces,
        signs: Callable[[Quotient], Signs],
        choices: Callable[[Quotient], tuple[Piece, Piece, Piece]],
    ) -> Pieces:
        """Of each quotient's three choices, the one for a negative, zero or positive sign."""

        def split(value: Piece) -> Pieces:
            if isinstance(value, NoValue):
                return self.line.constant(value)
            options = choices(value)
            return signs(value).map(lambda sign: options[sign + 1]).simplified()

        return self.line.refine(pieces, split)

    def _inverse(self, pieces: Pieces, divisor: Node) -> Pieces:
        gap = NoValue("the divisor {} is 0", divisor)

        def choices(value: Quotient) -> tuple[Piece, Piece, Piece]:
            inverse = gap if value.top.is_zero() else value.inverse()
            return inverse, gap, inverse

        return self._by_sign(pieces, lambda value: self.line.signs(value.top), choices)

    def _power(self, node: Node, base: Pieces, exponent: Piece) -> Pieces:
        if isinstance(exponent, NoValue):
            return self.line.constant(exponent)
        k = self._whole(exponent, node.args[1], MAX_EXPONENT)
        base = self._inverse(base, node.args[0]) if k < 0 else base
        return self.combine(lambda value: value ** abs(k), base)

    def _factorial(self, node: Node, count: Quotient) -> Piece:
        k = self._whole(count, node.args[0], MAX_FACTORIAL)
        if k < 0:
            return NoValue("{} is the factorial of a negative number", node)
        return Quotient.number(fmpz.fac_ui(k))

    def _taylor(self, node: Node, order: Quotient, argument: Quotient) -> Piece:
        k = self._whole(order, node.args[0], MAX_DEGREE)
        if k < 0:
            return NoValue("{} has a negative order", node)
        scaled = scaled_taylor_coefficients(k)
        in_e, in_x = argument.top.degrees()
        check_size(in_x * k, (height(argument.top) - 1) * k)
        if argument.bottom.is_one() and in_e == 0:
            return Quotient(lift(fmpq_poly(scaled, scaled[0])).compose(RING.gen(0), argument.top))
        return horner([Quotient.number(fmpq(c, scaled[0])) for c in scaled], argument)

    def _exponential(self, function: str, argument: Quotient) -> Quotient:
        slope = argument.top.leading_coefficient()
        if argument != Quotient(slope * X):  # As in exp(x - abs(x)) it may be 0, but nothing else.
            raise AssertionError("the language allows only multiples of x")
        up = Quotient.power_of_e(int(slope / self.line.rate))
        if function == "exp":
            return up
        odd, even = up - up.inverse(), up + up.inverse()
        return odd / even if function == "tanh" else (odd if function == "sinh" else even) * _HALF

    def _derivative(self, pieces: Pieces, node: Node) -> Pieces:
        """Where two pieces meet, there is a derivative if their slopes agree."""
        slopes = self.combine(lambda value: value.derivative(self.line.rate), pieces)
        corner = NoValue("{} does not exist at a corner", node)
        joints: list[tuple[Piece, Quotient | None]] = [(value, None) for value in slopes.values]
        for i in range(2, len(joints) - 1, 2):
            left, here, right = slopes.values[i - 1 : i + 2]
            if isinstance(here, Quotient):
                assert isinstance(left, Quotient) and isinstance(right, Quotient)
                joints[i] = left, left - right

        def split(joint: tuple[Piece, Quotient | None]) -> Pieces:
            slope, jump = joint
            if jump is None:
                return self.line.constant(slope)
            return self.line.signs(jump.top).map(lambda sign: corner if sign else slope)

        return self.line.refine(Partition(slopes.points, joints), split)

    def _whole(self, value: Quotient, node: Node, limit: int) -> int:
        number = value.constant
        if number.q == 1 and abs(number) <= limit:
            return int(number)
        culprit = quoted(text_of(node)) + ("" if self._n is None else f" at n = {self._n}")
        if number.q != 1:
            raise InputError(f"{culprit} must be a whole number, but is {quoted(number)}")
        raise TooLarge(f"{culprit} is past the limit of {limit:,}")

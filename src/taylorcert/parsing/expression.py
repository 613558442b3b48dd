"""The one parser, from tokens to a tree. It serves polynomials, numbers and claims.

This is Dijkstra's shunting yard. It has no recursion, so Horner's form of any degree fits.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FloatFormat
from taylorcert.parsing.expansion import expand
from taylorcert.parsing.tokens import Token, read_literal, rounded_to
from taylorcert.parsing.tree import Node, number

MAX_NESTING = 1_100

BRACKETS = {"(": ")", "[": "]", "{": "}"}
ARITHMETIC = ("pow", "powf", "fma", "fmaf", "factorial")

_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "juxtapose": 2, "neg": 3, "^": 4}
_OPS = {"pow": "^", "powf": "^", "fmaf": "fma", "ln": "log", "Abs": "abs", "fabs": "abs"}
_ARGUMENTS = {"^": (2,), "fma": (3,), "f": (2,), "diff": (2, 3)}


@dataclass(frozen=True)
class Vocabulary:
    """The names that one kind of text may use, and what to tell whoever uses another."""

    advice: str
    variables: Collection[str] = ()
    functions: Collection[str] = ARITHMETIC
    divides_by_variables: bool = False  # If not, 1/2x can only mean x/2.

    def refusal(self, name: str) -> InputError:
        return InputError(f"cannot read the name {quoted(name)}: {self.advice}")


class _Operand(NamedTuple):
    node: Node
    # The type that C gives a constant, where that changes its value: 1.0f/6 is a float32.
    ctype: FloatFormat | Literal["int"] | None = None


@dataclass
class _Group:
    """An open bracket, and the function that it belongs to."""

    closer: str
    function: str | None = None
    arguments: int = 1


def parse(tokens: Sequence[Token], vocabulary: Vocabulary) -> Node:
    """The tree of one expression. Nothing is executed."""
    return _Parser(vocabulary).parse(tokens)


def depths(tokens: Sequence[Token]) -> list[int]:
    """How many brackets are open just before each token."""
    found, depth = [], 0
    for token in tokens:
        found.append(depth)
        depth += (token.text in BRACKETS) - (token.text in BRACKETS.values())
    return found


class _Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._operands: list[_Operand] = []
        self._pending: list[str | _Group] = []
        self._groups: list[_Group] = []
        self._doubtful_bars: set[int] = set()  # The depths at which a closing bar may open instead.

    def parse(self, tokens: Sequence[Token]) -> Node:
        wants_operand = True
        previous = None
        for token in tokens:
            if previous and previous.text in self._vocabulary.functions:
                if token.text != "(":
                    raise InputError(f"{previous.text} needs round brackets after it")
            elif wants_operand:
                wants_operand = self._read_operand(token)
            elif self._starts_value(token):
                assert previous
                self._imply_product(previous, token)
                wants_operand = self._read_operand(token)
            elif previous and previous.text == token.text == "!":
                raise InputError("'!!' is ambiguous: write the number itself")
            else:
                wants_operand = self._read_operator(token.text)
            previous = token
        if wants_operand:
            after = f" after {quoted(previous.text)}" if previous else ""
            raise InputError(f"a number is missing{after}")
        self._reduce()
        if self._pending:
            raise InputError("a bracket is never closed")
        return self._operands.pop().node

    def _starts_value(self, token: Token) -> bool:
        if token.text == "|":
            return not (self._groups and self._groups[-1].closer == "|")
        return token.kind != "sign" or token.text in BRACKETS

    def _read_operand(self, token: Token) -> bool:
        """Take a token where a value must start, and say whether that value is still wanted."""
        text, vocabulary = token.text, self._vocabulary
        if token.kind == "number":
            value, fmt = read_literal(text)
            self._operands.append(_Operand(number(value), "int" if text.isdigit() else fmt))
            return False
        if text in vocabulary.variables:
            self._operands.append(_Operand(Node(text)))
            return False
        if text in vocabulary.functions:
            self._open(_Group(")", text))
        elif token.kind == "name":
            raise vocabulary.refusal(text)
        elif text in BRACKETS:
            self._open(_Group(BRACKETS[text]))
        elif text == "|" and "abs" in vocabulary.functions:
            self._open(_Group("|", "abs"))
        elif text == "-":
            self._pending.append("neg")
        elif text != "+":
            raise InputError(f"expected a number, not {quoted(text)}")
        return True

    def _read_operator(self, sign: str) -> bool:
        """Take a sign that follows a value, and say whether another value must follow."""
        if sign == "!":
            self._push("factorial", self._operands.pop().node)
            return False
        if sign in (*BRACKETS.values(), "|"):
            self._close(sign)
            return False
        if sign == ",":
            self._reduce()
            if not (self._groups and self._groups[-1].function):
                raise InputError(
                    "a comma inside an expression is ambiguous: write a decimal point, "
                    "or a flat list of numbers"
                )
            self._groups[-1].arguments += 1
        elif sign in _PRECEDENCE:
            self._reduce(_PRECEDENCE[sign] + (sign == "^"))  # Powers group from the right.
            self._pending.append(sign)
        else:
            raise InputError(f"cannot read the character {quoted(sign)}")
        return True

    def _imply_product(self, previous: Token, token: Token) -> None:
        if token.kind == "number":
            raise InputError(f"an operator or a comma is missing before {quoted(token.text)}")
        in_exponent = "^" in self._pending[-1:] or self._pending[-2:] == ["^", "neg"]
        if in_exponent and previous.kind != "sign" and not token.space:
            is_of_e = self._operands[-2].node.op == "e"
            if token.text == "n" or (is_of_e and token.text == "x"):
                example = "e^(2*x)" if is_of_e else "x^(2*n)"
                raise InputError(
                    f"a product in an exponent is ambiguous: add brackets, as in {example}"
                )
        if previous.text == "|" != token.text:
            self._doubtful_bars.add(len(self._groups))
        elif token.text == "|" and len(self._groups) in self._doubtful_bars:
            raise InputError("bars as in |a|b|c| are ambiguous: write abs(...), or * in products")
        self._reduce(_PRECEDENCE["neg"])
        after_division = self._pending[-1:] == ["/"]
        self._reduce(_PRECEDENCE["*"])
        self._pending.append("juxtapose" if after_division else "*")

    def _open(self, group: _Group) -> None:
        if len(self._groups) >= MAX_NESTING:
            raise InputError(f"brackets are nested too deeply: the limit is {MAX_NESTING:,}")
        self._pending.append(group)
        self._groups.append(group)

    def _close(self, bracket: str) -> None:
        self._reduce()
        if not self._groups or self._groups[-1].closer != bracket:
            raise InputError(f"the bracket {quoted(bracket)} matches no opening bracket")
        self._pending.pop()
        group = self._groups.pop()
        if not group.function:
            return
        op = _OPS.get(group.function, group.function)
        counts = _ARGUMENTS.get(op, (1,))
        if group.arguments not in counts:
            wanted = " or ".join(map(str, counts))
            raise InputError(f"{group.function} takes {wanted} argument{'s' * (counts != (1,))}")
        arguments = [self._operands.pop().node for _ in range(group.arguments)][::-1]
        if op == "diff":
            if arguments[1].op != "x":
                raise InputError("diff differentiates by x, as in diff(f(n, x), x, 2)")
            arguments = [arguments[0], *(arguments[2:] or [number(1)])]
        self._push(op, *arguments)

    def _reduce(self, precedence: int = 0) -> None:
        """Apply the pending operators that bind at least this tightly, back to an open bracket."""
        while self._pending and isinstance(operator := self._pending[-1], str):
            if _PRECEDENCE[operator] < precedence:
                return
            self._pending.pop()
            right = self._operands.pop()
            if operator == "neg":
                self._operands.append(_Operand(Node("neg", (right.node,)), right.ctype))
            else:
                self._apply(operator, self._operands.pop(), right)

    def _apply(self, operator: str, left: _Operand, right: _Operand) -> None:
        if operator == "^":
            self._push("^", left.node, right.node)
            return
        if operator == "juxtapose":
            if self._vocabulary.divides_by_variables or not right.node.variables:
                raise InputError("a product after a division is ambiguous: write * or add brackets")
            operator = "*"
        node = Node(operator, (left.node, right.node))
        ctypes = {left.ctype, right.ctype} - {"int"} or {"int"}
        ctype = ctypes.pop() if len(ctypes) == 1 else None
        if isinstance(ctype, FloatFormat):
            node = number(rounded_to(ctype, expand(node)[0]))
        self._operands.append(_Operand(node, ctype))

    def _push(self, op: str, *arguments: Node) -> None:
        if op == "^" and arguments[0].op == "e":
            op, arguments = "exp", arguments[1:]
        self._operands.append(_Operand(Node(op, arguments)))

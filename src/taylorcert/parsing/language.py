"""What a claim may contain. Whatever else parses is refused here, by name."""

from typing import NamedTuple

from flint import fmpq, fmpq_poly

from taylorcert.errors import InputError, quoted
from taylorcert.parsing.expansion import MAX_DEGREE, apply, check_size, whole_number
from taylorcert.parsing.expression import Vocabulary
from taylorcert.parsing.printing import text_of
from taylorcert.parsing.tokens import MAX_EXPONENT
from taylorcert.parsing.tree import Node

EXPONENTIALS = ("exp", "sinh", "cosh", "tanh")
VOCABULARY = Vocabulary(
    "a claim is made of x, n, numbers, f, exp, sinh, cosh, tanh, abs and diff",
    variables=("x", "n", "e"),
    functions=(*EXPONENTIALS, "f", "diff", "abs", "Abs", "fabs", "pow", "factorial"),
    divides_by_variables=True,
)

_ZERO, _ONE = fmpq(0), fmpq(1)


class Linear(NamedTuple):
    """constant + x·x + abs_x·|x| + n·n, with these coefficients."""

    constant: fmpq = _ZERO
    x: fmpq = _ZERO
    abs_x: fmpq = _ZERO
    n: fmpq = _ZERO

    @property
    def is_constant(self) -> bool:
        return not any(self[1:])

    def times(self, factor: fmpq) -> "Linear":
        return Linear(*(factor * each for each in self))


def linear(tree: Node) -> Linear:
    """The argument of an exponential, the order of an f or the count of a diff, once checked."""
    form = tree.fold(_linear)
    assert form is not None
    return form


def check_language(tree: Node) -> None:
    def visit(node: Node, forms: list[Linear | None]) -> Linear | None:
        if fault := _fault(node, forms):
            raise InputError(f"{quoted(text_of(node))} is outside the language: {fault}")
        form = _linear(node, forms)
        check_size(0, max(each.height_bits() for each in form or [_ZERO]))
        return form

    tree.fold(visit)


def _fault(node: Node, forms: list[Linear | None]) -> str | None:
    match node.op, forms:
        case "e", []:
            return "e may only be raised to a multiple of x"
        case op, [argument] if op in EXPONENTIALS:
            if argument is None or argument.constant or "n" in node.variables:
                return f"{op} takes a rational multiple of x or of abs(x)"
        case "^", [_, exponent]:
            if "x" in node.args[1].variables:
                return "only e may be raised to a power that depends on x"
            if not node.args[1].variables and not _is_whole(exponent):
                return "an exponent must be a whole number"
            if exponent is not None and exponent.is_constant:
                whole_number(fmpq_poly([exponent.constant]), "an exponent", MAX_EXPONENT)
        case "factorial", [argument]:
            if "x" in node.variables or not (node.variables or _is_whole(argument, 0)):
                return "a factorial takes a whole number that is not negative, and may use n"
        case "f", [order, argument]:
            return _fault_of_f(node, order, argument)
        case "diff", [_, times]:
            if times is None or node.args[1].variables or not _is_whole(times, 0):
                return "the number of derivatives must be a whole number"
            whole_number(fmpq_poly([times.constant]), "the number of derivatives", MAX_DEGREE)
    return None


def _fault_of_f(node: Node, order: Linear | None, argument: Linear | None) -> str | None:
    if order is not None and not node.args[0].variables and _is_whole(order, 0):
        whole_number(fmpq_poly([order.constant]), "an order", MAX_DEGREE)
        return None
    if order is None or node.args[0].variables != {"n"} or order.n != 1 or order.constant.q != 1:
        return "an order is a whole number k, or n + k or n - k; the conditions may say 'even n'"
    if argument not in (Linear(x=_ONE), Linear(x=-_ONE)):
        return "with n in the order, f takes x or -x"
    return None


def _is_whole(form: Linear | None, least: int | None = None) -> bool:
    if form is None or not form.is_constant or form.constant.q != 1:
        return False
    return least is None or bool(form.constant >= least)


def _linear(node: Node, forms: list[Linear | None]) -> Linear | None:
    parts = [form for form in forms if form is not None]
    if len(parts) < len(forms):
        return None
    match node.op, parts:
        case "x" | "n", []:
            return Linear(**{node.op: _ONE})
        case "number", []:
            return Linear(node.value)
        case "neg", [a]:
            return a.times(-_ONE)
        case "+" | "-", [a, b]:
            return Linear(*(p + q if node.op == "+" else p - q for p, q in zip(a, b, strict=True)))
        case "*", [a, b] if a.is_constant or b.is_constant:
            return b.times(a.constant) if a.is_constant else a.times(b.constant)
        case "/", [a, b] if b.is_constant and b.constant:
            return a.times(1 / b.constant)
        case "abs", [a] if not a.n and sum(map(bool, a)) <= 1:
            return Linear(abs(a.constant), abs_x=abs(a.x + a.abs_x))
        case "^" | "factorial", _ if not node.variables:
            return Linear(apply(node, [fmpq_poly([part.constant]) for part in parts])[0])
    return None

"""An expression as text that reads back to the same value, and as LaTeX."""

from typing import NamedTuple

from flint import fmpq

from taylorcert.balls.notation import exact_text
from taylorcert.parsing.tree import Node

_SUM, _PRODUCT, _POWER, _ATOM = range(4)


class _Printed(NamedTuple):
    text: str
    binding: int = _ATOM


def text_of(tree: Node) -> str:
    """With every product written out, and brackets only where they are needed."""
    return tree.fold(_text).text


def latex_of(tree: Node) -> str:
    return tree.fold(_latex).text


def number_text(value: fmpq) -> str:
    """A rational without loss, as a decimal or a fraction."""
    text = exact_text(value)
    return str(value) if "x" in text else text


def number_latex(text: str) -> str:
    r"""The text of a number, in LaTeX.

    >>> print(number_latex("-1/3"), number_latex("2.5e-7"))
    -\frac{1}{3} 2.5\cdot 10^{-7}
    """
    if "/" in text:
        top, bottom = text.removeprefix("-").split("/")
        return "-" * text.startswith("-") + rf"\frac{{{top}}}{{{bottom}}}"
    digits, _, exponent = text.replace("inf", r"\infty").partition("e")
    return rf"{digits}\cdot 10^{{{exponent}}}" if exponent else digits


def _text(node: Node, parts: list[_Printed]) -> _Printed:
    def at_least(binding: int, part: _Printed) -> str:
        return part.text if part.binding >= binding else f"({part.text})"

    match node.op, parts:
        case "number", []:
            text = number_text(node.value)
            return _Printed(text, _SUM if text[0] == "-" else _PRODUCT if "/" in text else _ATOM)
        case name, []:
            return _Printed(name)
        case "neg", [a]:
            return _Printed(f"-{at_least(_PRODUCT, a)}", _SUM)
        case "+" | "-", [a, b]:
            return _Printed(f"{a.text} {node.op} {at_least(_PRODUCT, b)}", _SUM)
        case "*" | "/", [a, b]:
            binding = _SUM if node.args[0].op == "neg" else _PRODUCT
            return _Printed(f"{at_least(binding, a)}{node.op}{at_least(_POWER, b)}", binding)
        case "^", [a, b]:
            return _Printed(f"{at_least(_ATOM, a)}^{at_least(_ATOM, b)}", _POWER)
        case "factorial", [a]:
            return _Printed(f"{at_least(_ATOM, a)}!", _POWER)
        case "diff", [a, times]:
            return _Printed(f"diff({a.text}, x, {times.text})")
    return _Printed(f"{node.op}({', '.join(part.text for part in parts)})")


def _latex(node: Node, parts: list[_Printed]) -> _Printed:
    def at_least(binding: int, part: _Printed) -> str:
        return part.text if part.binding >= binding else rf"\left({part.text}\right)"

    match node.op, parts:
        case "number", []:
            text = number_latex(number_text(node.value))
            return _Printed(text, _SUM if text[0] == "-" else _PRODUCT if "\\" in text else _ATOM)
        case name, []:
            return _Printed(name)
        case "neg", [a]:
            return _Printed(f"-{at_least(_PRODUCT, a)}", _SUM)
        case "+" | "-", [a, b]:
            return _Printed(f"{a.text} {node.op} {at_least(_PRODUCT, b)}", _SUM)
        case "*", [a, b]:
            binding = _SUM if node.args[0].op == "neg" else _PRODUCT
            right = at_least(_PRODUCT, b)
            sign = r" \cdot " if right[0].isdigit() or right.startswith(r"\frac") else r"\,"
            return _Printed(at_least(binding, a) + sign + right, binding)
        case "/", [a, b]:
            return _Printed(rf"\frac{{{a.text}}}{{{b.text}}}", _POWER)
        case "^", [a, b]:
            return _Printed(f"{at_least(_ATOM, a)}^{{{b.text}}}", _POWER)
        case "factorial", [a]:
            return _Printed(f"{at_least(_ATOM, a)}!", _POWER)
        case "exp", [a]:
            return _Printed(f"e^{{{a.text}}}", _POWER)
        case "abs", [a]:
            return _Printed(rf"\left|{a.text}\right|")
        case "f", [order, a]:
            return _Printed(f"f_{{{order.text}}}({a.text})")
        case "diff", [a, times]:
            power = "" if times.text == "1" else f"^{{{times.text}}}"
            return _Printed(rf"\frac{{d{power}}}{{dx{power}}}\left({a.text}\right)", _PRODUCT)
    return _Printed(rf"\{node.op}\left({parts[0].text}\right)")

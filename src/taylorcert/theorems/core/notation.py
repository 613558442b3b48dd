"""Statements as text and as LaTeX, rendered from the very expressions that were checked."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from math import lcm
from typing import Any

from sympy import Abs, Basic, Expr, exp, oo
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from taylorcert.theorems.core.statements import IS_C1, LEADS, TENDS, Statement
from taylorcert.theorems.core.terms import (
    Opaque,
    OrderSymbol,
    dkf,
    p,
    p_clamped,
    softmax_of,
    total,
    vector,
    x_star,
)


@dataclass(frozen=True)
class _Argument:
    """An argument in a template: `:sub` sets it as a subscript, `:group` brackets a sum."""

    term: Basic
    text: str

    def __format__(self, style: str) -> str:
        if style == "sub" and not self.text.isalnum():
            return f"{{{self.text.replace(' ', '')}}}"
        negative = self.text.startswith("-")
        return (
            f"({self.text})" if style == "group" and (self.term.is_Add or negative) else self.text
        )


def _fill(term: Opaque, template: str, show: Callable[[Basic], str]) -> str:
    if isinstance(term, softmax_of) and term.args[2] == 0:
        template = template[: template.index("{1}")] + "{1})"
    if isinstance(term, p | p_clamped) and not isinstance(term.args[0], OrderSymbol):
        template += "^{{({0})}}"  # The order goes without saying only where it is n.
    return template.format(*(_Argument(part, show(part)) for part in term.args))


def _vector(term: vector) -> str:
    below = lcm(*(entry.q for entry in term.args))
    entries = ", ".join(str(entry * below) for entry in term.args)
    return f"[{entries}]" if below == 1 else f"[{entries}]/{below}"


class _TermOrder:
    """Sums as people write them: what is subtracted comes last, and functions come first."""

    def _as_ordered_terms(self, term: Expr, order: object = None) -> list[Expr]:
        return sorted(
            term.as_ordered_terms(),
            key=lambda each: (each.could_extract_minus_sign(), not isinstance(each, Opaque)),
        )


class _Plain(_TermOrder, StrPrinter):
    def _print(self, term: Any, **options: Any) -> str:
        if isinstance(term, dkf) and term.args[2] == 2:
            return _fill(term, "f_{0:sub}″({1})", self._print)
        if isinstance(term, Opaque):
            return (
                _vector(term) if isinstance(term, vector) else _fill(term, term.plain, self._print)
            )
        return super()._print(term, **options)

    def _tight(self, term: Expr) -> str:
        bare = term.is_Symbol or isinstance(term, Abs) or (term.is_Integer and term >= 0)
        return self._print(term) if bare else f"({self._print(term)})"

    def _print_Pow(self, term: Expr) -> str:
        if term.exp == -1:
            return f"1/{self.parenthesize(term.base, PRECEDENCE['Mul'])}"
        return f"{self._tight(term.base)}^{self._tight(term.exp)}"

    def _print_OrderSymbol(self, term: OrderSymbol) -> str:
        return "n"

    def _print_exp(self, term: exp) -> str:
        return f"e^{self._tight(term.args[0])}"

    def _print_factorial(self, term: Expr) -> str:
        return f"{self._tight(term.args[0])}!"

    def _print_Derivative(self, term: Expr) -> str:
        text = self._print(term.expr)
        for variable in term.variables:
            text = f"d({text})/d{variable}"
        return text

    def _print_Abs(self, term: Abs) -> str:
        return f"|{self._print(term.args[0])}|"

    def _print_Exp1(self, term: Expr) -> str:
        return "e"

    def parenthesize(self, term: Any, level: int, strict: bool = False) -> str:
        if isinstance(term, total):
            return f"({self._print(term)})"
        return super().parenthesize(term, level, strict)

    def doprint(self, term: Basic) -> str:
        text = {oo: "+∞", -oo: "-∞"}.get(term) or super().doprint(term)
        return text.translate(str.maketrans("*∗-", "·*−"))


class _Latex(_TermOrder, LatexPrinter):
    def _print(self, term: Any, **options: Any) -> str:
        if not isinstance(term, Opaque):
            return r"+\infty" if term is oo else super()._print(term, **options)
        text = _vector(term) if isinstance(term, vector) else _fill(term, term.latex, self._print)
        if isinstance(term, dkf) and term.args[2] == 2:
            text = _fill(term, "f_{{{0}}}''({1})", self._print)
        if "exp" not in options:
            return text
        return f"({text})^{{{options['exp']}}}"

    def _print_OrderSymbol(self, term: OrderSymbol) -> str:
        return "n"

    def _needs_mul_brackets(self, term: Expr, first: bool = False, last: bool = False) -> bool:
        return isinstance(term, total) or super()._needs_mul_brackets(term, first, last)

    def _print_Pow(self, term: Expr) -> str:
        if isinstance(term.base, x_star):
            return f"({self._print(term.base)})^{{{self._print(term.exp)}}}"
        return super()._print_Pow(term)

    def _print_Derivative(self, term: Expr) -> str:
        slopes = "".join(rf"\frac{{d}}{{d{variable}}}" for variable in term.variables)
        return rf"{slopes}\left({self._print(term.expr)}\right)"


@dataclass(frozen=True)
class Notation:
    """One way of writing statements. `math` wraps a formula to stand among words."""

    term: Callable[[Basic], str]
    signs: dict[str, str]
    math: str

    def statement(self, statement: Statement) -> str:
        return self.statements([statement])

    def statements(self, statements: Iterable[Statement]) -> str:
        """Statements on one line, with the range of n said once for each run that shares it."""
        return "; ".join(
            scope + "; ".join(map(self.unscoped, group))
            for scope, group in groupby(statements, self.scope)
        )

    def scope(self, statement: Statement) -> str:
        for n in statement.orders:
            parity = "" if n.stride == 1 else "odd " if n.first % 2 else "even "
            return f"for {parity}{self._formula('n', '≥', n.first)}: "
        return ""

    def unscoped(self, statement: Statement) -> str:
        conditions = " and ".join(map(self.unscoped, statement.given))
        return (f"if {conditions} then " if conditions else "") + self._comparison(statement)

    def _comparison(self, statement: Statement) -> str:
        left = self.term(statement.left)
        if statement.relation == TENDS:
            limit, variable, end = map(self.term, statement.right)
            return f"{self._formula(left, TENDS, limit)} as {self._formula(variable, TENDS, end)}"
        if statement.relation == LEADS:
            c, scale, end = statement.right
            rest = f"+ o({self.term(scale)})"
            leading = self._formula(left, "=", self.term(c * scale), rest)
            return f"{leading} as {self._formula('x', TENDS, '0⁺' if end == 0 else self.term(end))}"
        right = self.term(statement.right)
        if statement.relation == IS_C1:
            return f"{self._formula(left)} is {self._formula(IS_C1)} in {self._formula(right)}"
        return self._formula(left, statement.relation, right)

    def _formula(self, *parts: object) -> str:
        return self.math.format(" ".join(self.signs.get(str(part), str(part)) for part in parts))


PLAIN = Notation(lambda term: _Plain().doprint(term), {}, "{}")
LATEX = Notation(
    lambda term: _Latex().doprint(term),
    {"≠": r"\ne", "≤": r"\le", "≥": r"\ge", TENDS: r"\to", IS_C1: "C^1", "0⁺": "0^+"},
    "${}$",
)

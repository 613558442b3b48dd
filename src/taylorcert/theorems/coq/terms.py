"""An expression in Coq's notation, with what must hold for it to have a value.

Coq's functions are total: 1/0, ln 0 and 0 - 1 on natural numbers all have values there. So each
divisor, logarithm and derivative adds an obligation, and an order that may be negative is refused.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sympy import Abs, Add, Basic, Derivative, Expr, Mul, exp, factorial, log

from taylorcert.theorems.core import terms
from taylorcert.theorems.core.terms import CLASSES, REALS, OrderSymbol, k

# Each function's name in Definitions.v, and its arguments' types: Natural, Real or Class.
_FUNCTIONS: Mapping[type, tuple[str, str]] = {
    exp: ("exp {0}", "R"),
    log: ("ln {0}", "R"),
    Abs: ("Rabs {0}", "R"),
    factorial: ("INR (fact {0})", "N"),
    terms.f: ("f {0} {1}", "NR"),
    terms.df: ("Derive (f {0}) {1}", "NR"),
    terms.dkf: ("Derive_n (f {0}) {2} {1}", "NRN"),
    terms.x_star: ("x_star {0}", "N"),
    terms.root: ("root {0}", "N"),
    terms.larger: ("Rmax {0} {1}", "RR"),
    terms.clamped: ("clamped {0} {1}", "NR"),
    terms.same: ("same {0} {1}", "CC"),
    terms.logit: ("{xs} {0}", "C"),
    terms.p: ("p K {xs} {0} {1}", "NC"),
    terms.p_clamped: ("p_clamped K {xs} {0} {1}", "NC"),
    terms.p_exact: ("p_exact K {xs} {0}", "C"),
    terms.p_anchored: ("p_anchored K {xs} {0} {1} {2}", "NRC"),
    terms.peak: ("peak K {0}", "N"),
    terms.shifted_max: ("shifted_max K {xs} {0}", "R"),
    type(terms.K): ("INR K", ""),
}

# How tightly a piece of text holds together.
SUM, PRODUCT, POWER, CALL, ATOM = range(5)


class NotPrintable(ValueError):
    """A statement that has no faithful form in Coq."""


class Text(NamedTuple):
    text: str
    tightness: int

    def within(self, tightness: int) -> str:
        return self.text if self.tightness >= tightness else f"({self.text})"


class Slope(NamedTuple):
    """A derivative, as Coquelicot takes it: of a function, at a point."""

    function: str
    point: str


@dataclass
class Printer:
    """Prints the expressions of one statement, and gathers their obligations."""

    row: str = "xs"  # The logits. Under a partial derivative, one of them is replaced.
    obligations: list[str] = field(default_factory=list)

    def real(self, term: Basic) -> Text:
        if term.is_Integer and term >= 0:
            return Text(str(term), ATOM)
        if term in REALS:
            return Text(term.name, ATOM)
        if isinstance(term, OrderSymbol):
            return Text("INR n", CALL)
        if isinstance(term, Add):
            return self._sum(term)
        if isinstance(term, Mul) or term.is_Rational or _is_reciprocal(term):
            return self._product(term)
        if term.is_Pow:
            return Text(f"{self.real(term.base).within(CALL)} ^ {_natural(term.exp)}", POWER)
        if isinstance(term, terms.total):
            return self._total(term.args[0])
        if slope := self.slope(term):
            self._require(f"ex_derive {slope.function} {slope.point}")
            return Text(f"Derive {slope.function} {slope.point}", CALL)
        return self._call(term)

    def row_of_numbers(self, term: Basic) -> str:
        if isinstance(term, terms.vector):
            return f"[{'; '.join(self.real(each).text for each in term.args)}]"
        if not isinstance(term, terms.softmax_of):
            raise NotPrintable(f"{term} is not a list")
        n, row, shift = term.args
        shown = self.row_of_numbers(row), self.real(shift).within(ATOM)
        return f"softmax_of {_natural(n)} {' '.join(shown)}"

    def slope(self, term: Basic) -> Slope | None:
        """The function and the point, if `term` is a derivative of an expression."""
        if isinstance(term, Derivative):
            *inner, last = term.variables
            body = Derivative(term.expr, *inner) if inner else term.expr
            variable = self.real(last).text
            return Slope(f"(fun {variable} => {self.real(body).text})", variable)
        if isinstance(term, terms.partial):
            body, by = term.args[0], self._class(term.args[1])
            self.real(body)  # Its obligations are those at the point, and not of the moved row.
            moved = Printer(f"(with_logit {self.row} {by} h)").real(body)
            if body.has(terms.partial):  # Both would call their variable h.
                raise NotPrintable("partial derivatives may not be nested")
            return Slope(f"(fun h => {moved.text})", f"({self.row} {by})")
        return None

    def _sum(self, term: Add) -> Text:
        added = [each for each in term.as_ordered_terms() if not _is_negated(each)]
        taken = [each for each in term.as_ordered_terms() if _is_negated(each)]
        text = " + ".join(self.real(each).within(PRODUCT) for each in added or [taken.pop(0)])
        return Text(" - ".join([text, *(self.real(-each).within(PRODUCT) for each in taken)]), SUM)

    def _product(self, term: Expr) -> Text:
        number, rest = term.as_coeff_Mul(rational=True)
        factors = [] if rest == 1 else rest.as_ordered_factors()
        divisors = [each.base**-each.exp for each in factors if _is_reciprocal(each)]
        for divisor in divisors:
            if not isinstance(divisor, factorial):
                self._require(f"{self.real(divisor).text} <> 0")
        above = [self.real(each).within(POWER) for each in factors if not _is_reciprocal(each)]
        below = [self.real(each).within(POWER) for each in divisors]
        if abs(number.p) != 1 or not above:
            above.insert(0, str(abs(number.p)))
        text = " / ".join([" * ".join(above), *below, *[str(number.q)] * (number.q != 1)])
        if number > 0:
            return Text(text, PRODUCT)
        return Text(f"-{text}" if text[0].isdigit() else f"- {text}", PRODUCT)

    def _total(self, body: Basic) -> Text:
        inner = Printer(self.row)
        text = inner.real(body).text
        for each in inner.obligations:
            self._require(f"(forall k : nat, (1 <= k <= K)%nat -> {each})")
        return Text(f"total K (fun k => {text})", CALL)

    def _call(self, term: Basic) -> Text:
        template, types = _FUNCTIONS.get(type(term), ("", ""))
        if not template or len(types) != len(term.args):
            raise NotPrintable(f"{term} has no meaning in Coq")
        show = {"N": _natural, "C": self._class, "R": lambda each: self.real(each).within(ATOM)}
        arguments = [show[kind](each) for kind, each in zip(types, term.args, strict=True)]
        if isinstance(term, log):
            self._require(f"0 < {self.real(term.args[0]).text}")
        return Text(template.format(*arguments, xs=self.row), CALL)

    def _class(self, term: Basic) -> str:
        if term == terms.top:
            return f"(top K {self.row})"
        if term not in (*CLASSES, k):
            raise NotPrintable(f"{term} is not a class")
        return str(term)

    def _require(self, obligation: str) -> None:
        if obligation not in self.obligations:
            self.obligations.append(obligation)


def _natural(term: Expr) -> str:
    """A number, or a multiple of n plus a number, that is never negative."""
    offset, rest = term.as_coeff_Add()
    if offset.is_Integer and rest == 0 and offset >= 0:
        return str(offset)
    times, n = rest.as_coeff_Mul()
    whole = isinstance(n, OrderSymbol) and offset.is_Integer and times.is_Integer and times > 0
    if not (whole and times * n.first + offset >= 0):
        raise NotPrintable(f"{term} may not be a natural number")
    text = "n" if times == 1 else f"{times} * n"
    if offset:
        text += f" {'+' if offset > 0 else '-'} {abs(offset)}"
    return text if text == "n" else f"({text})"


def _is_reciprocal(term: Basic) -> bool:
    return bool(term.is_Pow and term.exp.is_Integer and term.exp < 0)


def _is_negated(term: Expr) -> bool:
    return bool(term.as_coeff_Mul()[0] < 0)

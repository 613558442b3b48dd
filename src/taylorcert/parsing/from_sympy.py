"""SymPy's objects as text for the parser. Only whoever passes one has SymPy imported."""

from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from taylorcert.errors import InputError, quoted

_ASSUMPTIONS = {
    "positive": "{} > 0",
    "negative": "{} < 0",
    "nonnegative": "{} >= 0",
    "nonpositive": "{} <= 0",
    "nonzero": "{} != 0",
    "even": "even {}",
    "odd": "odd {}",
}
_NARROWER = ("prime", "composite", "irrational", "transcendental", "noninteger")


class _Printer(StrPrinter):
    def _print_Float(self, value: Any) -> str:
        # SymPy shows a float to 15 digits, which changes it.
        is_double = sympy.Float(float(value)) == value
        return repr(float(value)) if is_double else str(sympy.Float(value))

    def _print_Symbol(self, symbol: Any) -> str:
        if not symbol.name.isidentifier() or symbol.name == "e":
            raise InputError(f"cannot read the name {quoted(symbol.name)}")
        return str(symbol.name)

    def _print_Relational(self, relation: Any) -> str:
        return f"{self._print(relation.lhs)} {relation.rel_op} {self._print(relation.rhs)}"

    def _print_And(self, conjunction: Any) -> str:
        return " and ".join(map(self._print, conjunction.args))

    def _print_Or(self, disjunction: Any) -> str:
        return " or ".join(map(self._print, disjunction.args))

    def _print_Derivative(self, derivative: Any) -> str:
        text = self._print(derivative.expr)
        for variable, times in derivative.variable_count:
            text = f"diff({text}, {self._print(variable)}, {self._print(times)})"
        return text

    def _print_Poly(self, polynomial: Any) -> str:
        return self._print(polynomial.as_expr())


def sympy_text(expression: Any) -> str:
    return str(_Printer().doprint(expression))


def assumptions(expression: Any) -> list[str]:
    """What the symbols assume of themselves, as conditions."""
    found = []
    for symbol in sorted(expression.free_symbols, key=str):
        narrower = [*_NARROWER, *["algebraic"] * (symbol.name == "x")]
        if symbol.is_real is False or any(getattr(symbol, f"is_{name}") for name in narrower):
            raise InputError(
                f"x ranges over the real numbers and n over the whole ones, but the symbol "
                f"{quoted(symbol.name)} assumes what no condition can say"
            )
        holding = [name for name in _ASSUMPTIONS if getattr(symbol, f"is_{name}")]
        if {"positive", "negative"} & set(holding):
            holding = [name for name in holding if not name.startswith("non")]
        found += [_ASSUMPTIONS[name].format(symbol.name) for name in holding]
    return found

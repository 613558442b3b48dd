"""When an expression has a value, and when it has a derivative.

SymPy cancels x/x and differentiates xⁿ to n·xⁿ/x without asking whether x is 0. So every step keeps
one invariant: wherever its conditions hold, each expression in it has a value.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce

from sympy import (
    Abs,
    Add,
    Basic,
    Derivative,
    E,
    Expr,
    Function,
    Mul,
    Pow,
    Symbol,
    exp,
    factorial,
    log,
)

from taylorcert.theorems.core import terms
from taylorcert.theorems.core.statements import Statement, gt, ne, need
from taylorcert.theorems.core.terms import CLASSES, REALS, OrderSymbol, f, k, partial, top, total

# What each function takes. The two that are for exact computations only are left out.
_ARGUMENTS: dict[type, tuple[OrderSymbol | str, ...]] = {
    **dict.fromkeys([f, terms.df], (terms.n0, "real")),
    terms.dkf: (terms.n0, "real", terms.orders_from(2)),
    terms.clamped: (terms.even2, "real"),
    terms.p: (terms.n0, "class"),
    terms.p_clamped: (terms.even2, "class"),
    terms.p_exact: ("class",),
    terms.p_anchored: (terms.even2, "real", "class"),
    **dict.fromkeys([terms.x_star, terms.peak], (terms.even2,)),
    terms.root: (terms.odd,),
    factorial: (terms.n0,),
    **dict.fromkeys([exp, log, Abs, total, terms.shifted_max], ("real",)),
    terms.larger: ("real", "real"),
    terms.logit: ("class",),
    terms.same: ("class", "class"),
    partial: ("real", "class"),
    type(terms.K): (),
}


def lies_in(value: Expr, allowed: OrderSymbol = terms.n0) -> bool:
    """Whether `value`, an expression in one order, is always in the range of `allowed`."""
    parts = _first_and_step((value - allowed.first) / allowed.stride)
    return all(number.is_Integer and number >= 0 for number in parts)


def is_whole(value: Expr) -> bool:
    return all(number.is_Integer for number in _first_and_step(value))


def _first_and_step(value: Expr) -> tuple[Expr, Expr]:
    """Of a·n + b, its value at the first n and its step to the next. Otherwise not two numbers."""
    b, rest = value.as_coeff_Add()
    a, n = rest.as_coeff_Mul()
    return (a * n.first + b, a * n.stride) if isinstance(n, OrderSymbol) else (b, rest)


def requirements(expression: Basic, in_sum: bool = False) -> Iterator[Statement]:
    """The comparisons under which `expression` has a real value. Anything unknown is refused."""
    if expression.is_Rational or expression in (*REALS, E) or isinstance(expression, OrderSymbol):
        return
    parts = expression.args
    if isinstance(expression, Derivative):
        need(expression.derivative_count.is_Integer, "a derivative's order must be a number")
        # The conditions of a smooth function are strict, so they hold near the point as well.
        parts = [expression.expr, without_derivatives(expression)]
    elif expression.is_Pow:
        parts = [expression.base]
        if not lies_in(expression.exp):
            need(is_whole(expression.exp), f"the power in {expression} is not a whole number")
            yield ne(expression.base, 0)
    elif not isinstance(expression, Add | Mul):
        kinds = _ARGUMENTS.get(type(expression))
        need(kinds is not None and len(kinds) == len(parts), f"{expression} is not a real term")
        typed = list(zip(kinds or (), parts, strict=True))
        for kind, part in typed:
            is_class = part in (*CLASSES, top) or (in_sum and part == k)
            need(isinstance(kind, str) or lies_in(part, kind), f"{expression} may not exist")
            need(kind != "class" or is_class, f"{part} is not a class")
        parts = [part for kind, part in typed if kind == "real"]
        if isinstance(expression, log):
            yield gt(parts[0], 0)
        if isinstance(expression, partial):
            corners = terms.larger, Abs, top, terms.p_anchored, terms.shifted_max, partial
            need(not parts[0].has(*corners), f"{parts[0]} may have a corner")
        if isinstance(expression, terms.p) and not lies_in(expression.args[0], terms.even0):
            yield ne(total(f(expression.args[0], terms.logit(k))), 0)
    for part in parts:
        yield from requirements(part, in_sum or isinstance(expression, total))


def _is_smooth(expression: Basic, variable: Basic) -> bool:
    """Whether `expression` has every derivative by the variable, wherever it has a value."""
    if expression == variable or not expression.has(variable):
        return True
    if expression.is_Pow:
        return is_whole(expression.exp) and _is_smooth(expression.base, variable)
    known = isinstance(expression, Add | Mul | exp | log | f | terms.df | terms.dkf)
    return known and all(_is_smooth(part, variable) for part in expression.args)


class _Power(Function):
    """A power whose derivative is n·xⁿ⁻¹. SymPy's own is n·xⁿ/x, which has no value at 0."""

    def fdiff(self, argindex: int = 1) -> Expr:
        base, power = self.args
        return power * _Power(base, power - 1)


@lru_cache(maxsize=1024)
def derivative(expression: Expr, variable: Symbol) -> Expr:
    """The derivative of a smooth expression, wherever both have a value."""
    need(variable in REALS, f"{variable} is not a real variable")
    expression = without_derivatives(expression)
    need(_is_smooth(expression, variable), f"{expression} is not known to be smooth")
    held = expression.replace(
        lambda each: each.is_Pow and not each.exp.is_Integer, lambda each: _Power(*each.args)
    )
    return held.diff(variable).replace(_Power, Pow)


def without_derivatives(expression: Expr) -> Expr:
    """The expression with each derivative in it taken, the innermost first."""
    if not expression.has(Derivative):
        return expression
    if isinstance(expression, Derivative):
        return reduce(derivative, expression.variables, expression.expr)
    return expression.func(*map(without_derivatives, expression.args))


def substituted(expression: Expr, variable: Symbol, value: Expr) -> Expr:
    need_no_derivative(expression)
    return expression.xreplace({variable: value})


def need_no_derivative(*expressions: Basic) -> None:
    moving = any(each.has(Derivative, partial) for each in expressions)
    need(not moving, "nothing may be substituted under a derivative")

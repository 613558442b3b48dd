"""When an expression has a value, and when it has a derivative.

SymPy cancels x/x and differentiates xⁿ to n·xⁿ/x without asking whether x is 0. So every step keeps
one invariant: wherever its conditions hold, each expression in it has a value.
"""

from collections.abc import Iterator

from sympy import Add, Basic, Derivative, Dummy, Expr, Mul, Symbol, exp, factorial, log, powsimp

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
    terms.x_star: (terms.even2,),
    terms.root: (terms.odd,),
    factorial: (terms.n0,),
    **dict.fromkeys([exp, log, total], ("real",)),
    terms.larger: ("real", "real"),
    terms.logit: ("class",),
    terms.same: ("class", "class"),
    partial: ("real", "class"),
    type(terms.K): (),
}
# Writing n as first + stride·m lets SymPy see both its parity and its least value.
COUNTER = Dummy("m", integer=True, nonnegative=True)


def by_counter(value: Expr) -> Expr:
    return value.xreplace({n: n.first + n.stride * COUNTER for n in value.atoms(OrderSymbol)})


def lies_in(value: Expr, allowed: OrderSymbol = terms.n0) -> bool:
    """Whether `value`, an expression in one order, is always in the range."""
    if len(value.free_symbols) > 1 or value.free_symbols != value.atoms(OrderSymbol):
        return False
    count = (by_counter(value) - allowed.first) / allowed.stride
    return all(number.is_Integer and number >= 0 for number in _affine_parts(count))


def _affine_parts(value: Expr) -> tuple[Expr, Expr]:
    constant, rest = value.as_coeff_Add()
    return constant, rest / COUNTER


def requirements(expression: Basic, in_sum: bool = False) -> Iterator[Statement]:
    """The comparisons under which `expression` has a real value. Anything unknown is refused."""
    if expression.is_Rational or expression in REALS or isinstance(expression, OrderSymbol):
        return
    parts = expression.args
    if isinstance(expression, Derivative):
        need(expression.derivative_count == 1, "only first derivatives are known")
        parts = [derivative(expression.expr, expression.variables[0]), expression.expr]
    elif expression.is_Pow:
        parts = [expression.base]
        if not lies_in(expression.exp):
            need(expression.exp.is_Integer, f"{expression} may have no value at 0")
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
            need(not parts[0].has(terms.larger, top), f"{parts[0]} may have a corner")
        if isinstance(expression, terms.p) and not lies_in(expression.args[0], terms.even0):
            yield ne(total(f(expression.args[0], terms.logit(k))), 0)
    for part in parts:
        yield from requirements(part, in_sum or isinstance(expression, total))


def is_smooth(expression: Basic, variable: Basic) -> bool:
    """Whether `expression` is built from the variable by +, ×, natural powers, exp and f_n."""
    if expression == variable or not expression.has(variable):
        return True
    if expression.is_Pow:
        return lies_in(expression.exp) and is_smooth(expression.base, variable)
    known = isinstance(expression, Add | Mul | exp | f)
    return known and all(is_smooth(part, variable) for part in expression.args)


def derivative(expression: Expr, variable: Symbol) -> Expr:
    """The derivative, on the whole real line, of a smooth expression."""
    need(variable in REALS, f"{variable} is not a real variable")
    need(is_smooth(expression, variable), f"{expression} is not known to be smooth")
    # powsimp turns n·xⁿ/x back into n·xⁿ⁻¹. `requirements` refuses that if n may be 0.
    slope = powsimp(expression.diff(variable))
    divisors = [each for each in requirements(slope) if variable in each.variables]
    need(not divisors, f"{slope} may have no value at 0")
    return slope

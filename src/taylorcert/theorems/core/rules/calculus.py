"""Rules of calculus, for functions that are smooth on the whole real line."""

from sympy import Derivative, Expr, Symbol, Tuple, oo

from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.meaning import derivative, lies_in, substituted
from taylorcert.theorems.core.rules.named import rule
from taylorcert.theorems.core.statements import (
    IS_C1,
    SIGNS,
    TENDS,
    Statement,
    compare,
    eq,
    ge,
    gt,
    le,
    lt,
    need,
    relation_with,
)
from taylorcert.theorems.core.steps import need_one_order, need_value
from taylorcert.theorems.core.terms import (
    f,
    n1,
    root,
    x,
    x_star,
)


@rule("differentiation")
def differentiation(identity: Statement, /) -> Statement:
    """Two smooth functions that agree for every x have the same derivative."""
    need(identity.relation == "=" and not identity.given, "this is not an identity")
    return eq(_slope(identity.left, x), _slope(identity.right, x))


def _slope(function: Expr, variable: Symbol) -> Expr:
    """The derivative, if it and the function have a value everywhere."""
    slope = derivative(function, variable)
    need_value(function, slope)
    return slope


@rule("leading term")
def leading_term(first: Statement, recurrence: Statement, /, *, n: Symbol, end: Expr) -> Statement:
    """A polynomial of degree 1 or more tends to infinity with the sign of its leading term.

    The premises show f_0 constant and f_n = f_{n−1} + a·xⁿ, so a·xⁿ leads if a is not 0.
    """
    need(first == eq(f(0, x), first.right) and first.right.is_Rational, "f_0 is not a constant")
    need(recurrence == eq(f(n1, x), recurrence.right), "this is not a recurrence for f_n")
    coefficient = (recurrence.right - f(n1 - 1, x)) / x**n1
    need(coefficient.free_symbols <= {n1}, "the recurrence does not add a multiple of xⁿ")
    need(lies_in(n, n1) and end in (oo, -oo), "the degree may be 0, or the end finite")
    sign = coefficient.xreplace({n1: n}) * (1 if end == oo else -1) ** n
    rises, falls = Facts().imply(gt(sign, 0)), Facts().imply(lt(sign, 0))
    need(rises or falls, "the sign of the leading term is unknown")
    return _limit(n, end, oo if rises else -oo)


@rule("extreme value theorem")
def extreme_value(left: Statement, right: Statement, /, *, n: Symbol) -> Statement:
    """A polynomial that tends to +∞ at both ends takes a least value."""
    need((left, right) == (_limit(n, -oo, oo), _limit(n, oo, oo)), "f_n must rise at both ends")
    return ge(f(n, x), f(n, x_star(n)))


@rule("intermediate value theorem")
def intermediate_value(left: Statement, right: Statement, /, *, n: Symbol) -> Statement:
    """A polynomial that runs from −∞ to +∞ has a real root."""
    need((left, right) == (_limit(n, -oo, -oo), _limit(n, oo, oo)), "f_n must run from −∞ to +∞")
    return eq(f(n, root(n)), 0)


def _limit(n: Symbol, end: Expr, limit: Expr) -> Statement:
    return Statement(f(n, x), TENDS, Tuple(limit, x, end))


@rule("Fermat's theorem")
def fermat(least: Statement, /, *, point: Expr) -> Statement:
    """Where a smooth function on the real line is least, its derivative is 0."""
    need_value(point)
    function = least.left
    need(not point.has(x), "the point moves with x")
    need(least == ge(function, substituted(function, x, point)), "the point is not shown a minimum")
    return eq(substituted(_slope(function, x), x, point), 0)


@rule("mean value theorem")
def mean_value(
    slope: Statement, /, *, function: Expr, variable: Symbol, span: Statement
) -> Statement:
    """If a < b and the derivative of a smooth g has one sign between them, g(b) − g(a) has it too.

    `span` is a < b or a ≤ b; with a = b the difference is 0. The premise may assume that the
    variable is above a and below b, and nothing else about it.
    """
    a, b = span.left, span.right
    need(span in (lt(a, b), le(a, b)), "the span must be a < b or a ≤ b")
    need_value(a, b)
    need_one_order(slope, span, eq(function, 0))
    forms = (_slope(function, variable), Derivative(function, variable))
    need(slope.left in forms and slope.right == 0, "the premise is not about the derivative")
    need(slope.relation in ("<", "≤", ">", "≥"), "the premise gives the derivative no sign")
    # An end that holds the variable names another point, of which the premise knows nothing.
    inside = [each for each in (gt(variable, a), lt(variable, b)) if not each.right.has(variable)]
    need(set(slope.conditions_on(variable)) <= set(inside), "the sign is not known on all the span")
    others = [each for each in slope.given if each not in inside]
    signs = SIGNS[slope.relation] | (SIGNS[span.relation] & {0})
    at_a, at_b = (substituted(function, variable, end) for end in (a, b))
    return compare(at_b, relation_with(signs), at_a).when(span, *others)


@rule("gluing")
def gluing(left: Statement, right: Statement, join: Statement, /, *, point: Expr) -> Statement:
    """Two smooth pieces that meet with equal values and slopes make a C¹ function.

    Each piece includes the point, so the values are equal there.
    """
    function = left.left
    need(not point.has(x), "the point moves with x")
    need(left == eq(function, left.right).when(le(x, point)), "this is not the left piece")
    need(right == eq(function, right.right).when(ge(x, point)), "this is not the right piece")
    slopes = [substituted(_slope(piece.right, x), x, point) for piece in (right, left)]
    need(join == eq(*slopes), "the slopes are not shown equal")
    return Statement(function, IS_C1, x)

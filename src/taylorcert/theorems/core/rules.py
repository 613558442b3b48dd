"""The named rules: the mathematics that is trusted because SymPy cannot apply it.

Each checks the exact shape of its premises and builds its conclusion from them. The first paragraph
of each docstring states the rule, and is printed in the report.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from sympy import Add, Derivative, Dummy, Expr, Mul, S, Symbol, Tuple, exp, log, oo

from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.meaning import derivative, lies_in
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
from taylorcert.theorems.core.steps import Basis, Step, need_one_order, need_value
from taylorcert.theorems.core.terms import (
    CLASSES,
    K,
    OrderSymbol,
    f,
    i,
    k,
    logit,
    n1,
    partial,
    root,
    same,
    total,
    x,
    x_star,
)

RULES: dict[str, str] = {}
"""Each rule's name, and what it says."""


def _rule(name: str) -> Callable[[Callable[..., Statement]], Callable[..., Step]]:
    """Make a rule of a function that takes the statements of steps and returns a conclusion."""

    def register(conclude: Callable[..., Statement]) -> Callable[..., Step]:
        RULES[name] = " ".join((conclude.__doc__ or "").split("\n\n")[0].split())

        @wraps(conclude)
        def apply(*premises: Step, **details: Any) -> Step:
            need(all(isinstance(each, Step) for each in premises), "premises must be steps")
            conclusion = conclude(*(each.statement for each in premises), **details)
            return Step(conclusion, Basis.RULE, name, premises)

        return apply

    return register


# Logic


@_rule("induction")
def induction(base: Statement, step: Statement, /, *, goal: Statement) -> Statement:
    """What holds for the first n of a range, and passes from each n to the next, holds for all."""
    orders = goal.orders
    need(len(orders) == 1 and not goal.given, "induction needs a plain statement about n")
    need_value(*goal.sides)  # Or writing in the first n could hide a division by 0.
    (n,) = orders
    following = goal.at({n: n + n.stride})
    need(base == goal.at({n: n.first}), "the base is not the goal at the first n")
    need(step in (following, following.when(goal)), "the step does not lead from n to the next n")
    return goal


@_rule("cases")
def cases(one: Statement, other: Statement, /) -> Statement:
    """What holds both with a condition and with its negation holds without it."""
    need(one.given, "there is no condition to split on")
    *shared, last = one.given
    conclusion = one.conclusion.when(*shared)
    need(other == conclusion.when(last.negated()), "the two cases are not opposite")
    return conclusion


@_rule("contraposition")
def contraposition(premise: Statement, /) -> Statement:
    """If A gives B, then the negation of B gives the negation of A."""
    need(len(premise.given) == 1, "contraposition needs exactly one condition")
    denial = premise.conclusion.negated()
    need_value(*denial.sides)
    return premise.given[0].negated().when(denial)


# Calculus


@_rule("differentiation")
def differentiation(identity: Statement, /) -> Statement:
    """Two smooth functions that agree for every x have the same derivative."""
    need(identity.relation == "=" and not identity.given, "this is not an identity")
    return eq(derivative(identity.left, x), derivative(identity.right, x))


@_rule("leading term")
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


@_rule("extreme value theorem")
def extreme_value(left: Statement, right: Statement, /, *, n: Symbol) -> Statement:
    """A polynomial that tends to +∞ at both ends takes a least value."""
    need((left, right) == (_limit(n, -oo, oo), _limit(n, oo, oo)), "f_n must rise at both ends")
    return ge(f(n, x), f(n, x_star(n)))


@_rule("intermediate value theorem")
def intermediate_value(left: Statement, right: Statement, /, *, n: Symbol) -> Statement:
    """A polynomial that runs from −∞ to +∞ has a real root."""
    need((left, right) == (_limit(n, -oo, -oo), _limit(n, oo, oo)), "f_n must run from −∞ to +∞")
    return eq(f(n, root(n)), 0)


def _limit(n: Symbol, end: Expr, limit: Expr) -> Statement:
    return Statement(f(n, x), TENDS, Tuple(limit, x, end))


@_rule("Fermat's theorem")
def fermat(least: Statement, /, *, point: Expr) -> Statement:
    """Where a smooth function on the real line is least, its derivative is 0."""
    need_value(point)
    function = least.left
    need(not point.has(x), "the point moves with x")
    need(least == ge(function, function.xreplace({x: point})), "the point is not shown a minimum")
    return eq(derivative(function, x).xreplace({x: point}), 0)


@_rule("mean value theorem")
def mean_value(
    slope: Statement, /, *, function: Expr, variable: Symbol, span: Statement
) -> Statement:
    """If a < b and the derivative of a smooth g has one sign between them, g(b) − g(a) has it too.

    `span` is a < b or a ≤ b; with a = b the difference is 0. The premise may assume that the
    variable is above a and below b, and nothing else about it.
    """
    a, b = span.left, span.right
    need(span in (lt(a, b), le(a, b)), "the span must be a < b or a ≤ b")
    need_value(a, b, function)
    need_one_order(slope, span, eq(function, 0))
    forms = (derivative(function, variable), Derivative(function, variable))
    need(slope.left in forms and slope.right == 0, "the premise is not about the derivative")
    need(slope.relation in ("<", "≤", ">", "≥"), "the premise gives the derivative no sign")
    # An end that holds the variable names another point, of which the premise knows nothing.
    inside = [each for each in (gt(variable, a), lt(variable, b)) if not each.right.has(variable)]
    need(set(slope.conditions_on(variable)) <= set(inside), "the sign is not known on all the span")
    others = [each for each in slope.given if each not in inside]
    signs = SIGNS[slope.relation] | (SIGNS[span.relation] & {0})
    at_a, at_b = function.xreplace({variable: a}), function.xreplace({variable: b})
    return compare(at_b, relation_with(signs), at_a).when(span, *others)


@_rule("gluing")
def gluing(left: Statement, right: Statement, join: Statement, /, *, point: Expr) -> Statement:
    """Two smooth pieces that meet with equal values and slopes make a C¹ function.

    Each piece includes the point, so the values are equal there.
    """
    function = left.left
    need(not point.has(x), "the point moves with x")
    need(left == eq(function, left.right).when(le(x, point)), "this is not the left piece")
    need(right == eq(function, right.right).when(ge(x, point)), "this is not the right piece")
    slopes = [derivative(piece.right, x).xreplace({x: point}) for piece in (right, left)]
    need(join == eq(*slopes), "the slopes are not shown equal")
    return Statement(function, IS_C1, x)


# Sums over any number of classes


@_rule("termwise sum")
def termwise_sum(each: Statement, /) -> Statement:
    """An equation or inequality that holds for each of K ≥ 1 classes holds for the sums.

    Factors that are the same for each class come out of the sum.
    """
    need(each.relation in SIGNS.keys() - {"≠"}, "this relation does not survive a sum")
    need(not each.conditions_on(i), "the premise does not hold for each class")
    return compare(_sum(each.left), each.relation, _sum(each.right)).when(*each.given)


@_rule("one term of a sum")
def one_term(each: Statement, /) -> Statement:
    """A sum of positive terms is at least as large as any one of them."""
    need(each == gt(each.left, 0), "the terms are not all shown positive")
    return ge(_sum(each.left), each.left)


def _sum(term: Expr) -> Expr:
    need(not any(inner.has(i) for inner in term.atoms(total, partial)), "sums may not be nested")
    constant = Mul(*(factor for factor in Mul.make_args(term) if not factor.has(i)))
    varying = Mul(*(factor for factor in Mul.make_args(term) if factor.has(i)))
    return constant * (K if varying == 1 else total(varying.xreplace({i: k})))


@_rule("chain rule")
def chain_rule(identity: Statement, /, *, by: Symbol) -> Statement:
    """An identity in all K logits may be differentiated by one of them, a sum term by term."""
    need(identity.relation == "=" and not identity.given, "this is not an identity")
    need(by in CLASSES, f"{by} is not a class")
    return eq(partial(identity.left, by), _partial(identity.right, by))


def _partial(term: Expr, by: Symbol, in_sum: bool = False) -> Expr:
    """∂term/∂x_by. In a sum, only x_k may appear, and the result is the derivative by x_k."""
    if term.is_Rational or isinstance(term, OrderSymbol):
        return S.Zero
    if isinstance(term, logit):
        need(term.args[0] in ((k,) if in_sum else CLASSES), f"{term} is out of place")
        return S.One if in_sum else same(by, term.args[0])
    if isinstance(term, total) and not in_sum:
        return _partial(term.args[0], by, in_sum=True).xreplace({k: by})
    # The identity has a value everywhere, so no divisor is 0 and each logarithm is smooth.
    known = isinstance(term, Add | Mul | exp | log | f) or (term.is_Pow and term.exp.is_Integer)
    need(known, f"{term} is not known to be smooth")
    result, hole = S.Zero, Dummy(real=True)
    for place, part in enumerate(term.args):
        if (inner := _partial(part, by, in_sum)) != 0:
            outer = term.func(*term.args[:place], hole, *term.args[place + 1 :]).diff(hole)
            result += outer.xreplace({hole: part}) * inner
    return result

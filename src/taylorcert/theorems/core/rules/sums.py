"""Rules for sums over any number of classes."""

from sympy import Add, Dummy, Expr, Mul, S, Symbol, exp, log

from taylorcert.theorems.core.rules.named import rule
from taylorcert.theorems.core.statements import (
    SIGNS,
    Statement,
    compare,
    eq,
    ge,
    need,
)
from taylorcert.theorems.core.terms import (
    CLASSES,
    K,
    OrderSymbol,
    f,
    i,
    k,
    logit,
    partial,
    same,
    total,
)


@rule("termwise sum")
def termwise_sum(each: Statement, /) -> Statement:
    """An equation or inequality that holds for each of K ≥ 1 classes holds for the sums.

    The sum is taken term by term, and factors that are the same for each class come out of it.
    """
    need(each.relation in SIGNS.keys() - {"≠"}, "this relation does not survive a sum")
    need(not each.conditions_on(i), "the premise does not hold for each class")
    return compare(_sum(each.left), each.relation, _sum(each.right)).when(*each.given)


@rule("one term of a sum")
def one_term(each: Statement, /) -> Statement:
    """A sum with no negative term is at least as large as any one of its terms."""
    need(each.relation in (">", "≥") and each.right == 0, "a term may be negative")
    need(not each.conditions_on(i), "the premise does not hold for each class")
    return ge(_sum(each.left), each.left).when(*each.given)


def _sum(term: Expr) -> Expr:
    need(not any(inner.has(i) for inner in term.atoms(total, partial)), "sums may not be nested")
    if term.is_Add:
        return Add(*map(_sum, term.args))
    constant = Mul(*(factor for factor in Mul.make_args(term) if not factor.has(i)))
    varying = Mul(*(factor for factor in Mul.make_args(term) if factor.has(i)))
    return constant * (K if varying == 1 else total(varying.xreplace({i: k})))


@rule("chain rule")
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

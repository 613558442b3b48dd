"""Numbers, sets and functions as they appear in a proof."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import groupby
from typing import TypeVar

from flint import fmpq, fmpq_poly

from taylorcert.balls.intervals import is_infinite
from taylorcert.balls.notation import is_short, rounded_text
from taylorcert.balls.reals import Real, height
from taylorcert.parsing.printing import latex_of, number_latex, number_text, text_of
from taylorcert.parsing.tree import Node, number
from taylorcert.prover.outcome import Formula
from taylorcert.signs.exp_polynomials import ExpPolynomial
from taylorcert.signs.partition import Cell, Partition

_Value = TypeVar("_Value")

Words = list[str | Formula]

_MOST_TERMS, _MOST_BITS = 32, 256  # A longer function would hide the argument.
_X = Node("x")


def formula(*parts: str | Node | Formula) -> Formula:
    """One formula from expressions, and from text that is LaTeX too but for its braces."""
    texts, latex = [], []
    for part in parts:
        if isinstance(part, Node):
            part = Formula(text_of(part), latex_of(part))
        elif isinstance(part, str):
            part = Formula(part, part)
        texts.append(part.text)
        latex.append(part.latex)
    return Formula("".join(texts).replace("{", "").replace("}", ""), "".join(latex))


def listed(items: Sequence[Words]) -> Words:
    """a, b and c."""
    words: Words = []
    for i, item in enumerate(items):
        words += [" and " if i == len(items) - 1 else ", ", *item] if i else item
    return words


def point(x: Real) -> Formula:
    """A rational without loss. Dots follow a number that is rounded."""
    if is_infinite(x) or x.exact is not None:
        text = str(x) if is_infinite(x) else number_text(x.exact)
        return Formula(text, number_latex(text))
    digits, mark, exponent = rounded_text(x).partition("e")
    latex = number_latex(f"{digits}…{mark}{exponent}").replace("…", r"\ldots")
    return Formula(f"{digits}…{mark}{exponent}", latex)


def equals(value: Real) -> Formula:
    """` = 1/3` for a short rational, and ` ≈ 0.707106781` for any other number."""
    if is_short(value):
        return formula(" = ", point(value))
    text = rounded_text(value)
    return Formula(f" ≈ {text}", rf" \approx {number_latex(text)}")


def runs(partition: Partition[_Value]) -> list[tuple[_Value, Words]]:
    """Each value with a stretch of neighbouring cells that share it, in words."""
    groups = groupby(partition, key=lambda each: each[1])
    return [(value, place([cell for cell, _ in group])) for value, group in groups]


def place(cells: Sequence[Cell]) -> Words:
    """`at x = 0` or `on (0, 1]`, for neighbouring cells."""
    first, last = cells[0], cells[-1]
    if first.low is last.high:
        return ["at ", formula("x = ", point(first.low))]
    opening, closing = "(["[first.is_point], ")]"[last.is_point]
    return ["on ", formula(opening, point(first.low), ", ", point(last.high), closing)]


def product(factors: Iterable[Node]) -> Node:
    kept = [each for each in factors if each.value != 1] or [number(1)]
    first, rest = kept[0], kept[1:]
    if rest and first.op == "neg":
        return Node("neg", (product([*first.args, *rest]),))
    if rest and first.op == "/":
        return Node("/", (product([first.args[0], *rest]), first.args[1]))
    return reduce(_times, kept)


def quotient(top: Node, bottom: Node) -> Node:
    """With one stroke of division."""
    if top.op == "neg":
        return Node("neg", (quotient(top.args[0], bottom),))
    if top.op == "/":
        return quotient(top.args[0], product([top.args[1], bottom]))
    if bottom.op == "/":
        return quotient(product([bottom.args[1], top]), bottom.args[0])
    return Node("/", (top, bottom))


def _times(left: Node, right: Node) -> Node:
    if right.op == "*":
        return _times(_times(left, right.args[0]), right.args[1])
    return Node("*", (left, right))


def power(base: Node, exponent: int) -> Node:
    return (
        number(1)
        if exponent == 0
        else base
        if exponent == 1
        else Node("^", (base, number(exponent)))
    )


def exponential(rate: fmpq) -> Node:
    return Node("exp", (_sum([(rate, _X)]),)) if rate else number(1)


def is_long(function: ExpPolynomial) -> bool:
    terms = function.terms.values()
    return len(function.poly) > _MOST_TERMS or any(height(p) > _MOST_BITS for p in terms)


def written(function: ExpPolynomial) -> Node:
    """The function as a sum, by descending powers of e^x."""
    terms = []
    for k, p in function.terms.items():
        factor = exponential(k * function.rate)
        monomials = _monomials(p)
        if k and len(monomials) > 1:
            terms.append((fmpq(1), product([_sum(monomials), factor])))
        else:
            terms += [(c, product([monomial, factor])) for c, monomial in monomials]
    return _sum(terms)


def factored(p: fmpq_poly) -> Node:
    constant, factors = p.factor()
    powers = [power(_sum(_monomials(factor)), k) for factor, k in factors]
    return _sum([(constant, product(powers))])


def _monomials(p: fmpq_poly) -> list[tuple[fmpq, Node]]:
    return [(c, power(_X, j)) for j, c in enumerate(p.coeffs()) if c][::-1]


def _sum(terms: Sequence[tuple[fmpq, Node]]) -> Node:
    total = None
    for c, node in terms:
        term = product([number(abs(c.p)), node])
        term = term if c.q == 1 else Node("/", (term, number(c.q)))
        if total is None:
            total = Node("neg", (term,)) if c < 0 else term
        else:
            total = Node("-" if c < 0 else "+", (total, term))
    return total or number(0)

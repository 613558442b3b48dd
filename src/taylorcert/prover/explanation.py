"""The proof behind an analysis, in words. It retells the tables of signs, and decides nothing."""

from collections.abc import Iterator
from itertools import count, pairwise, zip_longest
from typing import Any

from flint import fmpq_mpoly, fmpq_poly

from taylorcert.balls.intervals import End
from taylorcert.balls.reals import Real, height
from taylorcert.parsing.problem import Comparison
from taylorcert.parsing.tree import Node, number
from taylorcert.prover.one_order import Analysis, Balance, Balances
from taylorcert.prover.outcome import Formula, Paragraph, paragraph
from taylorcert.prover.quotients import Quotient
from taylorcert.prover.wording import (
    Words,
    equals,
    exponential,
    factored,
    formula,
    is_long,
    listed,
    point,
    power,
    product,
    quotient,
    runs,
    written,
)
from taylorcert.signs.exp_polynomials import ExpPolynomial, lift
from taylorcert.signs.ladder import Rung
from taylorcert.signs.line import Derivation
from taylorcert.signs.partition import Partition
from taylorcert.signs.roots import as_rational
from taylorcert.signs.tables import Signs, sign_at

_SIGNS = {-1: "negative", 0: "zero", 1: "positive"}
_MAX_DEGREE, _MAX_BITS = 64, 256
_MAX_SHOWN = 10**12  # Further out, e^x has no decimal exponent that fits a Decimal.


def explain(analysis: Analysis) -> tuple[Paragraph, ...]:
    """The sign of every function that matters, and then of left - right."""
    return tuple(paragraph(*words) for words in _Explanation(analysis).paragraphs())


def can_show(x: Real, analysis: Analysis) -> bool:
    return bool(abs(x.ball()) * analysis.line.rate < _MAX_SHOWN)


def _exactly(x: Real, p: fmpq_poly) -> Real:
    """A point as an exact number, if it is a rational root of a short polynomial p."""
    return as_rational(x, p) if p.degree() <= _MAX_DEGREE and height(p) <= _MAX_BITS else x


def _signs_in_words(signs: Partition[Any]) -> Words:
    """Where each sign is. None stands for no sign."""
    found = runs(signs)
    places = {
        word: [place for each, place in found if each == sign] for sign, word in _SIGNS.items()
    }
    words: Words = []
    for word, at in places.items():
        words += ["; " if words else "", f"{word} ", *listed(at)] if at else []
    return words


class _Explanation:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._line = analysis, analysis.line
        self._numbers = count(1)
        self._products: list[tuple[fmpq_mpoly, Node]] = []  # Functions in terms of named ones.
        self._tops: dict[int, str] = {}  # The name of each ladder that has been told, by its id.
        self._long: list[tuple[fmpq_poly, Node]] = []  # Polynomials that go by a name.
        self._polynomials: list[fmpq_poly] = []  # Those whose signs have been told.

    def paragraphs(self) -> Iterator[Words]:
        for derivation in self._line.derivations:
            if derivation.ladders or derivation.content.degree() > 1:
                yield from self._lemma(derivation)
        for each in zip(self._analysis.problem.claim, self._analysis.balances, strict=True):
            yield from self._conclusion(*each)

    def _name(self) -> str:
        return f"g_{{{next(self._numbers)}}}"

    def _define(self, name: str, function: ExpPolynomial) -> Words:
        if not is_long(function):
            return [formula(f"{name}(x) = ", written(function))]
        return [formula(name), f" has {len(function.poly):,} terms, too long to write out"]

    def _polynomial(self, p: fmpq_poly) -> tuple[Node, list[Words]]:
        """A polynomial, or if it is long a name for it, with a remark that says so."""
        if not is_long(ExpPolynomial(lift(p), self._line.rate)):
            return factored(p), []
        for known, node in self._long:
            if known == p:
                return node, []
        name = self._name()
        if p.degree() == 0:
            node, what = Node(name), f" is a {'positive' if p[0] > 0 else 'negative'} number"
        else:
            node, what = Node(f"{name}(x)"), f" is a polynomial of degree {p.degree()}"
        self._long.append((p, node))
        return node, [[formula(name), what]]

    def _lemma(self, derivation: Derivation) -> Iterator[Words]:
        function, p = derivation.function, derivation.content
        content, remarks = self._polynomial(p)
        for remark in remarks:
            yield ["In what follows, ", *remark, " that is too long to write out."]
        if p.degree() > 1 and len(lift(p)) > 1 and p not in self._polynomials:
            self._polynomials.append(p)
            yield [
                *("By Descartes' rule of signs, ", formula(content), " is "),
                *self._table(derivation.content_signs, p),
                ".",
            ]
        factors = [content, exponential(min(function.terms) * function.rate)]
        for rungs, multiplicity in derivation.ladders:
            top = rungs[-1].function
            if all(p.degree() == 0 and p[0] > 0 for p in top.terms.values()) and not is_long(top):
                factors.append(power(written(top), multiplicity))  # It is plainly positive.
                continue
            if id(rungs) not in self._tops:
                self._tops[id(rungs)] = self._name()
                yield from self._ladder(self._tops[id(rungs)], rungs[::-1])
            factors.append(power(Node(f"{self._tops[id(rungs)]}(x)"), multiplicity))
        self._products.append((function.poly, product(factors)))

    def _ladder(self, top: str, rungs: list[Rung]) -> Iterator[Words]:
        """A paragraph on the way down, and one on the way up."""
        names = [top, *(self._name() for _ in rungs[1:])]
        is_named = is_long(rungs[0].function)
        down = [
            "In what follows, " if is_named else "Let ",
            *self._define(top, rungs[0].function),
            ".",
        ]
        for name, rung, below, lower in zip_longest(names, rungs, names[1:], rungs[1:]):
            down += [" ", *self._descent(name, rung, below, lower)]
        yield down
        up: Words = []
        for name, rung in reversed([*zip(names, rungs, strict=True)]):
            up += [" So " if up else "By Rolle's theorem, ", *self._ascent(name, rung)]
        yield up

    def _descent(self, name: str, rung: Rung, below: str | None, lower: Rung | None) -> Words:
        """The derivative of one rung, in terms of the next."""
        rate = self._line.rate
        content, factors = rung.slope.factors()
        polynomial, remarks = self._polynomial(content)
        scale = exponential((min(rung.slope.terms) - rung.power) * rate)
        slope = product([polynomial, scale, *([Node(f"{below}(x)")] if below else [])])
        subject = product([exponential(-rung.power * rate), Node(f"{name}(x)")])
        if rung.divisor.degree() > 0:
            divisor, more = self._polynomial(rung.divisor)
            subject, slope = quotient(subject, divisor), quotient(slope, power(divisor, 2))
            remarks += more
        if below and lower:
            remarks.append(self._define(below, lower.function))
        verb = " is " if all(k == 1 for _, k in factors) else " has the same zeros as "
        where = [", where ", *listed(remarks)] if remarks else []
        return ["The derivative of ", formula(subject), verb, formula(slope), *where, "."]

    def _ascent(self, name: str, rung: Rung) -> Words:
        """Rolle's theorem for one rung."""
        low, high = self._line.interval.low, self._line.interval.high
        turns = [_exactly(x, rung.algebraic) for x in rung.turns]
        nodes = [low] if self._line.interval.is_point else [low, *turns, high]
        stretches: list[Words] = [
            ["from ", point(a), " to ", point(b)] for a, b in pairwise([low, *turns, high])
        ]
        values = [self._value(name, rung.function, x) for x in nodes]
        return [
            *(formula(name), " has at most one zero ", *listed(stretches), ". Since "),
            *(*listed(values), ", it is ", *self._table(rung.signs), "."),
        ]

    def _value(self, name: str, function: ExpPolynomial, x: Real) -> Words:
        side = " > 0" if sign_at(function, x) > 0 else " < 0"
        if isinstance(x, End) and x.infinite:
            return [formula(f"{name}(x){side}"), " towards ", point(x)]
        value = equals(function.at(x)) if can_show(x, self._analysis) else side
        return [formula(f"{name}(", point(x), ")", value)]

    def _table(self, signs: Signs, p: fmpq_poly | None = None) -> Words:
        if p is not None:
            signs = Partition([_exactly(x, p) for x in signs.points], signs.values)
        return _signs_in_words(signs)

    def _conclusion(self, comparison: Comparison, balances: Balances) -> Iterator[Words]:
        gap = Node("-", (comparison.left, comparison.right))
        gap = comparison.left if comparison.right.value == 0 else gap
        differences = balances.map(lambda r: r.difference if isinstance(r, Balance) else None)
        pieces = [(value, place) for value, place in runs(differences) if value is not None]
        order: Words = (
            [] if self._analysis.n is None else [" with ", formula(f"n = {self._analysis.n}")]
        )
        cases: list[Words] = [
            [formula(self._quotient(value)), " ", *place] for value, place in pieces
        ]
        signs = balances.map(lambda r: r.sign if isinstance(r, Balance) else None)
        if cases:
            yield [
                *("Now ", formula(gap), *order, " equals ", *listed(cases)),
                *(". So it is ", *_signs_in_words(signs), "."),
            ]
        if self._analysis.holds:
            claim = Formula(str(comparison), comparison.latex())
            scope = "wherever the conditions hold" if self._analysis.problem.conditions else ""
            yield ["Hence ", claim, f" {scope or 'for all x'}."]

    def _quotient(self, value: Quotient) -> Node:
        top, bottom = map(self._function, (value.top, value.bottom))
        return top if value.bottom.is_one() else quotient(top, bottom)

    def _function(self, poly: fmpq_mpoly) -> Node:
        if poly.is_constant():
            return number(poly.leading_coefficient())
        named = [node for known, node in self._products if known == poly]
        return named[0] if named else written(ExpPolynomial(poly, self._line.rate))

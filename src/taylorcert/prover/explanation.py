"""The proof behind an analysis, in words. It retells the tables of signs, and decides nothing."""

from collections.abc import Iterator
from itertools import count, pairwise

from flint import fmpq_mpoly, fmpq_poly

from taylorcert.balls.intervals import End
from taylorcert.balls.reals import Real
from taylorcert.parsing.problem import Comparison
from taylorcert.parsing.tree import Node, number
from taylorcert.prover.one_order import Analysis, Reading, Readings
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
    runs,
    written,
)
from taylorcert.signs.exp_polynomials import ExpPolynomial, lift
from taylorcert.signs.ladder import Rung
from taylorcert.signs.line import Derivation
from taylorcert.signs.tables import Signs, sign_at

_SIGNS = {-1: "negative", 0: "zero", 1: "positive"}
_MAX_SHOWN = 10**12  # Further out, e^x has no decimal exponent that fits a Decimal.


def explain(analysis: Analysis) -> tuple[Paragraph, ...]:
    """The sign of every function that matters, and then of left - right."""
    return tuple(paragraph(*words) for words in _Explanation(analysis).paragraphs())


def can_show(x: Real, analysis: Analysis) -> bool:
    return bool(abs(x.ball()) * analysis.line.rate < _MAX_SHOWN)


class _Explanation:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._line = analysis, analysis.line
        self._numbers = count(1)
        self._names: list[tuple[fmpq_mpoly, Node]] = []

    def paragraphs(self) -> Iterator[Words]:
        for derivation in self._line.derivations:
            if derivation.ladders or derivation.content.degree() > 1:
                yield from self._lemma(derivation)
        for each in zip(self._analysis.problem.claim, self._analysis.readings, strict=True):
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
        name = self._name()
        return Node(f"{name}(x)"), [[formula(name), f" is a polynomial of degree {p.degree()}"]]

    def _lemma(self, derivation: Derivation) -> Iterator[Words]:
        function = derivation.function
        content, remarks = self._polynomial(derivation.content)
        names = [self._name() for _ in derivation.ladders]
        tops = [
            power(Node(f"{name}(x)"), k)
            for name, (_, k) in zip(names, derivation.ladders, strict=True)
        ]
        whole = product([content, exponential(min(function.terms) * function.rate), *tops])
        self._names.append((function.poly, whole))
        if derivation.content.degree() > 0:
            yield [
                *(each for remark in remarks for each in ["Below, ", *remark, ". "]),
                *("The polynomial ", formula(content), " is "),
                *self._table(derivation.content_signs),
                ", by Descartes' rule of signs." if derivation.content.degree() > 1 else ".",
            ]
        for name, (rungs, _) in zip(names, derivation.ladders, strict=True):
            yield from self._ladder(name, rungs[::-1])

    def _ladder(self, top: str, rungs: list[Rung]) -> Iterator[Words]:
        names = [top, *(self._name() for _ in rungs[1:])]
        first = self._define(top, rungs[0].function)
        yield ["Below, " if is_long(rungs[0].function) else "Let ", *first, "."]
        for (name, below), (rung, lower) in zip(
            pairwise([*names, None]), pairwise([*rungs, None]), strict=True
        ):
            assert name and rung
            yield self._descent(name, rung, below, lower)
        for name, rung in reversed([*zip(names, rungs, strict=True)]):
            yield self._ascent(name, rung)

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
            subject, slope = Node("/", (subject, divisor)), Node("/", (slope, power(divisor, 2)))
            remarks += more
        if below and lower:
            remarks.append(self._define(below, lower.function))
        verb = " is " if all(k == 1 for _, k in factors) else " has the same zeros as "
        where = [", where ", *listed(remarks)] if remarks else []
        return ["The derivative of ", formula(subject), verb, formula(slope), *where, "."]

    def _ascent(self, name: str, rung: Rung) -> Words:
        """Rolle's theorem for one rung."""
        interval = self._line.interval
        nodes = [interval.low] if interval.is_point else [interval.low, *rung.turns, interval.high]
        values = [self._value(name, rung.function, x) for x in nodes]
        words: Words = []
        if not interval.is_point:
            stretch = "between neighbours among " if rung.turns else "between "
            words = ["By Rolle's theorem, ", formula(name), " has at most one zero ", stretch]
            words += [*listed([[point(x)] for x in nodes]), ", ends included. "]
        return [*words, "As ", *listed(values), ", it is ", *self._table(rung.signs), "."]

    def _value(self, name: str, function: ExpPolynomial, x: Real) -> Words:
        side = " > 0" if sign_at(function, x) > 0 else " < 0"
        if isinstance(x, End) and x.infinite:
            return [formula(f"{name}(x){side}"), " towards ", point(x)]
        value = equals(function.at(x)) if can_show(x, self._analysis) else side
        return [formula(f"{name}(", point(x), ")", value)]

    def _table(self, signs: Signs) -> Words:
        return listed([[f"{_SIGNS[sign]} ", *place] for sign, place in runs(signs)])

    def _conclusion(self, comparison: Comparison, readings: Readings) -> Iterator[Words]:
        gap = Node("-", (comparison.left, comparison.right))
        gap = comparison.left if comparison.right.value == 0 else gap
        differences = readings.map(lambda r: r.difference if isinstance(r, Reading) else None)
        pieces = [(value, place) for value, place in runs(differences) if value is not None]
        order: Words = (
            [] if self._analysis.n is None else [" with ", formula(f"n = {self._analysis.n}")]
        )
        cases: list[Words] = [
            [formula(self._quotient(value)), " ", *place] for value, place in pieces
        ]
        signs = readings.map(lambda r: r.sign if isinstance(r, Reading) else None)
        table = [[f"{_SIGNS[sign]} ", *place] for sign, place in runs(signs) if sign is not None]
        if cases:
            yield [
                *("Now ", formula(gap), *order, " equals ", *listed(cases)),
                *(". So it is ", *listed(table), "."),
            ]
        if self._analysis.holds:
            claim = Formula(str(comparison), comparison.latex())
            scope = "wherever the conditions hold" if self._analysis.problem.conditions else ""
            yield ["Hence ", claim, f" {scope or 'for all x'}."]

    def _quotient(self, value: Quotient) -> Node:
        top, bottom = map(self._function, (value.top, value.bottom))
        return top if value.bottom.is_one() else Node("/", (top, bottom))

    def _function(self, poly: fmpq_mpoly) -> Node:
        if poly.is_constant():
            return number(poly.leading_coefficient())
        named = [node for known, node in self._names if known == poly]
        return named[0] if named else written(ExpPolynomial(poly, self._line.rate))

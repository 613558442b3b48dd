"""From the signs at one order to a verdict, with its proof or its counterexample."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from flint import fmpq

from taylorcert.balls.effort import Undecided, effort
from taylorcert.balls.intervals import End, Interval
from taylorcert.balls.notation import decimal_text
from taylorcert.balls.precision import decide, round_to_digits
from taylorcert.balls.reals import Computed, Rational, Real
from taylorcert.claims import Verdict
from taylorcert.parsing.printing import number_text
from taylorcert.parsing.problem import Comparison, Problem
from taylorcert.parsing.tree import Node, number
from taylorcert.prover.explanation import can_show, explain
from taylorcert.prover.one_order import Analysis, analyse
from taylorcert.prover.outcome import Formula, Outcome, paragraph
from taylorcert.prover.quotients import Quotient
from taylorcert.prover.wording import Words, equals, formula, is_long, listed, point, written
from taylorcert.signs.exp_polynomials import ExpPolynomial
from taylorcert.signs.partition import Cell
from taylorcert.signs.tables import simplest_point

MOST_BITS = 2**21
_IRRATIONAL_DIGITS = 30


def decide_order(problem: Problem, n: int | None = None, proof: bool = True) -> Outcome | None:
    """Prove or refute a claim at one order. None if no x meets the conditions there.

    Without `proof`, a true claim is not explained. TooLarge is raised past the limits.

    >>> from taylorcert.parsing.problem import read_problem
    >>> decide_order(read_problem("f(n, x) > 0"), 3).counterexample
    {'n': 3, 'x': '-10'}
    """
    try:
        with effort(bits=MOST_BITS):
            analysis = analyse(problem, n)
            if analysis is None:
                return None
            if analysis.holds:
                return Outcome(Verdict.PROVED, proof=explain(analysis) if proof else ())
            return _refutation(analysis)
    except Undecided as reason:
        return Outcome(Verdict.UNDECIDED, str(reason))


def _refutation(analysis: Analysis) -> Outcome:
    failures, gaps = analysis.failures(), analysis.gaps()
    words: Words = []
    if failures:
        cell, x = _witness([each[1] for each in failures], analysis)
        comparison, _, balance = next(each for each in failures if each[1] == cell)
        words = ["at ", *_position(x, analysis), ", "]
        if len(analysis.problem.claim) > 1:
            words += ["in ", Formula(str(comparison), comparison.latex()), ", "]
        if balance.sign == 0:
            words += ["the two sides are equal"]
        else:
            words += [
                f"the left side is {'greater' if balance.sign > 0 else 'less'} than the right"
            ]
            if x.exact is not None and can_show(x, analysis):
                named = zip(("left", "right", "left - right"), balance[:3], strict=True)
                words += [": ", *listed([_equation(*each, x, analysis) for each in named])]
    if gaps:
        cell, hole = _witness([each[0] for each in gaps], analysis)
        x = x if failures else hole
        words += ["; also, " if failures else "", "the claim has no value at "]
        why = next(why for at, why in gaps if at == cell)
        before, after = why.template.split("{}")
        words += [*_position(hole, analysis), ": ", before, formula(why.culprit), after]
        if not failures and analysis.has_values:
            subject = "It" if analysis.n is None else "At this order it"
            words += [f". {subject} holds wherever it has one, so narrow the conditions"]
    example: dict[str, Any] = {} if analysis.n is None else {"n": analysis.n}
    if x.exact is None:
        digits = decide(lambda: round_to_digits(x.ball(), _IRRATIONAL_DIGITS))
        example["x"], proof = decimal_text(digits), explain(analysis)
    else:
        _confirm(analysis, x.exact)
        example["x"], proof = number_text(x.exact), ()
    conclusion = paragraph("The claim is false: ", *words, ".")
    return Outcome(Verdict.REFUTED, paragraph(*words).text, example, (*proof, conclusion))


def _witness(cells: Sequence[Cell], analysis: Analysis) -> tuple[Cell, Real]:
    cell, x = simplest_point(cells)
    if x.exact is not None:
        return cell, x
    # Only single points fail. One may be rational, and not yet known to be.
    found = [(cell, analysis.line.exactly(cell.low)) for cell in cells]
    return min(found, key=lambda each: each[1].exact is None)


def _confirm(analysis: Analysis, x: fmpq) -> None:
    """Evaluate the conditions and the claim afresh at the point alone."""
    problem, here = analysis.problem, Comparison(Node("x"), "=", number(x))
    again = analyse(
        replace(problem, conditions=(here, *problem.conditions)),
        analysis.n,
        Interval(End(x), End(x)),
    )
    if again is None or again.holds:
        raise AssertionError(f"the counterexample x = {x} to {analysis.problem} does not stand")


def _position(x: Real, analysis: Analysis) -> Words:
    order = "" if analysis.n is None else f"n = {analysis.n}, "
    words: Words = [formula(f"{order}x = ", point(x))]
    if x.exact is None:
        source = analysis.line.source(x)
        zero_of: Words = [] if is_long(source) else [" zero of ", formula(written(source))]
        words += [" (an irrational", *(zero_of or [" point"]), ", shown rounded)"]
    return words


def _equation(name: str, value: Quotient, x: Real, analysis: Analysis) -> Words:
    top, bottom = (ExpPolynomial(p, analysis.line.rate).at(x) for p in (value.top, value.bottom))
    found: Real = Computed(lambda: top.ball() / bottom.ball())
    if top.exact == 0 or None not in (top.exact, bottom.exact):
        found = Rational(top.exact and top.exact / bottom.exact)
    return [formula(Formula(name, rf"\text{{{name}}}"), equals(found))]

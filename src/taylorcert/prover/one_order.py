"""The decision procedure for a claim without n, or with a number for n."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq

from taylorcert.balls.intervals import WHOLE_LINE, End, Interval
from taylorcert.balls.precision import decide, endpoints
from taylorcert.balls.reals import Real
from taylorcert.parsing.problem import RELATIONS, Comparison, Problem
from taylorcert.prover.pieces import Evaluator, NoValue, Piece, common_rate
from taylorcert.prover.quotients import Quotient
from taylorcert.signs.line import Line
from taylorcert.signs.partition import Cell, Partition


class Balance(NamedTuple):
    """The sides of a comparison on some cell, left - right, and the sign of that."""

    left: Quotient
    right: Quotient
    difference: Quotient
    sign: int


Balances = Partition[Balance | NoValue | None]
"""None stands where the conditions are not met."""


@dataclass(frozen=True)
class Analysis:
    """The sign of left - right for each comparison of the claim, all over the conditions."""

    problem: Problem
    n: int | None
    line: Line
    balances: list[Balances]

    def failures(self) -> list[tuple[Comparison, Cell, Balance]]:
        return [
            (comparison, cell, balance)
            for comparison, balances in zip(self.problem.claim, self.balances, strict=True)
            for cell, balance in balances
            if isinstance(balance, Balance) and balance.sign not in RELATIONS[comparison.relation]
        ]

    def gaps(self) -> list[tuple[Cell, NoValue]]:
        return [
            (cell, balance)
            for balances in self.balances
            for cell, balance in balances
            if isinstance(balance, NoValue)
        ]

    @property
    def has_values(self) -> bool:
        """Whether each comparison has a value somewhere."""
        return all(each.where(lambda value: isinstance(value, Balance)) for each in self.balances)

    @property
    def holds(self) -> bool:
        return not self.failures() and not self.gaps()


def analyse(
    problem: Problem, n: int | None = None, window: Interval | None = None
) -> Analysis | None:
    """Settle every sign at one order. None if no x meets the conditions there.

    A `window` saves finding one. It has rational ends, and holds all that meets the conditions.
    """
    assert n is not None or "n" not in problem.variables
    if n is not None and problem.parity not in (None, n % 2):
        return None
    window = window or hull(problem.conditions, n)
    if window is None:
        return None
    trees = [side for each in problem.claim + problem.conditions for side in each[::2]]
    # A derivative at an end of the window depends on what lies beyond it.
    slopes = (inner for tree in trees for node in tree if node.op == "diff" for inner in node)
    if any(node.op == "abs" for node in slopes):
        window = WHOLE_LINE
    evaluate = Evaluator(Line(window, common_rate(trees)), n)
    met = _met(problem.conditions, evaluate)
    return Analysis(
        problem, n, evaluate.line, [_read(each, evaluate, met) for each in problem.claim]
    )


def hull(conditions: Sequence[Comparison], n: int | None) -> Interval | None:
    """An interval with rational ends around all that meets the conditions, if anything does."""
    if not conditions:
        return WHOLE_LINE
    rate = common_rate(side for each in conditions for side in each[::2])
    cells = _met(conditions, Evaluator(Line(WHOLE_LINE, rate), n)).where(bool)
    return Interval(_outside(cells[0].low, 0), _outside(cells[-1].high, 1)) if cells else None


def _outside(x: Real, side: int) -> End:
    if isinstance(x, End):
        return x
    if x.exact is not None:
        return End(x.exact)
    end = endpoints(decide(x.ball))[side]
    return End(fmpq(end.ceil() if side else end.floor()))


def _met(conditions: Sequence[Comparison], evaluate: Evaluator) -> Partition[bool]:
    """A condition that has no value at a point is not met there."""
    met = evaluate.line.constant(True)
    for condition in conditions:
        wanted = RELATIONS[condition.relation]
        balances = _read(condition, evaluate, met)
        truths = [isinstance(each, Balance) and each.sign in wanted for each in balances.values]
        met = Partition(balances.points, truths).simplified()
    return met


def _read(comparison: Comparison, evaluate: Evaluator, met: Partition[bool]) -> Balances:
    line = evaluate.line

    def split(sides: tuple[Piece, ...]) -> Balances:
        if not sides:
            return line.constant(None)
        left, right = sides
        if isinstance(left, NoValue):
            return line.constant(left)
        if isinstance(right, NoValue):
            return line.constant(right)
        difference = left - right
        difference.check_size()
        signs = evaluate.signs(difference)
        return signs.map(lambda sign: Balance(left, right, difference, sign))

    sides = line.overlay([met, evaluate(comparison.left), evaluate(comparison.right)])
    return line.refine(sides.map(lambda each: each[1:] if each[0] else ()), split)

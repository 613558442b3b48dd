"""A proof for every order, written out from its checked steps."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sympy import Derivative, Expr

from taylorcert.claims import Verdict
from taylorcert.parsing.problem import Problem
from taylorcert.prover.outcome import Formula, Outcome, Paragraph, paragraph
from taylorcert.prover.verdicts import decide_order
from taylorcert.theorems.core.notation import LATEX, PLAIN, Notation
from taylorcert.theorems.core.statements import LEADS, Statement, eq
from taylorcert.theorems.core.steps import Basis, Step
from taylorcert.theorems.core.terms import Opaque, OrderSymbol, x
from taylorcert.theorems.core.theorem import Line, numbered
from taylorcert.theorems.rules import RULES

_LOW_ORDERS_SHOWN = 3
_SHORT = 14  # A function of so many characters needs no name.
_REASONS = {
    "algebra": "algebra",
    "definition": "definition",
    "series": "the series",
    "first crossing": "a first crossing",
    "cases": "cases",
    "even and odd": "parity",
    "exact arithmetic": "exact arithmetic",
    "mean value theorem": "the mean value theorem",
}
_RULES_STATED = ("Grönwall's inequality", "first crossing")


def proved(problem: Problem, steps: Sequence[Step], n: OrderSymbol, low: Sequence[int]) -> Outcome:
    """The steps cover the orders of `n`, and each order in `low` was proved by itself."""
    # That a number or a factorial is not 0 goes without saying.
    lines = numbered(
        each
        for each in steps
        if each.premises or each.statement.relation != "≠" or each is steps[-1]
    )
    parity = "" if n.stride == 1 else "odd " if n.first % 2 else "even "
    detail = f"for every {parity}n ≥ {n.first} in {len(lines)} checked step{'s' * (len(lines) > 1)}"
    if low:
        detail += f", and for n = {_listed(low)} one by one"
    opening = paragraph(
        "Write ",
        Formula("f_n(x) = 1 + x + … + x^n/n!", r"f_n(x) = 1 + x + \dots + x^n/n!"),
        f". These steps prove the claim for every {parity}",
        Formula(f"n ≥ {n.first}", rf"n \ge {n.first}"),
        ". A step by algebra holds for any real numbers in place of the functions in it, provided "
        "that exponentials, factorials and powers of positive numbers are positive.",
    )
    proof = (opening, *_rules(lines), *_steps(lines), *_low_orders(problem, low))
    return Outcome(Verdict.PROVED, detail, proof=proof)


def _rules(lines: list[Line]) -> Iterator[Paragraph]:
    used = {line.step.reason for line in lines if line.step.basis is Basis.RULE}
    for name in _RULES_STATED:
        if name in used:
            yield paragraph(f"{name[0].upper()}{name[1:]}. {RULES[name]}")


class _g(Opaque):
    """The name of a long function."""

    plain, latex = "g_{0:sub}(x)", "g_{{{0}}}(x)"


class _dg(Opaque):
    plain, latex = "g_{0:sub}′(x)", "g_{{{0}}}'(x)"


def _steps(lines: list[Line]) -> Iterator[Paragraph]:
    """Each function whose sign is followed gets a name where it first appears."""
    names: dict[Expr, Expr] = {}
    for line in lines:
        statement, g = line.step.statement, line.step.statement.left
        if statement.relation == LEADS and g not in names and len(PLAIN.term(g)) > _SHORT:
            number = len(names) // 2 + 1
            names |= {Derivative(g, x): _dg(number), g: _g(number)}
            meanings = (each.unscoped(eq(_g(number), g)) for each in (PLAIN, LATEX))
            yield Paragraph(*(f"Let {each}." for each in meanings))
        reason = _REASONS.get(line.step.reason, line.step.reason)
        if line.step.basis is Basis.THEOREM:
            reason = f"the theorem {reason}"
        if line.uses:
            reason += f" from {', '.join(f'({each})' for each in line.uses)}"
        texts = (_written(each, statement, names) for each in (PLAIN, LATEX))
        yield Paragraph(*(f"({line.number}) {text}, by {reason}." for text in texts))


def _written(notation: Notation, statement: Statement, names: dict[Expr, Expr]) -> str:
    text = notation.scope(statement) + notation.unscoped(statement.at(names))
    return text[0].upper() + text[1:] if text.startswith(("for ", "if ")) else text


def _low_orders(problem: Problem, low: Sequence[int]) -> Iterator[Paragraph]:
    if low:
        yield paragraph(
            f"The order{'s' * (len(low) > 1)} left, {_listed(low)}, can be decided directly."
        )
    for n in low[:_LOW_ORDERS_SHOWN]:
        outcome = decide_order(problem, n)
        assert outcome
        yield paragraph(f"Order {n}.")
        yield from outcome.proof
    if len(low) > _LOW_ORDERS_SHOWN:
        yield paragraph("The other orders go the same way: state one to see its proof.")


def _listed(orders: Sequence[int]) -> str:
    steps = {b - a for a, b in pairwise(orders)}
    is_run = len(orders) > 4 and len(steps) == 1
    return ", ".join(map(str, [orders[0], orders[1], "...", orders[-1]] if is_run else orders))

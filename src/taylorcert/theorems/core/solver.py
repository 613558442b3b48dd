"""Formulas about the signs of polynomials in real unknowns, and z3, which decides them.

z3's nlsat (Jovanović and de Moura, 2012) is complete for such formulas. Its work is bounded by a
count, and each question starts afresh, so the same question always gets the same answer.
"""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

import z3
from flint import fmpq

from taylorcert.theorems.core.rational_functions import Polynomial, RationalFunction, unknowns_in

WORK = 3_000_000  # In z3's own units.
_DEADLINE: ContextVar[float | None] = ContextVar("deadline", default=None)


@dataclass(frozen=True)
class Constraint:
    """A formula in SMT-LIB, and the unknowns in it."""

    text: str
    unknowns: frozenset[int] = frozenset()

    def __invert__(self) -> "Constraint":
        return {TRUE: FALSE, FALSE: TRUE}.get(self) or _join("not", [self])

    def __and__(self, other: "Constraint") -> "Constraint":
        return ~any_of([~self, ~other])

    def __or__(self, other: "Constraint") -> "Constraint":
        return any_of([self, other])

    def __xor__(self, other: "Constraint") -> "Constraint":
        return {FALSE: other, TRUE: ~other}.get(self) or _join("xor", [self, other])


TRUE, FALSE = Constraint("true"), Constraint("false")


def _join(operator: str, parts: list[Constraint]) -> Constraint:
    unknowns = frozenset().union(*(part.unknowns for part in parts))
    return Constraint(f"({operator} {' '.join(part.text for part in parts)})", unknowns)


def any_of(formulas: Iterable[Constraint]) -> Constraint:
    parts = [each for each in formulas if each != FALSE]
    if TRUE in parts:
        return TRUE
    return _join("or", parts) if len(parts) > 1 else next(iter(parts), FALSE)


@lru_cache(maxsize=4096)
def has_sign(value: RationalFunction, signs: frozenset[int]) -> Constraint:
    """That `value` has one of these signs. Where its divisor is 0 this means nothing.

    It is said of the irreducible factors, always by the same two questions. So z3 sees at once
    that two comparisons share a factor, however long that is.
    """
    if not value:
        return TRUE if 0 in signs else FALSE
    (scale, above), (_, below) = value.above.factor(), value.below.factor()
    zero = any_of(_compare("=", factor) for factor, _ in above)
    negative = TRUE if scale < 0 else FALSE
    for factor, power in (*above, *below):
        if power % 2:
            negative ^= _compare("<", factor)
    side = any_of(case for sign, case in ((-1, negative), (1, ~negative)) if sign in signs)
    side = TRUE if {-1, 1} <= signs else side
    return zero | side if 0 in signs else ~zero & side


def _compare(operator: str, polynomial: Polynomial) -> Constraint:
    used = sorted(unknowns_in(polynomial))
    terms = []
    for powers, coefficient in polynomial.terms():
        number = str(coefficient) if coefficient > 0 else f"(- {-coefficient})"
        terms.append(f"(* {number}{''.join(f' v{at}' * int(powers[at]) for at in used)})")
    return Constraint(f"({operator} (+ {' '.join(terms)}) 0)", frozenset(used))


class Feasibility(Enum):
    IMPOSSIBLE = "no real numbers meet the formulas"
    POSSIBLE = "some do"
    TOO_HARD = "the limit on work was reached"


@dataclass(frozen=True)
class Answer:
    """If the formulas can be met, `example` is near such a point. Nothing trusted reads it."""

    feasibility: Feasibility
    example: dict[int, fmpq]


def solve(formulas: Collection[Constraint], work: int = WORK) -> Answer:
    """Whether real numbers can meet all the formulas."""
    check_time()
    if FALSE in formulas or any(~each in formulas for each in formulas):
        return Answer(Feasibility.IMPOSSIBLE, {})
    unknowns = sorted(set().union(*(each.unknowns for each in formulas)))
    lines = [f"(declare-const v{index} Real)" for index in unknowns]
    lines += [f"(assert {each.text})" for each in dict.fromkeys(formulas) if each != TRUE]
    return _ask("\n".join(lines), work)


@lru_cache(maxsize=1024)
def _ask(question: str, work: int) -> Answer:
    context = z3.Context()
    solver = z3.Tactic("qfnra-nlsat", context).solver()
    solver.set(rlimit=work, ctrl_c=False)
    if (deadline := _DEADLINE.get()) is not None:
        solver.set(timeout=int(min(max(deadline - time.monotonic(), 0), 1e6) * 1000) + 5)
    solver.from_string(question)
    result = solver.check()
    if result == z3.unknown:
        check_time()  # An answer that the clock cut short must not be remembered.
        return Answer(Feasibility.TOO_HARD, {})
    if result == z3.unsat:
        return Answer(Feasibility.IMPOSSIBLE, {})
    model = solver.model()
    names = [each for each in model.decls() if each.name().startswith("v")]
    return Answer(Feasibility.POSSIBLE, {int(v.name()[1:]): _rational(model[v]) for v in names})


def _rational(number: z3.ExprRef) -> fmpq:
    return fmpq((number.approx(40) if z3.is_algebraic_value(number) else number).as_string())


@contextmanager
def time_limit(deadline: float | None) -> Iterator[None]:
    """Inside, work raises TimeoutError once `time.monotonic()` passes the deadline."""
    token = _DEADLINE.set(deadline)
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def check_time() -> None:
    if (deadline := _DEADLINE.get()) is not None and time.monotonic() >= deadline:
        raise TimeoutError

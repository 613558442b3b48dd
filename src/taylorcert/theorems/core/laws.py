"""What algebra knows of the functions, apart from their identities and that some are positive."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import combinations, combinations_with_replacement
from typing import TypeAlias

from sympy import Pow

from taylorcert.theorems.core.rational_functions import RationalFunction
from taylorcert.theorems.core.solver import FALSE, Constraint, any_of, has_sign
from taylorcert.theorems.core.statements import SIGNS

Value: TypeAlias = RationalFunction
Call: TypeAlias = tuple[Hashable, tuple[Value, ...]]  # A function and its arguments.


def holds(value: Value, relation: str) -> Constraint:
    """That `value relation 0`."""
    return has_sign(value, SIGNS[relation])


def of_log(value: Value, argument: Value) -> Constraint:
    return _no_value(argument) | _same_sign(value, argument - 1)


def of_same(value: Value, i: Value, j: Value) -> Constraint:
    return _either(holds(i - j, "="), value - 1, value)


def of_larger(value: Value, a: Value, b: Value) -> Constraint:
    return _no_value(a, b) | _either(holds(a - b, "≥"), value - a, value - b)


def of_power(value: Value, base: Value, exponent: Value, is_even: bool) -> Constraint:
    """For a whole exponent that is not negative."""
    zero, may_be_negative = holds(base, "="), FALSE if is_even else holds(base, "<")
    at_zero = _either(holds(exponent, "="), value - 1, value)
    elsewhere = holds(value, ">") | may_be_negative & holds(value, "<")
    return _no_value(base) | zero & at_zero | ~zero & elsewhere


def of_products(powers: Mapping[int, Value], new: int) -> Iterator[Constraint]:
    """aⁿ·bⁿ = (ab)ⁿ, for these bases, where one of the three is new."""
    for a, b in combinations_with_replacement(powers, 2):
        if a * b in powers and new in (a, b, a * b):
            yield holds(powers[a] * powers[b] - powers[a * b], "=")


def of_pairs(calls: Mapping[Call, Value]) -> Iterator[Constraint]:
    """A function has equal values at equal arguments, and a positive power rises from 0."""
    for ((one, these), a), ((other, those), b) in combinations(calls.items(), 2):
        if one == other:
            apart = any_of(holds(u - v, "≠") for u, v in zip(these, those, strict=True))
            yield _no_value(*these, *those, a, b) | apart | holds(a - b, "=")
        if one == other == Pow and these[1] == those[1]:
            yield _rising(these[1], these[0], a, those[0], b)
    for (function, arguments), value in calls.items():
        if function == Pow:
            yield _rising(arguments[1], arguments[0], value, Value(1), Value(1))


def _rising(exponent: Value, u: Value, at_u: Value, v: Value, at_v: Value) -> Constraint:
    applies = holds(exponent, ">") & holds(u, "≥") & holds(v, "≥")
    return _no_value(u, v, at_u, at_v) | ~applies | _same_sign(u - v, at_u - at_v)


def _either(case: Constraint, zero_then: Value, zero_otherwise: Value) -> Constraint:
    return case & holds(zero_then, "=") | ~case & holds(zero_otherwise, "=")


def _same_sign(a: Value, b: Value) -> Constraint:
    return any_of(holds(a, each) & holds(b, each) for each in "<=>")


def _no_value(*values: Value) -> Constraint:
    """A law must leave these points free: it would otherwise claim that a divisor is not 0."""
    return any_of(holds(Value(each.below), "=") for each in values)

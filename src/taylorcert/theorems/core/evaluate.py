"""A statement on a small grid of points. Counterexamples come from here."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from random import Random
from typing import Any

from flint import fmpq
from sympy import Symbol

from taylorcert.balls.precision import FIRST_BITS, working_precision
from taylorcert.theorems.core import terms
from taylorcert.theorems.core.point import Point
from taylorcert.theorems.core.statements import SIGNS, Statement
from taylorcert.theorems.core.terms import CLASSES, OrderSymbol, logit, total

_REALS = [fmpq(value) for value in (0, 1, -1, -2, 3, -4)] + [fmpq(2, 7)]
_LOGITS = [[fmpq(value) for value in row] for row in ([1], [0, -4, 3], [-3, -1])]
_ORDERS_TRIED = 3


def truth(statement: Statement, point: Point | None = None) -> bool | None:
    """Whether the conclusion holds at a point. None if that is unsure, or a condition fails."""
    point = point or Point()
    if statement.relation not in SIGNS or not _meets(statement, point):
        return None
    try:
        with working_precision(FIRST_BITS):
            left, right = point[statement.left], point[statement.right]
            if isinstance(left, tuple) and isinstance(right, tuple):
                exact = all(isinstance(each, fmpq) for each in (*left, *right))
                answers = {"=": left == right, "≠": left != right}
                return answers.get(statement.relation) if exact else None
            gap = left - right
    except (ArithmeticError, ValueError):
        return None
    # A ball that holds 0 is neither above it, nor below it, nor equal to it.
    sign = 1 if gap > 0 else -1 if gap < 0 else 0 if gap == 0 else None
    return None if sign is None else sign in SIGNS[statement.relation]


def _meets(statement: Statement, point: Point) -> bool:
    return all(truth(condition, point) is True for condition in statement.given)


@lru_cache(maxsize=1024)
def counterexample(statement: Statement, most: int | None = None) -> dict[str, object] | None:
    """A point, from a small grid, at which the conditions surely hold and the conclusion fails.

    With `most`, only so many points are tried, and they are always the same ones.
    """
    points = list(grid(statement))
    for point in Random(0).sample(points, most) if most and most < len(points) else points:
        if truth(statement, point) is False:
            values = point.values.items()
            found: dict[str, object] = {
                "n" if isinstance(name, OrderSymbol) else str(name): str(value)
                for name, value in values
            }
            if point.logits:
                found["logits"] = f"[{', '.join(map(str, point.logits))}]"
            return found or {"left side": str(point[statement.left])}
    return None


def written(point: Mapping[str, object]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def can_be_met(statement: Statement) -> bool:
    """Whether some point of the grid surely meets the conditions."""
    return any(_meets(statement, point) for point in grid(statement))


def grid(statement: Statement) -> Iterator[Point]:
    variables = sorted(statement.variables, key=str)
    marks = (
        logit,
        total,
        terms.p,
        terms.p_clamped,
        terms.peak,
        terms.shifted_max,
        terms.K,
        terms.top,
    )
    has_classes = any(side.has(*marks, *CLASSES) for side in statement.sides)
    for logits in _LOGITS if has_classes else [[]]:
        sums: dict[tuple[object, ...], Any] = {}
        for values in product(*(_values(variable, len(logits)) for variable in variables)):
            yield Point(dict(zip(variables, values, strict=True)), logits, sums)


def _values(variable: Symbol, classes: int) -> list[fmpq]:
    if isinstance(variable, OrderSymbol):
        return [fmpq(variable.first + variable.stride * count) for count in range(_ORDERS_TRIED)]
    return [fmpq(each + 1) for each in range(classes)] if variable in CLASSES else _REALS

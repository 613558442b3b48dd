"""An interval cut into points and open stretches, with a value on each: a table of signs, say."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from taylorcert.balls.intervals import Interval, is_infinite
from taylorcert.balls.reals import Real, compare, rational_between

_Value = TypeVar("_Value")
_Other = TypeVar("_Other")

Order = Callable[[Real, Real], int]
"""The sign of the difference of two points. It must know when two irrational ones are equal."""


class Cell(NamedTuple):
    """The open stretch between two points, or the single point `low` if `high` is the same."""

    low: Real
    high: Real

    @property
    def is_point(self) -> bool:
        return self.low is self.high

    def sample(self) -> Real:
        """The point itself, or a short decimal in the stretch."""
        return self.low if self.is_point else rational_between(self.low, self.high)


@dataclass(frozen=True)
class Partition(Generic[_Value]):
    """`points` ascend from one end of the interval to the other.

    `values[2i]` belongs to point i, and `values[2i + 1]` to the open stretch after it.
    The value at an infinite end means nothing.
    """

    points: Sequence[Real]
    values: Sequence[_Value]

    @staticmethod
    def constant(value: _Other, interval: Interval) -> "Partition[_Other]":
        if interval.is_point:
            return Partition([interval.low], [value])
        return Partition([interval.low, interval.high], [value] * 3)

    def __iter__(self) -> Iterator[tuple[Cell, _Value]]:
        for i, value in enumerate(self.values):
            cell = Cell(self.points[i // 2], self.points[(i + 1) // 2])
            if not (cell.is_point and is_infinite(cell.low)):
                yield cell, value

    @property
    def is_uniform(self) -> bool:
        """A quick test for one and the same value throughout."""
        values = self.values
        return len(values) <= 3 and values[0] is values[-1] is values[len(values) // 2]

    def where(self, is_wanted: Callable[[_Value], bool]) -> list[Cell]:
        return [cell for cell, value in self if is_wanted(value)]

    def map(self, function: Callable[[_Value], _Other]) -> "Partition[_Other]":
        return Partition(self.points, [function(value) for value in self.values])

    def simplified(self) -> "Partition[_Value]":
        """Without the inner points at which nothing changes."""
        points, values = [self.points[0]], list(self.values[:2])
        for i, point in enumerate(self.points[1:], 1):
            here = self.values[2 * i : 2 * i + 2]
            if here != [values[-1]] * 2:
                points.append(point)
                values += here
        return Partition(points, values)


def overlay(
    partitions: Sequence[Partition[Any]], order: Order = compare
) -> Partition[tuple[Any, ...]]:
    """The common refinement of partitions of one interval, with a tuple of all their values."""
    merged: Partition[tuple[Any, ...]] = partitions[0].map(lambda value: (value,))
    for other in partitions[1:]:
        merged = _merge(merged, other, order)
    return merged


def _merge(
    first: Partition[tuple[Any, ...]], second: Partition[Any], order: Order
) -> Partition[tuple[Any, ...]]:
    points, values = [first.points[0]], [(*first.values[0], second.values[0])]
    i = j = 1
    while i < len(first.points):
        values.append((*first.values[2 * i - 1], second.values[2 * j - 1]))
        a, b = first.points[i], second.points[j]
        # The last points are the same end, and every other is known to lie before it.
        a_is_last, b_is_last = i == len(first.points) - 1, j == len(second.points) - 1
        side = a_is_last - b_is_last if a_is_last or b_is_last or a is b else order(a, b)
        points.append(a if side < 0 or (side == 0 and b.exact is None) else b)
        values.append((*first.values[2 * i - (side > 0)], second.values[2 * j - (side < 0)]))
        i, j = i + (side <= 0), j + (side >= 0)
    return Partition(points, values)

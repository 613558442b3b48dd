"""The orders that a claim's conditions allow."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice, takewhile

from taylorcert.errors import InputError
from taylorcert.parsing.expansion import TooLarge
from taylorcert.parsing.problem import Comparison, Problem
from taylorcert.parsing.tree import Node, number
from taylorcert.prover.one_order import hull

NOTHING_MEETS = "nothing meets the conditions"

_NEIGHBOURS = 256  # So many orders are tried in turn, and then ever fewer.
_FARTHEST = 10**18


@dataclass(frozen=True)
class Orders:
    """first, first + stride and so on, up to `last` if there is one.

    Every order that the conditions allow is among these, but some of these may not be allowed.
    """

    first: int
    stride: int
    last: int | None

    def __iter__(self) -> Iterator[int]:
        return takewhile(self._reaches, count(self.first, self.stride))

    def spread(self, after: int) -> Iterator[int]:
        """Pairs of neighbouring orders that lie ever further apart."""
        while (after := after + self.stride * (after // 4 + 2)) < self.first + _FARTHEST:
            yield from filter(self._reaches, (after, after + self.stride))

    def _reaches(self, n: int) -> bool:
        return self.last is None or n <= self.last


def allowed_orders(problem: Problem) -> Orders:
    """The orders of a problem with n. It is refused if no n and x are found that it is about.

    >>> from taylorcert.parsing.problem import read_problem
    >>> allowed_orders(read_problem("f(n, x) > 0", "even n > 2, n^2 < 200"))
    Orders(first=4, stride=2, last=14)
    """
    bounds = [each for each in problem.conditions if _is_algebraic_in_n(each)]
    window = hull([Comparison(Node("n"), ">=", number(0)), *bounds], None)
    about_x = [each for each in problem.conditions if "n" not in each.variables]
    if window is None or hull(about_x, None) is None:
        raise InputError(NOTHING_MEETS)
    stride = 1 if problem.parity is None else 2
    first = int(window.low.offset.ceil())
    first += ((problem.parity or 0) - first) % stride
    last = None if window.high.infinite else int(window.high.offset.floor())
    if hull(bounds, first) is None:  # The bound was strict.
        first += stride
    if last is not None:
        last -= (last - first) % stride
        last -= stride * (last >= first and hull(bounds, last) is None)
    orders = Orders(first, stride, last)
    _check_some_are_met(problem.conditions, orders)
    return orders


def _check_some_are_met(conditions: Sequence[Comparison], orders: Orders) -> None:
    near = list(islice(orders, _NEIGHBOURS))
    if any(hull(conditions, n) for n in near):
        return
    if len(near) < _NEIGHBOURS:
        raise InputError(NOTHING_MEETS)
    with suppress(TooLarge):
        if any(hull(conditions, n) for n in orders.spread(near[-1])):
            return
    raise InputError(f"{NOTHING_MEETS}, up to n = {near[-1]} or in a sample of higher orders")


def _is_algebraic_in_n(condition: Comparison) -> bool:
    """Whether the condition has n alone, and makes sense for a real n."""

    def needs_whole_n(node: Node) -> bool:
        place = {"^": 1, "factorial": 0, "f": 0, "diff": 0}.get(node.op)
        return place is not None and bool(node.args[place].variables)

    nodes = [*condition.left, *condition.right]
    return "x" not in condition.variables and not any(map(needs_whole_n, nodes))

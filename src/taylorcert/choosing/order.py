"""The least even order whose certified error bound meets a tolerance."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flint import arb, fmpq

from taylorcert.balls.intervals import Interval
from taylorcert.balls.precision import decide
from taylorcert.balls.reals import ball_sign, is_accurate
from taylorcert.choosing.arguments import read_classes, read_logits, read_tolerance
from taylorcert.choosing.bounds import anchored_bound, peak, plain_bound
from taylorcert.choosing.choice import Candidate, Choice
from taylorcert.errors import InputError

_NEIGHBOURS = 2  # Even orders shown on each side.


def order_for(tolerance: Any, *, classes: Any = None, on: Any = None) -> int:
    """The least even order whose certified error bound is at most `tolerance`.

    Give either `classes` or `on`. The bounds are for exact arithmetic, so rounding errors add to
    them. The order may be beyond 64, which is the highest that the float code takes.

    Parameters
    ----------
    tolerance : float or str
        The error allowed: below 1, and at least 2^-1022.
    classes : int, optional
        The length of the longest row, up to 10^100. The order is then for `anchor=True` and any
        logits, and the error is the total variation distance from softmax.
    on : pair of float or str, optional
        The least and the greatest logit, each within ±10^6. The order is then for the plain form
        and rows of any length, and the error is the relative error of each probability.

    Returns
    -------
    int
        An even order from 2, to pass as `order=`.

    Examples
    --------
    >>> order_for(1e-3, classes=1024)
    20
    >>> order_for(1e-3, on=(-4, 4))
    18
    """
    return choose(tolerance, classes=classes, on=on).chosen.order


def choose(tolerance: Any, *, classes: Any = None, on: Any = None) -> Choice:
    """The order that `order_for` gives, with its bound and its neighbours."""
    if (classes is None) == (on is None):
        raise InputError(
            "give one of classes (the anchored form, for any logits) "
            "and on (the plain form, for logits in a range)"
        )
    allowed = read_tolerance(tolerance)
    rows: int | Interval = read_classes(classes) if on is None else read_logits(on)
    order = least_even_order(partial(_meets, rows=rows, tolerance=allowed))
    near = range(max(2, order - 2 * _NEIGHBOURS), order + 2 * _NEIGHBOURS + 1, 2)
    candidates = tuple(_candidate(n, rows, allowed) for n in near)
    return Choice(allowed, rows, candidates[near.index(order)], candidates)


def least_even_order(meets: Callable[[int], bool]) -> int:
    """By bisection, which needs that the orders that fail are consecutive.

    The anchored bound never rises with n, by `anchored-error`. The plain one may rise before it
    falls, but never dips between two failures: docs/choosing-an-order.md has the proof.
    """
    fails, order = 0, 2
    while not meets(order):
        fails, order = order, 2 * order
    while order - fails > 2:
        middle = (fails + order) // 4 * 2
        fails, order = (fails, middle) if meets(middle) else (middle, order)
    return order


def _bound(n: int, rows: int | Interval) -> arb:
    return plain_bound(n, rows) if isinstance(rows, Interval) else anchored_bound(n, rows)


def _meets(n: int, rows: int | Interval, tolerance: fmpq) -> bool:
    return decide(lambda: ball_sign(_bound(n, rows) - tolerance)) <= 0


def _candidate(n: int, rows: int | Interval, tolerance: fmpq) -> Candidate:
    height = None if isinstance(rows, Interval) else _narrow(lambda: peak(n, rows))
    return Candidate(n, _narrow(lambda: _bound(n, rows)), _meets(n, rows, tolerance), height)


def _narrow(formula: Callable[[], arb]) -> arb:
    return decide(lambda: ball if (ball := formula()).is_zero() or is_accurate(ball) else None)

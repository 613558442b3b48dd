"""What rounding does to a fitted polynomial: bounds in ball arithmetic, cell by cell."""

import math
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from flint import arb, arb_poly, fmpq

from taylorcert.audit.poly.bound import Bound
from taylorcert.emitting.forms import Form
from taylorcert.exact.floats import FloatFormat
from taylorcert.fitting.report import FitReport
from taylorcert.schemes.bounds import bound, half_ulp
from taylorcert.schemes.emulation import CONTRACTIONS, Emulation
from taylorcert.schemes.polynomials import horner
from taylorcert.schemes.values import Value, cast, variable
from taylorcert.signs.functions import Exponential, exponential
from taylorcert.sweeps.floatline import floats, ordinals

_CELLS = 256
_HALVINGS = 16  # Of a cell in which the polynomial is nearly flat.
_MOST_TRIED = 256  # Points of a grid in one cell.


class Arguments(NamedTuple):
    """What a form is given: floats of `fmt` from `low` to `high`, each off by at most `error`."""

    fmt: FloatFormat
    low: float
    high: float
    error: arb


class Effects(NamedTuple):
    """What is proved of a form."""

    error: float  # Against the exponential at the true argument.
    positive: bool
    doubtful: list[tuple[float, float]]  # Outside these stretches, it never steps down.


def effects(report: FitReport, form: Form, given: Arguments, absolute: bool) -> Effects:
    f, coefficients = target_of(report), form.coefficients
    if not all(map(math.isfinite, coefficients)):
        return Effects(math.inf, False, [(given.low, given.high)])
    r, s = variable("r", given.fmt), variable("s", form.fmt)
    ends = np.array([given.low, given.high], given.fmt.name)
    low, high = Emulation(form.argument(r))(ends).tolist()
    drift = (f(given.error + _argument_error(form, given)) - 1).upper()
    fit_error = _fit_error(report, form, arb(low) + form.centre, arb(high) + form.centre, absolute)
    result, inner = cast(horner(coefficients, s), given.fmt), horner(coefficients[1:], s)
    shipped = arb_poly(coefficients)
    moved, slope = shipped - arb_poly(form.centred), shipped.derivative()
    # If the form may leave the interval, the minimum on the interval says nothing.
    stays = not (form.grid or report.reduced)
    least = to_arb(report.minimum.lower) if stays and report.minimum else arb(0)

    def doubts(left: float, right: float, halvings: int) -> list[tuple[float, float]]:
        cell = arb(left).union(right)
        if _rises(form, given.fmt, slope, bound(inner, cell).error, cell):
            return []
        if form.grid and (points := _grid_points(form, left, right)) is not None:
            points = points[(low <= points) & (points <= high)]
            return (
                [] if never_falls(result, points) else [(left + form.centre, right + form.centre)]
            )
        slopes, middle = _enclosure(slope, cell), (left + right) / 2
        if halvings and slopes.upper() > 0 and slopes.lower() < slopes.upper() / 2:
            return doubts(left, middle, halvings - 1) + doubts(middle, right, halvings - 1)
        return [(left + form.centre, right + form.centre)]

    worst, positive, doubtful = 0.0, True, []
    for left, right in pairwise(np.linspace(low, high, _CELLS + 1).tolist()):
        cell = arb(left).union(right)
        rounding = bound(result, cell).error + _enclosure(moved, cell).abs_upper()
        smallest, largest = f(arb(left) + form.centre), f(arb(right) + form.centre)
        if absolute:
            error, lowest = fit_error + rounding + largest * drift, smallest - fit_error
        else:
            error = (1 + fit_error + rounding / smallest) * (1 + drift) - 1
            lowest = smallest * (1 - fit_error)
        worst = max(worst, upper(error))
        positive &= rounding < lowest or (not form.centre and rounding < least)
        # With no negative number in it, every step of Horner's rule is monotone.
        if left < 0 or min(coefficients[1:]) < 0:
            doubtful += doubts(left, right, _HALVINGS)
    return Effects(worst, positive, doubtful)


def never_falls(result: Value, x: np.ndarray) -> bool:
    """On these ascending arguments, fused and unfused."""
    results = (Emulation(result, contract)(x) for contract in CONTRACTIONS)
    return all((y[1:] >= y[:-1]).all() for y in results)


def _grid_points(form: Form, left: float, right: float) -> np.ndarray | None:
    """The arguments in a cell and a few on each side, unless they are too many."""
    beyond = form.grid * 2.0 ** (2 - form.fmt.precision)  # Two of the grid's widest steps.
    ends = [left + form.grid - beyond, right + form.grid + beyond]
    first, last = ordinals(ends, form.fmt).tolist()
    if last - first > _MOST_TRIED:
        return None
    return floats(np.arange(first, last + 1), form.fmt) - form.grid


def _rises(form: Form, given: FloatFormat, slope: arb_poly, error: arb, cell: arb) -> bool:
    """Whether the result rises into and out of each argument in the cell.

    It is c + s·q(s), rounded, and q is off by at most `error`. So it is enough that the polynomial
    rises by |s|·error within half the distance from s to the next argument, on either side.
    """
    size = cell.abs_upper()
    if form.grid:
        half_gap = half_ulp((cell + form.grid).abs_lower(), form.fmt)
    else:  # Both sides are in proportion to |s|, so the largest |s| stands for all.
        half_gap = size * 2.0 ** -((form.fmt if form.centre else given).precision + 1)
    near = cell.union(cell - half_gap).union(cell + half_gap)
    return bool(size * error <= half_gap * _enclosure(slope, near))


def _argument_error(form: Form, given: Arguments) -> arb:
    distance = arb(given.low).union(given.high) - form.centre
    error = half_ulp(distance, form.fmt) if form.centre else arb(0)
    return error + half_ulp(abs(distance) + error + form.grid, form.fmt) if form.grid else error


def _fit_error(report: FitReport, form: Form, low: arb, high: arb, absolute: bool) -> arb:
    """The error of the exact polynomial, from `low` to `high`, which may overhang its interval."""
    f, p = target_of(report), arb_poly(form.polynomial)
    error = arb(proved_error(report.absolute_error if absolute else report.relative_error))
    a, b = report.interval.low.ball(), report.interval.high.ball()
    for end, inside, overhang in ((low, low >= a, low.union(a)), (high, high <= b, high.union(b))):
        if inside:
            continue
        # By the mean value theorem, from the value at the end.
        if absolute:
            value = p(end) - f(end)
            slope = _enclosure(p.derivative(), overhang) - f.rate() * f(overhang)
        else:
            value = p(end) / f(end) - 1
            slope = _enclosure(p.derivative() - p * f.rate(), overhang) / f(overhang)
        inner = value + slope * (overhang - end)
        error = error.max(inner.abs_upper())
    return error


def _enclosure(p: arb_poly, x: arb) -> arb:
    """Expanded about the middle of x, so that cancellation does not widen it."""
    return p(arb_poly([x.mid(), 1]))(x - x.mid())


def target_of(report: FitReport) -> Exponential:
    return exponential(str(report.approximates))


def proved_error(error: Bound | None) -> float:
    return upper(to_arb(error.upper)) if error else math.inf


def to_arb(value: Decimal) -> arb:
    return arb(fmpq(*value.as_integer_ratio())) if value.is_finite() else arb(float(value))


def upper(ball: arb) -> float:
    """A float that is above the ball."""
    return math.nextafter(float(ball.upper()), math.inf) if ball.is_finite() else math.inf

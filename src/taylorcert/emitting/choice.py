"""Choosing the cheapest routine that keeps a fit's claims and error in floats. A heuristic."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from flint import fmpq, fmpq_poly

from taylorcert.balls.intervals import End
from taylorcert.balls.precision import working_precision
from taylorcert.emitting.forms import Form
from taylorcert.emitting.reduction import Reduction
from taylorcert.emitting.rounding import proved_error, target_of, upper
from taylorcert.emitting.routines import Routine, cap_needed, on_interval, whole_exponential
from taylorcert.errors import InputError
from taylorcert.exact.floats import FLOAT32, FLOAT64, FloatFormat
from taylorcert.fitting.report import FitReport
from taylorcert.fitting.request import EVERYWHERE, EXACT_AT_ZERO, MONOTONE

_NUDGES = sorted(range(-16, 17), key=abs)
_FARTHEST_START = 64  # In periods. Past this, 2^k or its halves would leave the format.
_BITS = 256


def best_routine(report: FitReport, max_error: float = math.inf) -> Routine:
    """The first that keeps every claim and adds little error. Failing that, the best of them."""
    # C has no portable 16-bit float, and float32 holds such coefficients exactly.
    fmt = FLOAT64 if report.dtype == FLOAT64.name else FLOAT32
    wanted, tried = wanted_claims(report), []
    with working_precision(_BITS):
        build = _builder(report, fmt)
        allowed, unit = _allowance(report, fmt, max_error)
        for form in _forms(report, fmt):
            routine = build(form)
            may_spread = routine.error <= allowed and not _is_bare(report)
            if MONOTONE in wanted - routine.claims and may_spread:
                ends = report.interval.float_range(fmt)
                grids = form.with_grids(*ends, (allowed - routine.error) / unit)
                routine = _first_monotone(grids, build) or routine
            if routine.claims >= wanted and routine.error <= allowed:
                return routine
            tried.append(routine)
    return min(tried, key=lambda each: (len(wanted - each.claims), each.error))


def _first_monotone(forms: list[Form], build: Callable[[Form], Routine]) -> Routine | None:
    built = cache(lambda index: build(forms[index]))

    def rises(index: int) -> bool:
        return MONOTONE in built(index).claims

    if not forms or not rises(len(forms) - 1):
        return None
    return built(bisect_left(range(len(forms)), True, key=rises))


def wanted_claims(report: FitReport) -> frozenset[str]:
    """The constraints that the routine should meet too."""
    # A reduction takes x = 0 into the interval, so p(0) matters only if that holds 0.
    moot = {EXACT_AT_ZERO} if report.reduced and End() not in report.interval else set()
    return frozenset(report.constraints) - {EVERYWHERE} - moot


def _is_bare(report: FitReport) -> bool:
    """Whether the routine must be the fitted polynomial itself, for use beyond the interval."""
    return EVERYWHERE in report.constraints and not report.reduced


def _allowance(report: FitReport, fmt: FloatFormat, max_error: float) -> tuple[float, float]:
    """The error to stay within, and what a change of the argument by 1 would add to it.

    It is a hundredth more than the polynomial's own, and eight roundings.
    """
    is_absolute = report.absolute and not report.reduced
    unit = upper(target_of(report)(report.interval.high.ball())) if is_absolute else 1.0
    own = proved_error(report.absolute_error if is_absolute else report.relative_error)
    allowed = 1.01 * own + 8 * 2.0**-fmt.precision * unit
    return min(allowed, max_error), unit


def _forms(report: FitReport, fmt: FloatFormat) -> Iterator[Form]:
    polynomial = fmpq_poly([fmpq(*each.as_integer_ratio()) for each in report.coefficients])
    left = report.interval.float_range(fmt)[0]
    for working in dict.fromkeys([fmt] if report.reduced else [fmt, FLOAT64]):
        yield Form(polynomial, working)
        if left and not _is_bare(report):
            yield Form(polynomial, working, centre=left)


def _builder(report: FitReport, fmt: FloatFormat) -> Callable[[Form], Routine]:
    if not report.reduced:
        return lambda form: on_interval(report, form, fmt)
    reduction = Reduction(target_of(report), report.interval, fmt)
    if abs(reduction.start) > _FARTHEST_START:
        raise InputError(
            f"code needs a reduced interval within {_FARTHEST_START} of its widths from 0"
        )
    nudged = [] if reduction.is_aligned else [replace(reduction, nudge=n) for n in _NUDGES[1:]]

    def build(form: Form) -> Routine:
        # Where the pieces of the polynomial meet exactly, rounding decides which one is higher.
        for each in (reduction, *nudged):
            if cap_needed(form, each) == math.inf:
                return whole_exponential(report, form, each)
        cap = math.inf
        while (lower := cap_needed(form, reduction, cap)) < cap and lower > 0:
            cap = lower
        return whole_exponential(report, form, reduction, cap)

    return build

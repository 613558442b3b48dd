"""What a fit is asked for, read from a user's options and held to the limits."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from flint import arb, fmpq

from taylorcert.balls.intervals import End, Interval
from taylorcert.balls.precision import working_precision
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FloatFormat, float_format
from taylorcert.orders import read_integer
from taylorcert.parsing import constants
from taylorcert.parsing.interval import read_pair
from taylorcert.signs.functions import Exponential, exponential

POSITIVE, MONOTONE, SEAMS = "positive", "monotone", "seams"
EXACT_AT_ZERO, EVERYWHERE = "exact-at-zero", "positive-everywhere"
CHOICES = (POSITIVE, MONOTONE, EXACT_AT_ZERO, EVERYWHERE)

MAX_DEGREE = 40
MAX_END = 1100  # Past this, e^x and 2^x are outside every format.
MIN_WIDTH = 1e-6  # Relative to the larger end, if that is above 1.

_SNAP = 1e-3  # How far a rounded end may be from the multiple of log(2) that it stands for.


@dataclass(frozen=True)
class Request:
    interval: Interval
    target: Exponential
    format: FloatFormat
    absolute: bool
    constraints: tuple[str, ...]  # In the order of CHOICES, and then SEAMS.


def read_request(
    on: Any, approximates: str, dtype: Any, reduced: bool, absolute: bool, require: Any
) -> Request:
    target = exponential(str(approximates).strip().lower())
    interval = read_pair(on)
    _check_limits(interval)
    names = _read_names(require)
    if reduced:
        interval = _one_period(interval, target)
    elif SEAMS in names:
        raise InputError("seams come with a reduced argument: use --reduced, or reduced=True")
    constraints = tuple(name for name in CHOICES if name in names) + (SEAMS,) * bool(reduced)
    return Request(interval, target, float_format(dtype), bool(absolute), constraints)


def read_degree(degree: Any, request: Request) -> int:
    degree = read_integer(degree, "the degree")
    if not 0 <= degree <= MAX_DEGREE:
        raise InputError(f"the degree must be from 0 to {MAX_DEGREE}")
    if degree % 2 and EVERYWHERE in request.constraints:
        raise InputError(
            f"{EVERYWHERE} is in the way: every polynomial of odd degree is negative somewhere. "
            f"Use degree {degree - 1} or {degree + 1}"
        )
    return int(degree)


def read_max_error(max_error: Any) -> fmpq:
    limit = constants.read_max_error(max_error)
    if limit == 0:
        raise InputError("the maximum error must be above 0: no polynomial is an exponential")
    return limit


def _check_limits(interval: Interval) -> None:
    with working_precision(128):
        low, high = interval.low.ball(), interval.high.ball()
        if not (abs(low) <= MAX_END and abs(high) <= MAX_END):
            raise InputError(f"a fit needs finite ends, within ±{MAX_END}")
        if high - low < 0.999 * MIN_WIDTH * abs(low).max(abs(high)).max(arb(1)):
            raise InputError(
                f"the interval is too narrow to fit on: it must be at least {MIN_WIDTH:g} wide, "
                f"and {MIN_WIDTH:g} of its larger end"
            )


def _read_names(require: Any) -> set[str]:
    if require is None:
        return {POSITIVE, MONOTONE}
    if isinstance(require, str):
        require = [require]
    if not isinstance(require, Iterable):
        raise InputError("the constraints are a list of names, such as 'positive,monotone'")
    text = ",".join(map(str, require)).lower().replace("_", "-")
    names = set(re.findall(r"[^\s,]+", text))
    if unknown := sorted(names - {*CHOICES, SEAMS, "none"}):
        choices = ", ".join(CHOICES)
        raise InputError(f"unknown constraint {quoted(unknown[0])}: choose from {choices}, or none")
    if "none" in names and len(names) > 1:
        raise InputError("none means no constraint, so it cannot be listed with others")
    if not names and require:
        raise InputError("the list of constraints is empty: write none to ask for no constraint")
    return names


def _one_period(interval: Interval, target: Exponential) -> Interval:
    """The interval over which the target doubles. Ends such as ±0.3466 become ±log(2)/2."""
    low, high = interval.low, interval.high
    width = (0, 1) if target.is_natural else (1, 0)
    in_base_2 = low.base == high.base == 2
    if in_base_2 and (high.offset - low.offset, high.logs - low.logs) == width:
        return interval
    if not target.is_natural:
        raise InputError("a reduced argument of exp2 covers an interval 1 wide, such as 0 1")
    with working_precision(128):
        halves = round(float(2 * low.ball() / arb.const_log2()))
        start, stop = End(logs=fmpq(halves, 2)), End(logs=fmpq(halves + 2, 2))
        if abs(start.ball() - low.ball()) < _SNAP and abs(stop.ball() - high.ball()) < _SNAP:
            return Interval(start, stop)
    raise InputError(
        "a reduced argument of exp covers an interval log(2) wide, such as -log(2)/2 log(2)/2"
    )

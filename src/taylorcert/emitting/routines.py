"""A whole routine around a form, with what is proved of it in floats."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb

from taylorcert.emitting.forms import Form
from taylorcert.emitting.reduction import Reduction
from taylorcert.emitting.rounding import Arguments, effects, never_falls, target_of, upper
from taylorcert.exact.floats import FloatFormat
from taylorcert.fitting.report import FitReport
from taylorcert.fitting.request import EVERYWHERE, EXACT_AT_ZERO, MONOTONE, POSITIVE, SEAMS
from taylorcert.schemes.emulation import CONTRACTIONS, Emulation
from taylorcert.schemes.values import Value, ldexp, maximum, minimum, scale, variable, where
from taylorcert.sweeps.floatline import floats, ordinals

_MOST_SWEPT = 2**22  # Inputs on which the bounds leave it open whether a routine steps down.


@dataclass(frozen=True)
class Routine:
    """A function of the variable x. `claims` names the constraints that hold in floats too."""

    result: Value
    form: Form
    error: float
    claims: frozenset[str]
    in_range: Value | None = None  # The same result with no checks, on `normal_range`.
    normal_range: tuple[int, int] = (0, 0)


def on_interval(report: FitReport, form: Form, fmt: FloatFormat) -> Routine:
    """The polynomial alone."""
    low, high = report.interval.float_range(fmt)
    found = effects(report, form, Arguments(fmt, low, high, arb(0)), report.absolute)
    result, positive, error = form(variable("x", fmt)), found.positive, found.error
    # Encrypted inference, which asks for a polynomial that is positive everywhere, cannot compare.
    may_compare = POSITIVE in report.constraints and EVERYWHERE not in report.constraints
    if may_compare and not positive and math.isfinite(error) and report.minimum:
        # No true value is below this either, so the error cannot grow.
        true = Fraction(max(-upper(-target_of(report)(arb(low))), 0))
        least = fmt.round(min(Fraction(report.minimum.lower), true), "down")
        if least > 0:
            note = "Rounding could take p to 0 or below."
            result, positive = maximum(result.named("p", note), least), True
    # Where p is flat the bounds fail, but errors in a wider type seldom show in the result.
    may_try = form.fmt != fmt and not form.grid
    holds = {
        POSITIVE: positive,
        MONOTONE: not found.doubtful or (may_try and _rises_on(result, found.doubtful)),
        EXACT_AT_ZERO: _at(result, 0) == {1},
    }
    return Routine(result, form, error, frozenset(name for name in holds if holds[name]))


def _rises_on(result: Value, stretches: list[tuple[float, float]]) -> bool:
    """By trying each float there and a few beyond, if they are not too many."""
    ends = [ordinals(each, result.fmt).tolist() for each in stretches]
    if sum(high - low for low, high in ends) > _MOST_SWEPT:
        return False
    blocks = (floats(np.arange(low - 2, high + 3), result.fmt) for low, high in ends)
    return all(never_falls(result, x) for x in blocks)


def whole_exponential(
    report: FitReport, form: Form, reduction: Reduction, cap: float = math.inf
) -> Routine:
    """The polynomial between a reduction and a scaling. It is held below `cap`."""
    fmt, remainders = reduction.fmt, reduction.remainders
    found = effects(report, form, remainders, absolute=False)
    error = found.error
    if cap < math.inf:
        error = max(error, upper(1 - cap / reduction.target(remainders.high + remainders.error)))

    holds = {POSITIVE: found.positive, SEAMS: cap_needed(form, reduction, cap) == math.inf}
    holds[MONOTONE] = holds[SEAMS] and found.positive and not found.doubtful

    x = variable("x", fmt)
    note = "The result underflows to 0 here. NaN passes every step."
    above = maximum(x, reduction.lowest).named("above", note)
    overflows = above > reduction.last
    inside = where(overflows, reduction.highest, above).named("inside", "And here it overflows.")
    result = ldexp(*_parts(inside, form, reduction, cap))
    ends = _at(result, reduction.last), _at(result, reduction.highest)
    if not holds[MONOTONE] or math.inf in ends[0] or ends[1] != {math.inf}:
        note = "Where p is a little too large, this could overflow before the exponential does."
        result = where(overflows, math.inf, minimum(result.named("scaled", note), fmt.largest))
    holds[EXACT_AT_ZERO] = _at(result, 0) == {1}
    claims = frozenset(name for name in holds if holds[name])
    in_range = scale(*_parts(x, form, reduction, cap))
    return Routine(result, form, error, claims, in_range, reduction.normal_range)


def _parts(x: Value, form: Form, reduction: Reduction, cap: float) -> tuple[Value, Value]:
    k, r = reduction.split(x)
    p = form(r).named("p")
    if cap < math.inf:
        p = minimum(p, cap).named(
            "held", "Rounding could take p above the start of the next piece."
        )
    return p, k


def cap_needed(form: Form, reduction: Reduction, cap: float = math.inf) -> float:
    """What p must stay below, so that the result steps down at no seam. Infinite if none does."""
    p, _ = _parts(variable("x", reduction.fmt), form, reduction, cap)
    needed = math.inf
    for contract, (before, after) in reduction.seams.items():
        ends, starts = Emulation(p, contract)(before), 2 * Emulation(p, contract)(after)
        needed = min(needed, float(starts[ends > starts].min(initial=math.inf)))
    return needed


def _at(result: Value, x: float) -> set[float]:
    inputs = np.array([x], result.fmt.name)
    return {float(Emulation(result, contract)(inputs)[0]) for contract in CONTRACTIONS}

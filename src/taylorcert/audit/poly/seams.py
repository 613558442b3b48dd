"""The claim `seams`: used as 2^k·p(r), the result does not step down from piece to piece.

A piece ends at 2^k·p(b) and the next starts at 2^(k+1)·p(a), so the claim is p(b) ≤ 2·p(a).
"""

from dataclasses import replace

from flint import arb, arb_poly, fmpq, fmpq_poly

from taylorcert.audit.poly.refutation import Refutation
from taylorcert.balls.intervals import End, Interval
from taylorcert.balls.notation import rounded_text, value_text
from taylorcert.balls.precision import decide
from taylorcert.balls.reals import Computed, Real, sign
from taylorcert.errors import InputError
from taylorcert.signs.functions import EXP, EXP2, Exponential, Polynomial

# How far x moves while the exponential doubles, and intervals of that width.
_PERIODS = {
    EXP: (End(logs=fmpq(1)), "-log(2)/2 log(2)/2"),
    EXP2: (End(fmpq(1)), "0 1"),
}
_ROUNDED_WIDTH = fmpq(1, 100)  # An interval this near the period was typed with rounded ends.


def refute_seams(p: fmpq_poly, interval: Interval, target: Exponential | None) -> Refutation | None:
    a, b = interval.low, interval.high
    period = _period(interval, target)
    step = _step(p, a, b)
    holds = sign(step) >= 0
    if not _has_exact_width(interval, period):
        steps = decide(lambda: _possible_steps(p, a, b, period))
        if not (steps > 0 if holds else steps < 0):
            raise InputError(
                "the seam depends on digits that the ends lack: "
                f"make the interval exactly {period} wide"
            )
    if holds:
        return None
    function = Polynomial(p)
    return Refutation(
        f"where one piece meets the next, the result steps by {rounded_text(step)}·2^k",
        {f"p({b})": value_text(function.at(b)), f"2·p({a})": value_text(Polynomial(2 * p).at(a))},
    )


def _possible_steps(p: fmpq_poly, a: End, b: End, period: End) -> arb:
    """With rounded ends, a piece may start anywhere from a to b less the period."""
    width = period.ball()
    starts = a.ball().union(b.ball() - width)
    at_start, at_stop = (arb_poly(p)(arb_poly([starts.mid() + each, 1])) for each in (0, width))
    return (2 * at_start - at_stop)(starts - starts.mid())


def _has_exact_width(interval: Interval, period: End) -> bool:
    low = interval.low
    return (low.base == 2 or not period.logs) and _moved(low, period, 1) == interval.high


def _period(interval: Interval, target: Exponential | None) -> End:
    """The width that the pieces must have. With any other, they overlap or leave gaps."""
    a, b = interval.low, interval.high
    periods = [_PERIODS[each] for each in ([target] if target else _PERIODS)]
    for period, _ in periods:
        if _has_exact_width(interval, period) or _has_rounded_width(a, b, period):
            return period
    widths = " or ".join(f"{period} wide, such as {example}" for period, example in periods)
    raise InputError(f"a reduced argument covers an interval {widths}")


def _has_rounded_width(a: End, b: End, period: End) -> bool:
    if a.exact is None or b.exact is None:
        return False
    return bool(decide(lambda: abs((b.offset - a.offset) / period.ball() - 1) < _ROUNDED_WIDTH))


def _moved(end: End, period: End, times: int) -> End:
    offset, logs = end.offset + times * period.offset, end.logs + times * period.logs
    return replace(end, offset=offset, logs=logs)


def _step(p: fmpq_poly, a: End, b: End) -> Real:
    """2·p(a) - p(b), exact wherever it can be 0."""
    exact = None
    # As a polynomial in the logarithm, which is transcendental, it can vanish only in these cases.
    if p.degree() <= 1 or not (a.logs or b.logs):
        in_log = 2 * p(fmpq_poly([a.offset, a.logs])) - p(fmpq_poly([b.offset, b.logs]))
        exact = in_log[0] if in_log.degree() <= 0 else None
    function = Polynomial(p)
    return Computed(lambda: 2 * function(a.ball()) - function(b.ball()), exact)

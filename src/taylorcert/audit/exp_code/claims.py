"""What a sweep says about an exp routine. Where e^x leaves the format, 0 and inf are right."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from taylorcert.audit.exp_code.limits import Limits
from taylorcert.balls.precision import to_ball, working_precision
from taylorcert.claims import Claim, Verdict
from taylorcert.sweeps.findings import Outcome, Point, Tally
from taylorcert.sweeps.references import Zone
from taylorcert.sweeps.sweep import Sweep, relative_text, ulps_text

_WRAPS = "as when the exponent wraps around on underflow"
_FLUSHES = ", as subnormal results are flushed to zero: flush-to-zero allows that"


def exp_claims(
    found: Sweep, scope: str, ends: Mapping[float, float], limits: Limits
) -> Iterator[Claim]:
    """`scope` names the interval, and `ends` has the result at each infinity that it reaches."""
    name = found.reference.name
    yield found.claim_none(
        "positive",
        f"{scope} the result is never negative, and is zero only where {name} underflows",
        _noting_wraps(found, found.tally([Outcome.NEGATIVE, Outcome.MINUS_INFINITE]), "negative"),
        (found.tally([Outcome.ZERO], [Zone.NORMAL, Zone.OVERFLOW]), "zero"),
        (found.tally([Outcome.NAN]), "NaN"),
    )
    yield _finite(found, scope, ends.get(math.inf, math.inf))
    yield _monotone(found, scope, limits.descent)
    if -math.inf in ends:
        yield _mask(found, ends[-math.inf])
    allowance = ", or flushed to zero" * limits.flush_to_zero
    if limits.ulps is not None:
        bound = f"{float(limits.ulps):.15g} ulp of {name}{allowance}"
        yield _max_ulp(found, f"{scope} every result is within {bound}", limits.ulps)
    if limits.relative is not None:
        bound = f"a relative {float(limits.relative):.15g} of {name}{allowance}"
        yield _max_error(found, f"{scope} every result is within {bound}", limits.relative)


def nan_claim(found: Sweep, worst: Point) -> Claim:
    """`worst` has for its x either NaN, or the bits of one."""
    statement = "NaN gives NaN"
    if math.isnan(worst.y):
        return Claim(
            "nan", statement, Verdict.PASSED if found.inputs.fmt.bits > 32 else found.holds
        )
    bits = "" if math.isnan(worst.x) else f" (bits {worst.x:#x})"
    example = {"x": f"nan{bits}", "result": found.shown(worst.y)}
    detail = "a NaN in the logits would go unnoticed; ignore-nan drops this claim"
    return Claim("nan", statement, Verdict.REFUTED, detail, example)


def _noting_wraps(found: Sweep, tally: Tally, text: str) -> tuple[Tally, str]:
    """A huge or NaN result where the true value underflows has one usual cause."""
    point = tally.witness
    wraps = point and found.reference.zone(point.x) is Zone.UNDERFLOW and not abs(point.y) <= 1
    return tally, f"{text} ({_WRAPS})" if wraps else text


def _range_faults(found: Sweep) -> list[tuple[Tally, str]]:
    infinite = found.tally([Outcome.INFINITE], [Zone.NORMAL])
    is_early = infinite.witness and infinite.witness.x > 0
    return [
        _noting_wraps(found, found.tally([Outcome.INFINITE], [Zone.UNDERFLOW]), "inf"),
        _noting_wraps(found, found.tally([Outcome.NAN]), "NaN"),
        (infinite, "overflows too early" if is_early else "inf"),
        _noting_wraps(found, found.tally([Outcome.MINUS_INFINITE]), "-inf"),
        (found.tally([Outcome.FINITE]), f"finite, though {found.reference.name} is too large,"),
    ]


def _finite(found: Sweep, scope: str, at_infinity: float) -> Claim:
    fits = f"{found.reference.name} fits in {found.inputs.fmt.name}"
    statement = f"{scope} the result is finite where {fits}, and inf where it does not"
    claim = found.claim_none("finite", statement, *_range_faults(found))
    if claim.verdict.holds and at_infinity != math.inf:
        example = found.example(Point(math.inf, at_infinity))
        return Claim("finite", statement, Verdict.REFUTED, "inf does not give inf", example)
    return claim


def _monotone(found: Sweep, scope: str, allowed: int) -> Claim:
    claim = found.claim_monotone("monotone", scope, allowed)
    if claim.verdict is Verdict.REFUTED and found.descent:
        before = found.descent.before
        if found.reference.zone(before.x) is Zone.UNDERFLOW and before.y > 1:
            return replace(claim, detail=f"{claim.detail}, {_WRAPS}")
    return claim


def _mask(found: Sweep, result: float) -> Claim:
    statement = "-inf gives 0"
    if result == 0:
        return Claim("mask", statement, found.holds)
    example = found.example(Point(-math.inf, result))
    return Claim("mask", statement, Verdict.REFUTED, "a masked logit would get weight", example)


def _unbounded(found: Sweep) -> list[tuple[Tally, str]]:
    return [(tally, f"no bound holds: {text}") for tally, text in _range_faults(found) if tally][:1]


def _max_ulp(found: Sweep, statement: str, limit: Fraction) -> Claim:
    worst, normal = found.worst, found.worst_by_zone.get(Zone.NORMAL)
    if _unbounded(found) or not worst:
        return found.claim_none("max-ulp", statement, *_unbounded(found))
    if worst.ulps > limit:
        detail = f"the error reaches {ulps_text(worst.ulps)} ulp"
        if worst.point.y == 0 and found.reference.zone(worst.point.x) is Zone.UNDERFLOW:
            detail += _FLUSHES if not normal or normal.ceiling <= limit else ""
        return Claim("max-ulp", statement, Verdict.REFUTED, detail, found.example(worst.point))
    if worst.ceiling > limit:
        detail = f"the worst error is between {worst.ulps!r} and {worst.ceiling!r} ulp"
        return Claim("max-ulp", statement, Verdict.UNDECIDED, detail)
    return Claim("max-ulp", statement, found.holds)


def _max_error(found: Sweep, statement: str, limit: Fraction) -> Claim:
    """Below the normal numbers, the error counts relative to the smallest of them."""
    if _unbounded(found):
        return found.claim_none("max-error", statement, *_unbounded(found))
    relative, small = found.relative, found.worst_by_zone.get(Zone.UNDERFLOW)
    if relative and _exceeds(found, relative.point, limit):
        detail = f"the relative error reaches {relative_text(relative.ceiling)}"
        return Claim("max-error", statement, Verdict.REFUTED, detail, found.example(relative.point))
    smallest_normal = 2 ** (found.inputs.fmt.precision - 1)  # In ulps.
    if small and small.ulps > limit * smallest_normal:
        detail = (
            f"where {found.reference.name} underflows, the error reaches "
            f"{small.ulps / smallest_normal:.3g} times the smallest normal number"
        )
        detail += _FLUSHES if small.point.y == 0 else f", {_WRAPS}" * (abs(small.point.y) > 1)
        return Claim("max-error", statement, Verdict.REFUTED, detail, found.example(small.point))
    if (relative and relative.ceiling > limit) or (
        small and small.ceiling > limit * smallest_normal
    ):
        detail = "the worst error is too near the limit to tell"
        return Claim("max-error", statement, Verdict.UNDECIDED, detail)
    return Claim("max-error", statement, found.holds)


def _exceeds(found: Sweep, point: Point, limit: Fraction) -> bool:
    with working_precision(256):
        return bool(abs(point.y / found.reference.ball(point.x) - 1) > to_ball(limit))

"""What a sweep says about an exp routine. Where e^x leaves the format, 0 and inf are right."""

from collections.abc import Iterator
from fractions import Fraction

from taylorcert.claims import Claim, Verdict
from taylorcert.sweeps.findings import Kind, Tally
from taylorcert.sweeps.references import Zone
from taylorcert.sweeps.sweep import Sweep, counted, ulps_text

_NOISE = 4  # Ulps. Library routines step down by less; a seam, by far more.


def exp_claims(
    found: Sweep, mask: dict[str, str] | None, max_ulp: Fraction | None, max_descent: int
) -> Iterator[Claim]:
    """`mask` is the edge at -inf, if the interval reaches that far."""
    name, dtype = found.reference.name, found.inputs.fmt.name
    yield found.claim_none(
        "positive",
        f"the result is never negative, and is zero only where {name} underflows",
        (found.tally([Kind.NEGATIVE, Kind.MINUS_INFINITE]), "negative"),
        (found.tally([Kind.ZERO], [Zone.NORMAL, Zone.OVERFLOW]), "zero"),
        (found.tally([Kind.NAN]), "NaN"),
    )
    statement = f"the result is finite where {name} fits in {dtype}, and inf where it does not"
    yield found.claim_none("finite", statement, *_range_faults(found))
    yield _monotone(found, max_descent)
    if mask:
        yield _mask(mask, found.holds)
    if max_ulp is not None:
        yield _accuracy(found, max_ulp)


def _range_faults(found: Sweep) -> list[tuple[Tally, str]]:
    return [
        (found.tally([Kind.NAN]), "NaN"),
        (found.tally([Kind.INFINITE], [Zone.UNDERFLOW, Zone.NORMAL]), "overflows too early"),
        (found.tally([Kind.MINUS_INFINITE]), "-inf"),
        (found.tally([Kind.FINITE]), "fails to overflow"),
    ]


def _monotone(found: Sweep, allowed: int) -> Claim:
    statement = "the result never steps down from one input to the next"
    statement += f" by more than {allowed:,} ulp" if allowed else ""
    if found.descent and found.descent.ulps > allowed:
        ulps, before, after = found.descent
        detail = f"{counted(found.descents, 'descent')}, the deepest by {ulps:,} ulp"
        if ulps <= _NOISE:
            detail += f", the size of rounding noise: max-descent {ulps} allows it"
        example = found.example(before)
        example |= {f"next {key}": value for key, value in found.example(after).items()}
        return Claim("monotone", statement, Verdict.REFUTED, detail, example)
    if found.tally([Kind.NAN]):
        return Claim("monotone", statement, Verdict.UNDECIDED, "NaN results have no order")
    return Claim("monotone", statement, found.holds)


def _mask(edge: dict[str, str], holds: Verdict) -> Claim:
    statement = "-inf gives 0"
    if edge["result"] == edge["correct"]:
        return Claim("mask", statement, holds)
    example = {"x": edge["x"], "result": edge["result"]}
    return Claim("mask", statement, Verdict.REFUTED, "a masked logit would get weight", example)


def _accuracy(found: Sweep, limit: Fraction) -> Claim:
    statement = f"every result is within {float(limit):.15g} ulp of {found.reference.name}"
    faults = [(tally, f"no bound holds: {text}") for tally, text in _range_faults(found) if tally]
    worst, normal = found.worst, found.worst_by_zone.get(Zone.NORMAL)
    if faults or not worst:
        return found.claim_none("max-ulp", statement, *faults[:1])
    if worst.ulps > limit:
        detail = f"the error reaches {ulps_text(worst.ulps)} ulp"
        if worst.point.y == 0 and normal and normal.ceiling <= limit:
            detail += ", as subnormal results are flushed to zero; the bound holds above them"
        return Claim("max-ulp", statement, Verdict.REFUTED, detail, found.example(worst.point))
    if worst.ceiling > limit:
        detail = f"the worst error is between {worst.ulps!r} and {worst.ceiling!r} ulp"
        return Claim("max-ulp", statement, Verdict.UNDECIDED, detail)
    return Claim("max-ulp", statement, found.holds)

"""From a candidate to a report. Every claim on it is settled by the audit, or exactly."""

from collections.abc import Sequence
from dataclasses import fields, replace
from fractions import Fraction

from flint import fmpq, fmpq_poly

from taylorcert.audit.poly.checks import polynomial
from taylorcert.audit.poly.report import PolynomialReport
from taylorcert.balls.notation import exact_text
from taylorcert.claims import Claim, Verdict
from taylorcert.fitting.lower_bound import lower_bound
from taylorcert.fitting.report import FitReport
from taylorcert.fitting.request import EVERYWHERE, EXACT_AT_ZERO, MONOTONE, POSITIVE, SEAMS
from taylorcert.fitting.search import Search


def prove(search: Search, values: Sequence[float], limit: fmpq | None = None) -> FitReport | None:
    """The report on these coefficients, or None unless all that was asked for is proved."""
    problem = search.problem
    request = problem.request
    coefficients = [*map(Fraction, values)]
    if any(request.format.round(each) != each for each in coefficients):
        return None
    p = fmpq_poly([fmpq(*each.as_integer_ratio()) for each in coefficients])
    audited = polynomial(
        p,
        (str(request.interval.low), str(request.interval.high)),
        approximates=request.target.name,
        reduced=SEAMS in request.constraints,
        max_error=None if limit is None or request.absolute else str(limit),
    )
    claims = list(audited.claims)
    if limit is not None and request.absolute:
        claims.append(_within_absolute(audited, request.target.formula, limit))
    if EXACT_AT_ZERO in request.constraints:
        claims.append(_claim(EXACT_AT_ZERO, "p(0) = 1", coefficients[0] == 1))
    if EVERYWHERE in request.constraints:
        claim = polynomial(p, ("-inf", "inf"))[POSITIVE]
        claims.append(replace(claim, name=EVERYWHERE))

    free = lower_bound(problem, search.free.rows)
    is_free = search.constrained is search.free
    constrained = free if is_free else lower_bound(problem, search.constrained.rows)
    measured = {field.name: getattr(audited, field.name) for field in fields(audited)}
    waived = {POSITIVE, MONOTONE} - set(request.constraints)
    required = tuple(claim.name for claim in claims if claim.name not in waived) if waived else None
    measured.update(claims=tuple(claims), required=required)
    report = FitReport(
        **measured,
        degree=problem.degree,
        dtype=request.format.name,
        constraints=request.constraints,
        absolute=request.absolute,
        lower_bound=free,
        constrained_bound=max(free, constrained),
    )
    return report if report.ok else None


def _within_absolute(report: PolynomialReport, formula: str, limit: fmpq) -> Claim:
    bound = report.absolute_error
    holds = bound is not None and fmpq(*bound.upper.as_integer_ratio()) <= limit
    return _claim(
        "max-error", f"|p(x) - {formula}| ≤ {exact_text(limit)} on {report.interval}", holds
    )


def _claim(name: str, statement: str, holds: bool) -> Claim:
    return Claim(name, statement, Verdict.PROVED if holds else Verdict.UNDECIDED)

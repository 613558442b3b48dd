"""The file that `taylorcert fit -o` writes."""

import math
import shlex
from decimal import ROUND_CEILING, Context, Decimal
from typing import Any, NamedTuple

from flint import fmpq

from taylorcert.balls.notation import decimal_text, exact_text
from taylorcert.emitting import c, python
from taylorcert.emitting.c_routines import c_functions
from taylorcert.emitting.choice import best_routine, wanted_claims
from taylorcert.emitting.output import DEFAULT_NAME, HEADER, PYTHON, SOURCE, banner
from taylorcert.emitting.rounding import target_of
from taylorcert.emitting.routines import Routine
from taylorcert.errors import InputError
from taylorcert.exact.floats import FLOAT64
from taylorcert.fitting.report import FitReport
from taylorcert.fitting.request import EXACT_AT_ZERO, MONOTONE, POSITIVE, SEAMS, read_max_error

_SUFFIXES = {HEADER: ".h", SOURCE: ".c", PYTHON: ".py"}


class Source(NamedTuple):
    text: str
    summary: str  # What rounding does to the fit, in a line.


def source(report: FitReport, kind: str, name: str = DEFAULT_NAME, max_error: Any = None) -> Source:
    """`max_error` is the limit that chose the degree, if one did."""
    max_error = None if max_error is None else read_max_error(max_error)
    # A whole exponential has only a relative error, so an absolute limit is for p alone.
    is_limited = max_error is not None and not (report.absolute and report.reduced)
    limit = FLOAT64.round(max_error, "down") if is_limited else math.inf
    routine = best_routine(report, limit)
    fmt, formula = routine.result.fmt.name, target_of(report).formula
    scope = "every x" if report.reduced else f"x in {report.interval}"
    if routine.error == math.inf:
        raise InputError(
            f"no code was written: for {scope}, {formula} or the polynomial leaves the range "
            f"of {fmt}"
        )
    if report.reduced and routine.error >= 1:
        # The claims about the edges rest on 0 < p < 2·f. Past that, -inf need not give 0.
        raise InputError(
            f"no code was written: a whole {report.approximates} needs a relative error below 1, "
            f"and this one could have {_rounded_up(routine.error)}. Use an interval next to 0"
        )
    error = f"{_error_kind(report)} error of at most {_rounded_up(routine.error)}"
    unproved = sorted(wanted_claims(report) - routine.claims)
    unproved += ["max-error"] * (routine.error > limit)
    sections = {
        "The polynomial p, in exact arithmetic": _exact_facts(report),
        f"This code, for {scope} in {fmt}, whether every a*b + c is fused or none": [
            f"proved: {claim}" for claim in _float_claims(report, routine, error)
        ],
        "Asked of p, but not proved of this code (`taylorcert audit exp` can sweep it)": unproved,
        "It assumes": [python.ASSUMES if kind == PYTHON else c.ASSUMES],
    }
    if not report.reduced:
        sections["It assumes"].append(f"x is in {report.interval}. Nothing clamps it.")
    purpose = f"{formula} for {scope}, by a polynomial of degree {report.degree}."
    lines = banner(f"{name}: {purpose}", _command(report, kind, name, max_error), sections)
    if kind == PYTHON:
        text = python.python_file(lines, name, f"{purpose} It works in {fmt}.", routine.result)
    else:
        text = c.c_file(lines, name, c_functions(routine, name, purpose), kind == HEADER)
    gaps = f"; not proved with rounding: {', '.join(unproved)}" if unproved else ""
    return Source(text, f"in {fmt}, {name} has {error}{gaps}")


def _exact_facts(report: FitReport) -> list[str]:
    coefficients = ", ".join(repr(float(each)) for each in report.coefficients)
    kind = "absolute" if report.absolute else "relative"
    return [
        f"{report.dtype} coefficients, from the constant term up: {coefficients}",
        f"{kind} error on {report.interval}: at most {decimal_text(report.error.upper)}",
        *(f"{claim.verdict}: {claim.name}: {claim.statement}" for claim in report.claims),
    ]


def _float_claims(report: FitReport, routine: Routine, error: str) -> list[str]:
    formula = target_of(report).formula
    statements = {
        POSITIVE: "the result is above 0" + ", unless it underflows" * report.reduced,
        MONOTONE: "the result never steps down",
        SEAMS: "it does not step down where one piece meets the next",
        EXACT_AT_ZERO: "0 gives 1",
    }
    claims = [f"{name}: {text}" for name, text in statements.items() if name in routine.claims]
    if not report.reduced:
        return [error, *claims]
    return [
        f"{error}, and half a last place more in a subnormal result",
        *claims,
        f"the result is inf exactly where {formula} overflows; -inf gives 0, and NaN gives NaN",
    ]


def _error_kind(report: FitReport) -> str:
    return "an absolute" if report.absolute and not report.reduced else "a relative"


def _rounded_up(error: float) -> str:
    return decimal_text(Context(4, ROUND_CEILING).plus(Decimal(error)))


def _command(report: FitReport, kind: str, name: str, max_error: fmpq | None) -> str:
    """Spelled in full and with no path, so that the same request gives the same bytes."""
    words = ["taylorcert", "fit", "--on", str(report.interval.low), str(report.interval.high)]
    if max_error is None:
        words += ["--degree", str(report.degree)]
    else:
        words += ["--max-error", exact_text(max_error)]
    words += ["--approximates", str(report.approximates), "--dtype", report.dtype]
    words += ["--reduced"] * report.reduced + ["--absolute"] * report.absolute
    words += ["--require", ",".join(each for each in report.constraints if each != SEAMS) or "none"]
    words += ["--name", name] * (name != DEFAULT_NAME)
    return shlex.join([*words, "-o", name + _SUFFIXES[kind]])

"""`audit exp`: a user's exp routine on every float of a format."""

import math
from contextlib import nullcontext
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

import numpy as np

from taylorcert.audit.exp_code.claims import exp_claims
from taylorcert.audit.exp_code.sweep import checked_sweep
from taylorcert.audit.subjects.calling import Function, prepare
from taylorcert.audit.subjects.subject import Failure, Subject
from taylorcert.claims import Claim, Report, Verdict
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FloatFormat, float_format
from taylorcert.parsing.interval import read_interval
from taylorcert.progress import Progress, silent
from taylorcert.sweeps.engine import Evaluate, available_threads
from taylorcert.sweeps.floatline import (
    BLOCK,
    Inputs,
    decimal,
    floats,
    numpy_dtype,
    ordinals,
    shown,
)
from taylorcert.sweeps.references import Exponential
from taylorcert.sweeps.sweep import Sweep

_RUNS = "the function returns a float for each input"
_MAX_THREADS = 256


@dataclass(frozen=True, repr=False)
class ExpReport(Report):
    """The claims, with the sweep behind them. There is no sweep if the function failed to run."""

    call: str
    sweep: Sweep | None = None
    edges: tuple[dict[str, str], ...] = ()

    @property
    def max_ulp(self) -> float | None:
        return self.sweep.max_ulp if self.sweep else None

    def facts(self) -> list[tuple[str, str]]:
        edges = [
            (edge["name"], f"x = {edge['x']} gives {edge['result']}" + _unless_correct(edge))
            for edge in self.edges
        ]
        return [("called", self.call), *(self.sweep.facts() if self.sweep else []), *edges]

    def to_dict(self) -> dict[str, Any]:
        return {
            **super().to_dict(),
            "called": self.call,
            "bounds": {"max_ulp": self.max_ulp},
            "sweep": self.sweep.to_dict() if self.sweep else None,
            "edges": list(self.edges),
        }


def _unless_correct(edge: dict[str, str]) -> str:
    return "" if edge["result"] == edge["correct"] else f"; correct is {edge['correct']}"


def exp(
    function: Function,
    dtype: Any,
    on: tuple[Any, Any] | None = None,
    *,
    approximates: str = "exp",
    max_ulp: float | None = None,
    max_descent: int = 0,
    framework: str | None = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> ExpReport:
    """Run a vectorised exp (or exp2) on every value of `dtype` in the interval `on`.

    float64 is sampled. `max_ulp` adds a claim on the error, and `max_descent` allows steps down of
    so many ulps. The function is called from `threads` threads; by default from one per core, if a
    trial shows that to give the same results.

    >>> report = exp(lambda x: np.exp(x.astype(float)).astype(x.dtype), "float16", max_ulp=0.5)
    >>> print(report["max-ulp"].verdict)
    proved
    """
    fmt = float_format(dtype)
    reference = Exponential(approximates, fmt)
    if on is not None and (isinstance(on, str) or np.shape(on) != (2,)):
        raise InputError(f"the interval must be a pair of ends, not {quoted(on)}")
    interval = read_interval(*(("-inf", "inf") if on is None else on))
    inputs = Inputs.between(fmt, *interval.float_range(fmt), landmarks=_seams(reference))
    limit = None if max_ulp is None else _read_limit(max_ulp)
    if not isinstance(max_descent, Integral) or max_descent < 0:
        raise InputError(f"max-descent must be a whole number of ulps, not {quoted(max_descent)}")
    if threads is not None and not (isinstance(threads, Integral) and 1 <= threads <= _MAX_THREADS):
        raise InputError(f"threads must be from 1 to {_MAX_THREADS}, not {quoted(threads)}")
    threads = (threads or available_threads()) if inputs.count > BLOCK else 1

    probe = np.full(8, min(max(0.0, inputs.low), inputs.high), numpy_dtype(fmt))
    subject = prepare(function, framework, probe, {})
    call = f"on {subject.framework.name} arrays of {fmt.name}"

    def evaluate(x: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.ascontiguousarray(subject(x), x.dtype)

    try:
        call += _habits(subject, probe)
        with subject.framework.single_threaded() if threads > 1 else nullcontext():
            found, used = checked_sweep(evaluate, inputs, reference, threads, progress)
    except Failure as failure:
        return ExpReport((_failed(failure, evaluate, fmt),), call)
    if used < threads:
        call += "; one call at a time, because it misbehaves on threads"
    edges = _edges(evaluate, reference)
    mask = edges[0] if interval.low.infinite else None
    claims = exp_claims(found, mask, limit, max_descent)
    return ExpReport((Claim("runs", _RUNS, found.holds), *claims), call, found, edges)


def _read_limit(max_ulp: float) -> Fraction:
    if not isinstance(max_ulp, Real) or not 0 <= max_ulp < math.inf:
        raise InputError(f"max-ulp must be a finite number, 0 or more, not {quoted(max_ulp)}")
    return Fraction(str(max_ulp + 0))  # As written: 0.1 is a tenth.


def _seams(reference: Exponential) -> list[float]:
    """Where range reduction changes piece, whether it rounds down or to nearest."""
    cuts = reference.cuts
    return [*cuts, *((left + right) / 2 for left, right in pairwise(cuts))]


def _habits(subject: Subject, probe: np.ndarray) -> str:
    argument = probe.copy()
    result = subject.on(argument, probe)
    habits = "" if np.array_equal(argument, probe) else "; it overwrites its input"
    if result.dtype != probe.dtype:
        habits += f"; it returns {result.dtype}, which is rounded to {probe.dtype} here"
    return habits


def _failed(failure: Failure, evaluate: Evaluate, fmt: FloatFormat) -> Claim:
    """The refutation, on as short an input as still fails."""
    while len(failure.x) > 1:
        try:
            for half in np.array_split(failure.x, 2):
                evaluate(half)
            break
        except Failure as smaller:
            failure = smaller
    first, last = (shown(float(failure.x[end]), fmt) for end in (0, -1))
    x = first if len(failure.x) == 1 else f"{len(failure.x):,} values from {first} to {last}"
    return Claim("runs", _RUNS, Verdict.REFUTED, f"it {failure}", {"x": x})


def _edges(evaluate: Evaluate, reference: Exponential) -> tuple[dict[str, str], ...]:
    """What the function gives at the ends of the format's range. The first is at -inf."""
    fmt = reference.fmt
    firsts = [
        reference.reaches(fmt.ulp(Fraction(0))),
        reference.normal_from,
        reference.overflow_from,
    ]
    subnormal, normal, overflow = firsts
    finite = float(floats(ordinals([overflow], fmt) - 1, fmt)[0])
    edges = []
    for name, x, correct in [
        ("mask", -math.inf, 0.0),
        ("first subnormal", subnormal, reference.rounded(subnormal)),
        ("first normal", normal, reference.rounded(normal)),
        ("last finite", finite, reference.rounded(finite)),
        ("first overflow", overflow, math.inf),
        ("infinity", math.inf, math.inf),
        ("not a number", math.nan, math.nan),
    ]:
        try:
            result = decimal(float(evaluate(np.full(8, x, numpy_dtype(fmt)))[0]) + 0.0, fmt)
        except Failure as failure:
            result = f"no result: it {failure}"
        edges.append(
            {"name": name, "x": decimal(x, fmt), "result": result, "correct": decimal(correct, fmt)}
        )
    return tuple(edges)

"""`audit exp`: a user's exp routine on every float of a format."""

import math
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from taylorcert.audit.exp_code.claims import exp_claims, nan_claim
from taylorcert.audit.exp_code.limits import read_limits
from taylorcert.audit.exp_code.placement import Placements
from taylorcert.audit.exp_code.sweep import Runner
from taylorcert.audit.subjects.c_subject import Expectation
from taylorcert.audit.subjects.callee import Failure
from taylorcert.audit.subjects.calling import Function
from taylorcert.audit.subjects.opening import Settings, open_subject
from taylorcert.audit.subjects.subject import Subject
from taylorcert.claims import Claim, Report, Verdict
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FloatFormat, float_format
from taylorcert.parsing.interval import read_pair
from taylorcert.progress import Progress, silent
from taylorcert.sweeps.engine import available_threads
from taylorcert.sweeps.findings import Point
from taylorcert.sweeps.floatline import BLOCK, Inputs, numpy_dtype, shown
from taylorcert.sweeps.references import ExponentialReference
from taylorcert.sweeps.sweep import Sweep, relative_text

_MAX_THREADS = 256


@dataclass(frozen=True, repr=False)
class ExpReport(Report):
    """What `audit.exp` found. If the function failed to run, `runs` is the only claim.

    Attributes
    ----------
    call : str
        How the function was called.
    max_ulp : float or None
        An upper bound on the error of the finite results, in ulps.
    max_error : float or None
        An upper bound on their relative error, where the true value is a normal number.
    edges : tuple of dict
        The `name`, `x`, `result` and `correct` value at 0 and at the ends of the format's range.
    """

    call: str
    sweep: Sweep | None = None
    edges: tuple[dict[str, str], ...] = ()

    @property
    def max_ulp(self) -> float | None:
        return self.sweep.max_ulp if self.sweep else None

    @property
    def max_error(self) -> float | None:
        relative = self.sweep.relative if self.sweep else None
        return min(relative.ceiling, sys.float_info.max) if relative else None

    def facts(self) -> list[tuple[str, str]]:
        facts = [("called", self.call), *(self.sweep.facts() if self.sweep else [])]
        if self.sweep and (relative := self.sweep.relative):
            where = f"x = {self.sweep.shown(relative.point.x)}"
            scope = f"where {self.sweep.reference.name} is normal"
            text = f"{relative_text(relative.ceiling)} at {where}, {scope}"
            facts.insert(-1, ("worst relative error", text))
        for edge in self.edges:
            note = "" if edge["result"] == edge["correct"] else f"; correct is {edge['correct']}"
            facts.append((edge["name"], f"x = {edge['x']} gives {edge['result']}{note}"))
        return facts

    def to_dict(self) -> dict[str, Any]:
        return {
            **super().to_dict(),
            "called": self.call,
            "bounds": {"max_ulp": self.max_ulp, "max_error": self.max_error},
            "sweep": self.sweep.to_dict() if self.sweep else None,
            "edges": list(self.edges),
        }


def exp(
    function: Function,
    dtype: Any,
    on: tuple[Any, Any] | None = None,
    *,
    approximates: str = "exp",
    max_ulp: float | None = None,
    max_error: float | str | None = None,
    max_descent: int = 0,
    flush_to_zero: bool = False,
    check_nan: bool | None = None,
    framework: str | None = None,
    cflags: str | Sequence[str] | None = None,
    signature: str | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> ExpReport:
    """Run an exp (or exp2) routine on every float of a format. float64 is sampled.

    The routine runs in other processes, so a crash, a hang or an exit refutes the claim `runs`.

    Parameters
    ----------
    function : callable or str
        A function of a NumPy, torch or JAX array, or "SOURCE:NAME". SOURCE is a Python module or
        file, a C file or header, or a shared library.
    dtype : str or dtype
        float16, bfloat16, float32 or float64.
    on : pair, optional
        The ends of the interval, as numbers or text. By default, every float.
    approximates : {"exp", "exp2"}
        What the routine is meant to compute.
    max_ulp : float, optional
        Adds the claim that no error exceeds so many ulps.
    max_error : float or str, optional
        Adds the claim that no relative error exceeds this, as in 0.04 or "4%".
    max_descent : int
        Allows steps down of so many ulps.
    flush_to_zero : bool
        Allows 0 in place of a subnormal result.
    check_nan : bool, optional
        Whether to claim that NaN gives NaN. By default it is claimed unless `on` has two finite
        ends, and so names the routine's whole domain.
    framework : {"numpy", "torch", "jax"}, optional
        The kind of array for a Python function. By default it is found by trial.
    cflags : str or list of str, optional
        More flags for the C compiler, after -O2.
    signature : str, optional
        How to call a C routine, as in "float x" or "double in,out,n". By default it is found.
    timeout : float, optional
        The seconds after which one call counts as a hang: by default 30, or 10 for C.
    threads : int, optional
        How many calls run at once. By default, one for each core.
    progress : callable, optional
        Is called with the inputs done so far and their total.

    Returns
    -------
    ExpReport
        The claims, the worst errors, and the results at the edges of the format.

    Examples
    --------
    >>> report = exp(lambda x: np.exp(x.astype(float)).astype(x.dtype), "float16", max_ulp=0.5)
    >>> print(report["max-ulp"].verdict)
    proved
    """
    fmt = float_format(dtype)
    limits = read_limits(max_ulp, max_error, max_descent, flush_to_zero)
    reference = ExponentialReference(approximates, fmt, limits.flush(fmt))
    interval = read_pair(("-inf", "inf") if on is None else on)
    inputs = Inputs.between(fmt, *interval.float_range(fmt), landmarks=_seams(reference))
    if threads is not None and not (isinstance(threads, Integral) and 1 <= threads <= _MAX_THREADS):
        raise InputError(f"threads must be from 1 to {_MAX_THREADS}, not {quoted(threads)}")
    threads = (threads or available_threads()) if inputs.count > BLOCK else 1

    scope = f"on {interval},"
    infinities = [end.infinite * math.inf for end in (interval.low, interval.high) if end.infinite]
    claims_nan = bool(infinities if check_nan is None else check_nan)
    runs = f"{scope} the function returns a float for each input" + ", and for NaN" * claims_nan
    expected = _expectation(inputs, reference)
    settings = Settings(framework, cflags, signature, timeout)
    call, run = "without success", None
    with ExitStack() as stack:
        try:
            subject = stack.enter_context(open_subject(function, settings, expected, {}))
            run, call = Runner(subject, reference), f"{subject.description} of {fmt.name}"
            call += _habits(subject, expected.probe)
            found = run.sweep(inputs, threads, progress)
            places = Placements(run, inputs, reference, infinities + [math.nan] * claims_nan)
            found = places.joined(found)
            ends = {x: places.at(x, max(x, 0)) for x in infinities}
            claims = [*exp_claims(found, scope, ends, limits)]
            if claims_nan:
                lost = run.lost_nan() or Point(math.nan, places.at(math.nan, math.nan))
                claims.insert(3, nan_claim(found, lost))
            claims = [places.located(claim, found) for claim in claims]
        except Failure as failure:
            x = _stretch(run.narrowed(failure) if run else failure.x, fmt)
            return ExpReport(
                (Claim("runs", runs, Verdict.REFUTED, f"it {failure}", {"x": x}),), call
            )
        edges = run.edges(with_nan=check_nan is not False)
    return ExpReport((Claim("runs", runs, found.holds), *claims), call, found, edges)


def _seams(reference: ExponentialReference) -> list[float]:
    """Where range reduction changes piece, whether it rounds down or to nearest."""
    return [*reference.cuts, *((left + right) / 2 for left, right in pairwise(reference.binades))]


def _expectation(inputs: Inputs, reference: ExponentialReference) -> Expectation:
    """The first inputs to try: inside the interval, and as near 0 as it allows."""
    probe = (np.arange(-8, 8) / 16).clip(inputs.low, inputs.high).astype(numpy_dtype(inputs.fmt))
    true = [reference.rounded(min(max(x, -2000), 2000)) for x in probe.astype(float).tolist()]
    return Expectation(probe, [np.array(true)])


def _habits(subject: Subject, probe: np.ndarray) -> str:
    taken = subject.c_dtype
    if taken and not np.can_cast(probe.dtype, taken):
        raise InputError(f"the routine takes {taken} and not {probe.dtype}: audit it as {taken}")
    result, argument = subject.watch(probe)
    habits = (
        "" if np.array_equal(argument.astype(probe.dtype), probe) else "; it overwrites its input"
    )
    if result.dtype != probe.dtype:
        habits += f"; it returns {result.dtype}, which is rounded to {probe.dtype} here"
    return habits


def _stretch(x: np.ndarray, fmt: FloatFormat) -> str:
    first, last = (shown(float(x[end]), fmt) for end in (0, -1))
    return first if len(x) == 1 else f"{len(x):,} values from {first} to {last}"

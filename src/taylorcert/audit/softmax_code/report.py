"""`audit softmax`: a user's softmax against a reference, on inputs made to show faults."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from taylorcert.audit.softmax_code.checks import Checks
from taylorcert.audit.softmax_code.comparison import TOLERANCE, Comparison
from taylorcert.audit.softmax_code.gradients import Gradients
from taylorcert.audit.softmax_code.reference import Softmax
from taylorcert.audit.softmax_code.trials import Fault, Trials
from taylorcert.audit.subjects.c_subject import Expectation
from taylorcert.audit.subjects.callee import Failure
from taylorcert.audit.subjects.calling import Function, Options
from taylorcert.audit.subjects.opening import Settings, open_subject
from taylorcert.audit.subjects.subject import Subject
from taylorcert.claims import Claim, Report, Verdict
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import BFLOAT16, FLOAT16, FLOAT32, FLOAT64, FloatFormat, float_format
from taylorcert.orders import read_order
from taylorcert.sweeps.floatline import numpy_dtype
from taylorcert.sweeps.sweep import relative_text

MAX_ORDER = 64
_ORDER_NAMES = ("order", "n", "degree")
_RUNS = "the function returns floats in the shape of its input"
_COMPARING = ("mask", "large", "low-precision", "gradient", "mask-gradient")


@dataclass(frozen=True, repr=False)
class SoftmaxReport(Report):
    """What `audit.softmax` found.

    Attributes
    ----------
    call : str
        How the function was called.
    reference : str
        What it was compared with.
    worst_relative_error, worst_absolute_error : float or None
        The largest errors found in a finite probability, on moderate logits. They come from
        samples, so the true worst can be larger.
    dtype : str or None
        The type in which those errors were measured: the widest that was tried.
    """

    call: str
    reference: str
    worst_relative_error: float | None = None
    worst_absolute_error: float | None = None
    dtype: str | None = None

    def facts(self) -> list[tuple[str, str]]:
        worst = "none measured"
        if self.worst_relative_error is not None:
            relative = relative_text(self.worst_relative_error)
            worst = f"{relative} of a probability, and {self.worst_absolute_error:.3g} absolute"
            worst += f", on moderate {self.dtype} logits"
        compared = f"the {self.reference}, on samples"
        return [("called", self.call), ("compared with", compared), ("worst error found", worst)]

    def to_dict(self) -> dict[str, Any]:
        names = ("worst_relative_error", "worst_absolute_error")
        about = {"called": self.call, "reference": self.reference, "dtype": self.dtype}
        return {**super().to_dict(), **about, "bounds": {n: getattr(self, n) for n in names}}


def softmax(
    function: Function,
    order: int | None = None,
    monotone: bool = False,
    *,
    anchor: bool = False,
    tolerance: float = TOLERANCE,
    dtypes: Any = None,
    check_nan: bool = True,
    framework: str | None = None,
    cflags: str | Sequence[str] | None = None,
    signature: str | None = None,
    timeout: float | None = None,
) -> SoftmaxReport:
    """Test a softmax or a log-softmax, ordinary or Taylor, on rows made to show faults.

    The function runs in another process, so a crash, a hang or an exit refutes the claim `runs`.

    Parameters
    ----------
    function : callable or str
        A function of a 2-D NumPy, torch or JAX array with -inf as the mask, a class whose
        instances are, or "SOURCE:NAME" as for `exp`. Where it accepts them, it is passed -1 as
        `dim` or `axis`, the order as `order`, `n` or `degree`, and `monotone` or `anchor`.
    order : int, optional
        Expect the Taylor softmax of this order, and not the ordinary one.
    monotone, anchor : bool
        Expect its monotone form, or its anchored form.
    tolerance : float
        The relative error allowed in a probability.
    dtypes : dtype or list of them, optional
        The types to try. By default float64, float32 and float16 in NumPy; float32, float16 and
        bfloat16 in torch and JAX; and in C, the routine's own.
    check_nan : bool
        Whether to pass NaN, and claim that it shows in the result.
    framework, cflags, signature, timeout : optional
        As for `exp`.

    Returns
    -------
    SoftmaxReport
        The claims, and the worst error found.

    Examples
    --------
    >>> report = softmax(lambda x: np.exp(x) / np.exp(x).sum(axis=-1, keepdims=True))
    >>> print(report["values"].verdict, "but", report["large"].detail)
    passed but it overflows in float64
    """
    model = _read_model(order, bool(monotone), bool(anchor))
    if not isinstance(tolerance, Real) or not 0 < tolerance < 1:
        raise InputError(f"the tolerance must be between 0 and 1, not {quoted(tolerance)}")
    listed = dtypes if isinstance(dtypes, list | tuple) else [] if dtypes is None else [dtypes]
    chosen = sorted(set(map(float_format, listed)), key=lambda fmt: -fmt.precision)
    probe = np.array([[2, 1, 0]], numpy_dtype(chosen[0] if chosen else FLOAT32))
    expected = Expectation(probe, model(probe.astype(np.float64)))
    settings = Settings(framework, cflags, signature, timeout)
    call, trials = "without success", None
    with ExitStack() as stack, np.errstate(all="ignore"):
        try:
            subject = stack.enter_context(
                open_subject(function, settings, expected, _options(model))
            )
            call, trials = _described(subject, model), Trials(subject)
            first = subject(probe).astype(np.float64)
            logarithms = first.min() < 0 and first.max() < 1e-3
            against = Comparison(model, float(tolerance), bool(logarithms), bool(check_nan))
            formats = chosen or _formats(subject, probe)
            claims = _claims(Checks(trials, against, formats))
        except Failure as failure:
            fault = trials.narrowed(failure) if trials else Fault.of(failure)
            return SoftmaxReport((_claim("runs", _RUNS, fault),), call, str(model))
    reference = f"logarithm of the {model}" if logarithms else str(model)
    call += "; it returns log-probabilities, and is judged as a log-softmax" * bool(logarithms)
    worst = against.worst_relative, against.worst_absolute
    return SoftmaxReport(claims, call, reference, *worst, formats[0].name)


def _read_model(order: int | None, monotone: bool, anchor: bool) -> Softmax:
    form = "anchor" if anchor else "monotone" if monotone else None
    if order is None:
        if form:
            raise InputError(f"{form} needs an order: it is a form of Taylor softmax")
        return Softmax()
    n = read_order(order, MAX_ORDER)
    if form and n % 2:
        raise InputError(f"order {n} is odd, so it has no minimum, which {form} needs")
    return Softmax(n, monotone and not anchor, anchor)  # The anchored form is monotone as it is.


def _options(model: Softmax) -> Options:
    options: dict[tuple[str, ...], Any] = {("dim", "axis"): -1}
    if model.order:
        options[_ORDER_NAMES] = model.order
        options |= {("anchor",): True} if model.anchor else {("monotone",): model.monotone}
    return options


def _described(subject: Subject, model: Softmax) -> str:
    given = subject.manner.given
    passed = ", ".join(f"{name}={value}" for name, value in given.items())
    call = subject.description + (f", with {passed}" if passed else "")
    if model.order and given.keys().isdisjoint(_ORDER_NAMES):
        call += "; the order could not be passed, as it has no parameter order, n or degree"
    return call


def _formats(subject: Subject, probe: np.ndarray) -> list[FloatFormat]:
    if subject.c_dtype:
        return [float_format(subject.c_dtype)]
    if subject.manner.framework != "numpy":
        return [FLOAT32, FLOAT16, BFLOAT16]
    # NumPy itself has no bfloat16. Code that answers float64 in float32 is written for float32.
    is_single = subject(probe.astype(np.float64)).dtype == np.float32
    return [FLOAT32, FLOAT16] if is_single else [FLOAT64, FLOAT32, FLOAT16]


def _claims(checks: Checks) -> tuple[Claim, ...]:
    found = [_claim(*each) for each in _findings(checks)]
    claims = [_claim("runs", _RUNS, checks.trials.raised), *found]
    return tuple(_qualified(claim, checks.against) for claim in claims)


def _findings(checks: Checks) -> Iterator[tuple[str, str, Fault | None]]:
    trials, against = checks.trials, checks.against
    logarithm = "logarithm of the " * against.logarithms
    yield "values", f"a row gives the {logarithm}{against.model}", checks.values()
    yield "positive", "no probability is negative", checks.positive()
    yield "row-sums", "each row's probabilities sum to 1", checks.row_sums()
    yield "mask", "-inf gets probability 0, as if it were deleted", checks.masks()
    yield "large", "logits from -1e20 to 1e30 give the right result", checks.large()
    if against.tries_nan:
        yield "nan", "a NaN shows in its row's results", checks.nan()
    if low := ", ".join(fmt.name for fmt in checks.low_formats):
        yield "low-precision", f"results stay accurate in {low}", checks.low_precision()
    if trials.subject.manner.differentiates:
        gradients = Gradients(trials, against, checks.formats[0])
        yield "gradient", "the gradient is that of the values", gradients.plain()
        yield "mask-gradient", "a masked entry has gradient 0", gradients.masked()
    alone = "a row gives the same alone and in a batch, however that is stored"
    yield "independence", alone, checks.independence()
    yield "input-unchanged", "the input is left as it was", trials.overwritten


def _claim(name: str, statement: str, fault: Fault | None) -> Claim:
    if fault is None:
        return Claim(name, statement, Verdict.PASSED)
    return Claim(name, statement, Verdict.REFUTED, f"it {fault.detail}", fault.counterexample())


def _qualified(claim: Claim, against: Comparison) -> Claim:
    if not (against.is_approximate and claim.verdict.holds and claim.name in _COMPARING):
        return claim
    if against.is_gross:
        detail = "no fault of its own was found, but the values are too far off to compare"
        return Claim(claim.name, claim.statement, Verdict.UNDECIDED, detail)
    return Claim(claim.name, claim.statement, claim.verdict, "allowing for the error of its values")

"""`audit softmax`: a user's softmax against the exact one, on inputs that show known faults."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from taylorcert.audit.softmax_code.checks import TOLERANCE, Checks, Fault
from taylorcert.audit.softmax_code.exact import ExactSoftmax
from taylorcert.audit.softmax_code.trials import input_example
from taylorcert.audit.subjects.c_subject import Expectation
from taylorcert.audit.subjects.callee import Failure
from taylorcert.audit.subjects.calling import Function
from taylorcert.audit.subjects.opening import Settings, open_subject
from taylorcert.claims import Claim, Report, Verdict
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FORMATS
from taylorcert.orders import read_order

MAX_ORDER = 64


@dataclass(frozen=True, repr=False)
class SoftmaxReport(Report):
    call: str
    reference: str

    def facts(self) -> list[tuple[str, str]]:
        return [("called", self.call), ("compared with", f"the exact {self.reference}, on samples")]

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "called": self.call, "reference": self.reference, "bounds": {}}


def softmax(
    function: Function,
    order: int | None = None,
    monotone: bool = False,
    *,
    framework: str | None = None,
    tolerance: float = TOLERANCE,
    cflags: str | None = None,
    signature: str | None = None,
    timeout: float | None = None,
) -> SoftmaxReport:
    """Test a function against the exact softmax, or the exact Taylor softmax of `order`.

    It is called on 2-D arrays with -inf as the mask, and is passed `axis=-1` or `dim=-1`, `order`
    and `monotone` where it accepts them. `tolerance` is the relative error allowed.

    >>> report = softmax(lambda x: np.exp(x) / np.exp(x).sum(axis=-1, keepdims=True))
    >>> print(report["values"].verdict, "but it", report["large"].detail.removeprefix("it "))
    passed but it overflows in float64
    """
    exact = _read_model(order, bool(monotone))
    if not isinstance(tolerance, Real) or not 0 < tolerance < 1:
        raise InputError(f"the tolerance must be between 0 and 1, not {quoted(tolerance)}")
    options: dict[tuple[str, ...], Any] = {("dim", "axis"): -1}
    if exact.order:
        options |= {("order", "n", "degree"): exact.order, ("monotone",): exact.monotone}
    probe = np.array([[2, 1, 0]], np.float32)
    expected = Expectation(probe, exact.probabilities(probe[0])[None])
    settings = Settings(framework, cflags, signature, timeout)
    claims = []
    with open_subject(function, settings, expected, options) as subject, np.errstate(all="ignore"):
        passed = ", ".join(f"{name}={value}" for name, value in subject.manner.given.items())
        call = subject.description + (f", with {passed}" if passed else "")
        checks = Checks(subject, exact, float(tolerance))
        for name, statement, check, compares in _plan(checks):
            claim = _claim(name, statement, check)
            if compares and claim.verdict.holds and not checks.comparing:
                claim = Claim(name, statement, Verdict.UNDECIDED, "the values must be right first")
            claims.append(claim)
            if not claims[0].verdict.holds:
                break
    return SoftmaxReport(tuple(claims), call, str(exact))


def _read_model(order: int | None, monotone: bool) -> ExactSoftmax:
    if order is None:
        if monotone:
            raise InputError("monotone needs an order: it is a form of Taylor softmax")
        return ExactSoftmax()
    n = read_order(order, MAX_ORDER)
    if monotone and n % 2:
        raise InputError(f"order {n} is odd, so it has no minimum and no monotone form")
    return ExactSoftmax(n, monotone)


def _plan(checks: Checks) -> list[tuple[str, str, Callable[[], None], bool]]:
    """Each claim's name, statement and check, and whether it compares with the exact values."""
    low = ", ".join(fmt.name for fmt in checks.low)
    plan = [
        ("runs", "the function returns floats in the shape of its input", checks.runs, False),
        ("values", f"a row gives the {checks.exact}", checks.values, False),
        ("positive", "no probability is negative", checks.positive, False),
        ("row-sums", "each row sums to 1", checks.row_sums, False),
        ("independence", "a row gives the same alone and in a batch", checks.independence, False),
        ("mask", "-inf gets probability 0, as if it were deleted", checks.masks, True),
        ("large", "logits up to 1e30 give the right result", checks.large, True),
        ("low-precision", f"results stay accurate in {low}", checks.low_precision, True),
    ]
    if checks.trials.subject.manner.differentiates:
        plan += [
            ("gradient", "the gradient is that of the values", checks.gradient, True),
            ("mask-gradient", "a masked entry has gradient 0", checks.mask_gradient, True),
        ]
    return [
        *plan,
        ("input-unchanged", "the input is left as it was", checks.input_unchanged, False),
    ]


def _claim(name: str, statement: str, check: Callable[[], None]) -> Claim:
    try:
        check()
    except Fault as fault:
        return Claim(name, statement, Verdict.REFUTED, f"it {fault}", fault.counterexample)
    except Failure as failure:
        example = input_example(failure.x.astype(np.float64), FORMATS[failure.x.dtype.name])
        return Claim(name, statement, Verdict.REFUTED, f"it {failure}", example)
    return Claim(name, statement, Verdict.PASSED)

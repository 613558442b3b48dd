"""`audit.polynomial`: every check on a user's polynomial, gathered in one report."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeVar

from flint import fmpq, fmpq_poly

from taylorcert.audit.poly.approximation import Approximation
from taylorcert.audit.poly.bound import Bound
from taylorcert.audit.poly.refutation import settle
from taylorcert.audit.poly.seams import refute_seams
from taylorcert.audit.poly.shape import Shape
from taylorcert.balls.effort import Undecided
from taylorcert.balls.intervals import Interval
from taylorcert.balls.notation import decimal_text, exact_text, polynomial_text
from taylorcert.claims import Claim, Report, Verdict
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import float_format
from taylorcert.parsing.coefficients import read_polynomial
from taylorcert.parsing.constants import read_constant
from taylorcert.parsing.interval import read_interval
from taylorcert.progress import Progress, silent
from taylorcert.signs.functions import Exponential, exponential

if TYPE_CHECKING:
    from taylorcert.sweeps.sweep import Sweep

_ECHO_LENGTH = 600

_Measure = TypeVar("_Measure")


@dataclass(frozen=True, repr=False)
class PolynomialReport(Report):
    """The claims, with what was read and what was measured. What was not asked for is None."""

    _coefficients: tuple[fmpq, ...]
    interval: Interval
    approximates: str | None = None
    minimum: Bound | None = None
    relative_error: Bound | None = None
    absolute_error: Bound | None = None
    softmax_error: Decimal | None = None
    hint: str | None = None
    scheme: str | None = None
    sweep: "Sweep | None" = None

    @property
    def coefficients(self) -> tuple[Fraction, ...]:
        """The coefficients that were judged, ascending."""
        return tuple(Fraction(int(c.p), int(c.q)) for c in self._coefficients)

    @property
    def max_ulp(self) -> float | None:
        return self.sweep.max_ulp if self.sweep else None

    def facts(self) -> list[tuple[str, str]]:
        facts = {
            "read": self._echo(),
            "on": self.interval,
            "minimum": self.minimum,
            "against": self.approximates and exponential(self.approximates).formula,
            "relative error": self.relative_error,
            "absolute error": self.absolute_error,
            "softmax": self.relative_error and self._softmax_fact(),
            "hint": self.hint,
            "scheme": self.scheme,
        }
        lines = [(label, str(fact)) for label, fact in facts.items() if fact]
        return lines + (self.sweep.facts() if self.sweep else [])

    def _echo(self) -> str:
        text = polynomial_text(self._coefficients)
        if len(text) > _ECHO_LENGTH:
            cut = max(text.rfind(sign, 0, _ECHO_LENGTH // 2) for sign in (" + ", " - "))
            start = text[:cut] if cut > 0 else text[: _ECHO_LENGTH // 2]
            text = f"{start} … (degree {len(self.coefficients) - 1}; the JSON lists every term)"
        return f"p(x) = {text}"

    def _softmax_fact(self) -> str:
        if self.softmax_error is None:
            return "no bound on the relative error of a probability"
        return (
            f"relative error of a probability ≤ {decimal_text(self.softmax_error)}, "
            "if p's arguments stay in the interval"
        )

    def to_dict(self) -> dict[str, Any]:
        measured = {
            name: getattr(self, name) for name in ("minimum", "relative_error", "absolute_error")
        }
        bounds = {name: bound.pair() for name, bound in measured.items() if bound}
        if self.softmax_error is not None:
            bounds["softmax_error"] = decimal_text(self.softmax_error)
        if self.sweep:
            bounds["max_ulp"] = self.max_ulp
        fields = {
            "coefficients": [str(each) for each in self._coefficients],
            "interval": [str(self.interval.low), str(self.interval.high)],
            "approximates": self.approximates,
            "bounds": bounds,
            "where": {name: bound.where for name, bound in measured.items() if bound},
            "hint": self.hint,
            "sweep": self.sweep and {"scheme": self.scheme, **self.sweep.to_dict()},
        }
        return super().to_dict() | {
            key: value for key, value in fields.items() if value is not None
        }


def polynomial(
    poly: Any,
    on: Any,
    *,
    approximates: str | None = None,
    reduced: bool = False,
    max_error: Any = None,
    dtype: Any = None,
    scheme: str | None = None,
    progress: Progress = silent,
) -> PolynomialReport:
    """Prove or refute that a polynomial is positive and monotone, and bound its error.

    `poly` is text, ascending coefficients or a SymPy expression, and `on` is a pair of ends.
    `approximates`, "exp" or "exp2", adds error bounds, and `max_error` claims a relative one.
    `reduced` claims that 2^k·p(r) does not step down between pieces. `dtype` sweeps the evaluation
    in that format by `scheme`: "horner" (the default), "horner-fma" or "power-sum".

    >>> report = polynomial("1 + x + x^2/2", on=(-1, 0), approximates="exp", max_error=0.36)
    >>> report.summary(), report.relative_error.upper
    ('3 proved', Decimal('0.359140914230'))
    """
    p = read_polynomial(poly)
    interval = read_interval(*_pair(on))
    target = None if approximates is None else exponential(approximates)
    approximation = target and Approximation(p, target, interval)
    limit = None if max_error is None else _read_limit(max_error, target)
    fmt = None if dtype is None else float_format(dtype)
    if scheme is not None and fmt is None:
        raise InputError("a scheme needs a dtype to evaluate in, such as float32")

    later: list[Claim] = []  # Listed after the shape's claims, but settled first: one may refuse.
    if reduced:
        statement = (
            f"2^k·p(r) does not step down between pieces: p({interval.high}) ≤ 2·p({interval.low})"
        )
        later.append(settle("seams", statement, lambda: refute_seams(p, interval, target)))
    shape = Shape(p, interval)
    claims = [
        settle("positive", f"p(x) > 0 on {interval}", shape.refute_positive),
        settle("monotone", f"p never decreases on {interval}", shape.refute_monotone),
        *later,
    ]

    def measure(name: str, compute: Callable[[], _Measure]) -> _Measure | None:
        try:
            return compute()
        except Undecided as reason:
            claims.append(Claim(name, "it has a certified bound", Verdict.UNDECIDED, str(reason)))
            return None

    found: dict[str, Any] = {"minimum": measure("minimum", lambda: Bound.of(shape.minimum()))}
    if target and approximation:
        if limit is not None:
            statement = f"|p(x)/{target.formula} - 1| ≤ {exact_text(limit)} on {interval}"
            claims.append(
                settle("max-error", statement, lambda: approximation.refute_max_error(limit))
            )
        relative = found["relative_error"] = measure(
            "relative-error", lambda: Bound.of(approximation.relative_error())
        )
        found["absolute_error"] = measure(
            "absolute-error", lambda: Bound.of(approximation.absolute_error())
        )
        if relative:
            found["softmax_error"] = measure("softmax-error", approximation.softmax_error)
            found["hint"] = _order_hint(p, target, interval, relative)

    if fmt:
        from taylorcert.schemes.emulation import sweep_polynomial  # Only a sweep needs NumPy.

        found["scheme"] = scheme = "horner" if scheme is None else scheme
        found["sweep"] = sweep_polynomial(p.coeffs(), fmt, scheme, interval, approximates, progress)
        claims += found["sweep"].claims()
    return PolynomialReport(
        tuple(claims), tuple(p.coeffs() or [fmpq(0)]), interval, approximates, **found
    )


def _pair(on: Any) -> tuple[Any, Any]:
    with suppress(TypeError, ValueError):
        if not isinstance(on, str | bytes | set | dict):
            a, b = on
            return a, b
    raise InputError("an interval is a pair of ends, as in on=('-log(2)', 0)")


def _read_limit(max_error: Any, target: Exponential | None) -> fmpq:
    if target is None:
        raise InputError("a maximum error needs to know what p approximates: exp or exp2")
    try:
        # A limit is a decimal that someone chose, so the float 0.1 means the same as the text.
        limit = read_constant(str(max_error) if isinstance(max_error, float) else max_error)
    except InputError as error:
        raise InputError(f"in the maximum error: {error}") from None
    if limit < 0:
        raise InputError(f"the maximum error {quoted(limit)} is negative")
    return limit


def _order_hint(p: fmpq_poly, target: Exponential, interval: Interval, error: Bound) -> str | None:
    """Code for Horner's rule often lists the highest power first. Notice when that was pasted."""
    if p.degree() > 32 or not Decimal("0.1") < error.lower < 1000:
        return None
    try:
        other = Approximation(fmpq_poly(p.coeffs()[::-1]), target, interval).relative_error()
    except Undecided:
        return None
    if not other.value < 0.01:
        return None
    return "the coefficients fit far better in reverse order. A list starts with the constant term"

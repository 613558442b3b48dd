"""What `audit.polynomial` returns."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from flint import fmpq

from taylorcert.audit.poly.bound import Bound
from taylorcert.balls.intervals import Interval
from taylorcert.balls.notation import decimal_text, polynomial_text
from taylorcert.claims import Claim, Report
from taylorcert.signs.functions import exponential

if TYPE_CHECKING:
    from taylorcert.sweeps.sweep import Sweep

_ECHO_LENGTH = 600


@dataclass(frozen=True, repr=False)
class PolynomialReport(Report):
    """The claims, with what was read and what was measured. What was not asked for is None.

    Attributes
    ----------
    coefficients : tuple of Fraction
        Of the polynomial that was judged, the constant term first: with a dtype, the rounded one.
    minimum, relative_error, absolute_error : Bound
        Certified extremes on the interval.
    softmax_error : Decimal
        An upper bound on the relative error of any probability.
    max_ulp : float
        An upper bound on the sweep's worst error, among finite results.
    scheme, evaluation : str
        The name of the evaluation that was swept, and what it does.
    required : tuple of str
        The claims that decide whether the report is true, if not all do.
    hint : str
        Another reading of the list that fits better, though not enough to refuse this one.
    """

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
    evaluation: str | None = None
    reading: str | None = None
    required: tuple[str, ...] | None = None
    _as_read: tuple[fmpq, ...] | None = None  # Where rounding changed them.

    @property
    def ok(self) -> bool:
        return all(claim.verdict.holds for claim in self.claims if self._is_required(claim))

    def _is_required(self, claim: Claim) -> bool:
        return self.required is None or claim.name in self.required

    def summary(self) -> str:
        waived = [c.name for c in self.claims if not (c.verdict.holds or self._is_required(c))]
        return super().summary() + (f" (not required: {', '.join(waived)})" if waived else "")

    @property
    def coefficients(self) -> tuple[Fraction, ...]:
        """The coefficients that were judged, ascending."""
        return tuple(Fraction(int(c.p), int(c.q)) for c in self._coefficients)

    @property
    def max_ulp(self) -> float | None:
        return self.sweep.max_ulp if self.sweep else None

    def facts(self) -> list[tuple[str, str]]:
        facts = {
            "read": _echo(self._as_read or self._coefficients),
            "from the list": self.reading,
            "judged, with its constants rounded": self._as_read and _echo(self._coefficients),
            "on": self.interval,
            "minimum": self.minimum,
            "against": self.approximates and exponential(self.approximates).formula,
            "relative error": self.relative_error,
            "absolute error": self.absolute_error,
            "softmax": self.relative_error and self._softmax_fact(),
            "hint": self.hint,
            "scheme": self.scheme and f"{self.scheme}: {self.evaluation}",
        }
        lines = [(label, str(fact)) for label, fact in facts.items() if fact]
        return lines + (self.sweep.facts() if self.sweep else [])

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
            "coefficients_as_read": self._as_read and [str(each) for each in self._as_read],
            "required": None if self.required is None else list(self.required),
            "interval": [str(self.interval.low), str(self.interval.high)],
            "approximates": self.approximates,
            "bounds": bounds,
            "where": {name: bound.where for name, bound in measured.items() if bound},
            "hint": self.hint,
            "sweep": self.sweep
            and {"scheme": self.scheme, "evaluation": self.evaluation, **self.sweep.to_dict()},
        }
        return super().to_dict() | {
            key: value for key, value in fields.items() if value is not None
        }


def _echo(coefficients: tuple[fmpq, ...]) -> str:
    # So much of a long polynomial is enough to fill the line.
    shown = [k for k, c in enumerate(coefficients) if c][: _ECHO_LENGTH // 4]
    text = polynomial_text(coefficients[: max(shown, default=0) + 1])
    if len(text) > _ECHO_LENGTH:
        cut = max(text.rfind(sign, 0, _ECHO_LENGTH // 2) for sign in (" + ", " - "))
        start = text[:cut] if cut > 0 else text[: _ECHO_LENGTH // 2]
        text = f"{start} … (degree {len(coefficients) - 1}; the JSON lists every term)"
    return f"p(x) = {text}"

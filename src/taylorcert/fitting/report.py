"""The result of a fit: the audit's report on it, with bounds on what is left to gain."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from taylorcert.audit.poly.bound import Bound
from taylorcert.audit.poly.report import PolynomialReport
from taylorcert.balls.notation import decimal_text
from taylorcert.fitting.request import SEAMS


@dataclass(frozen=True, repr=False, kw_only=True)
class FitReport(PolynomialReport):
    """What `audit.polynomial` reports on the fitted polynomial, and what was asked for.

    It is true when every claim that was asked for holds. `positive` and `monotone` are always
    listed, so that it shows when a fit without them lacks them.

    Attributes
    ----------
    coefficients : tuple of Fraction
        The constant term first. Each is a float of `dtype`, so `float(c)` is exact.
    degree : int
        The degree that was asked for or chosen. There are fewer coefficients if the best ones
        for the highest powers are 0.
    error : Bound
        The error that was minimised: `relative_error`, or `absolute_error` if `absolute`.
    lower_bound : Decimal
        No polynomial of this degree has a smaller error, whatever its real coefficients.
    constrained_bound : Decimal
        The same, among those that meet the constraints.
    dtype : str
        The format of the coefficients.
    constraints : tuple of str
        The claims that were asked for.
    absolute : bool
        Whether the absolute error was minimised.
    """

    degree: int
    dtype: str
    constraints: tuple[str, ...]
    absolute: bool
    lower_bound: Decimal
    constrained_bound: Decimal

    @property
    def error(self) -> Bound:
        bound = self.absolute_error if self.absolute else self.relative_error
        assert bound is not None
        return bound

    @property
    def reduced(self) -> bool:
        return SEAMS in self.constraints

    def facts(self) -> list[tuple[str, str]]:
        (_, formula), *measured = super().facts()
        kind = "an absolute" if self.absolute else "a relative"
        bound = (
            f"every real polynomial of degree {self.degree} has {kind} error "
            f"≥ {decimal_text(self.lower_bound)}"
        )
        if self.constrained_bound > self.lower_bound * Decimal("1.0001"):
            bound += f", and ≥ {decimal_text(self.constrained_bound)} under these constraints"
        return [
            ("fit", formula),
            (f"{self.dtype} coefficients", ", ".join(repr(float(c)) for c in self.coefficients)),
            *measured,
            ("lower bound", bound),
            ("rounding", f"not included: `audit poly --dtype {self.dtype}` sweeps the evaluation"),
        ]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"lower_bound": decimal_text(self.lower_bound)}

"""A chosen order and its neighbours, as text and as JSON."""

from dataclasses import dataclass
from typing import Any

from flint import arb, fmpq

from taylorcert.balls.intervals import Interval
from taylorcert.balls.notation import decimal_text, value_text
from taylorcert.balls.precision import decimal_bounds, working_precision
from taylorcert.balls.reals import Rational
from taylorcert.exact.floats import FLOAT32, FLOAT64
from taylorcert.kernels.constants import X_STAR_UP_FLOAT64

MAX_FLOAT_ORDER = max(X_STAR_UP_FLOAT64)
_BOUND_DIGITS = 3


@dataclass(frozen=True)
class Candidate:
    """An order, a ball around its bound and, in the anchored form, a ball around its peak."""

    order: int
    bound: arb
    meets_tolerance: bool
    peak: arb | None

    def to_dict(self) -> dict[str, Any]:
        peak = {} if self.peak is None else {"peak": float(self.peak)}
        return {"order": self.order, "bound": _float_above(self.bound), **peak}

    def cells(self) -> list[str]:
        peak = [] if self.peak is None else [f"{float(self.peak):.6g}"]
        return [str(self.order), _text_above(self.bound), *peak]


@dataclass(frozen=True)
class Choice:
    """`rows` is the number of classes for the anchored form, or the logits for the plain one."""

    tolerance: fmpq
    rows: int | Interval
    chosen: Candidate
    neighbours: tuple[Candidate, ...]  # Ascending, with the chosen one.

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.chosen.to_dict(),
            "form": "plain" if isinstance(self.rows, Interval) else "anchored",
            "beyond_float_code": self.chosen.order > MAX_FLOAT_ORDER,
            "neighbours": [
                each.to_dict() | {"meets_tolerance": each.meets_tolerance}
                for each in self.neighbours
            ],
        }

    def __str__(self) -> str:
        return "\n\n".join([self._promise(), self._table(), self._advice()])

    def _promise(self) -> str:
        tolerance, bound = value_text(Rational(self.tolerance)), _text_above(self.chosen.bound)
        if isinstance(self.rows, Interval):
            scope = f"the plain form, for logits in {self.rows} and any number of classes"
            error = "the relative error of each probability"
        else:
            classes = "1 class" if self.rows == 1 else f"up to {self.rows:,} classes"
            scope = f"the anchored form, for any logits and {classes}"
            error = "the total variation distance from softmax"
        return (
            f"order {self.chosen.order} is the least even order whose bound meets {tolerance}\n"
            f"for: {scope}\ncertified: {error} is at most {bound}"
        )

    def _table(self) -> str:
        heading = ["order", "bound", *["peak"] * (self.chosen.peak is not None)]
        rows = [heading, *(each.cells() for each in self.neighbours)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        marks = ["", *map(self._mark, self.neighbours)]
        return "\n".join(
            "  ".join([*map(str.rjust, row, widths), mark]).rstrip()
            for row, mark in zip(rows, marks, strict=True)
        )

    def _mark(self, candidate: Candidate) -> str:
        if candidate is self.chosen:
            return "← chosen"
        return "" if candidate.meets_tolerance else "above the tolerance"

    def _advice(self) -> str:
        order, plain = self.chosen.order, isinstance(self.rows, Interval)
        if order > MAX_FLOAT_ORDER:
            remedy = "try the anchored form (--classes)" if plain else "allow a larger tolerance"
            return f"Order {order} is beyond the float code's {MAX_FLOAT_ORDER}: {remedy}."
        advice = f"Use tc.taylor_softmax(x, order={order}{'' if plain else ', anchor=True'})."
        for dtype in (FLOAT64, FLOAT32):
            if self.tolerance < fmpq(*dtype.ulp(1).as_integer_ratio()):
                return f"{advice}\nRounding is not counted, and {dtype.name} is coarser than this."
        return advice


def _float_above(bound: arb) -> float:
    with working_precision(128):
        upper = bound.upper()
    return FLOAT64.round(upper.fmpq(), "up")


def _text_above(bound: arb) -> str:
    upper = decimal_bounds(bound, _BOUND_DIGITS)[1]
    return f"{upper:.{_BOUND_DIGITS - 1}e}" if upper else decimal_text(upper)

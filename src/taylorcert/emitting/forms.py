"""The ways to evaluate a fitted polynomial by Horner's rule, from the cheapest up."""

import math
from dataclasses import dataclass, replace

from flint import fmpq, fmpq_poly

from taylorcert.exact.floats import FloatFormat
from taylorcert.schemes.polynomials import horner
from taylorcert.schemes.values import Value, cast


@dataclass(frozen=True)
class Form:
    """Horner's rule in `fmt`, in powers of the distance from `centre`.

    From the left end, exp's series has no negative term, so nothing cancels. A `grid` is a power of
    two. Adding and subtracting it spreads the arguments out, until each step of the polynomial
    outweighs its rounding errors.
    """

    polynomial: fmpq_poly
    fmt: FloatFormat
    centre: float = 0.0
    grid: float = 0.0

    @property
    def centred(self) -> fmpq_poly:
        return self.polynomial(fmpq_poly([fmpq(*self.centre.as_integer_ratio()), 1]))

    @property
    def coefficients(self) -> list[float]:
        """At least two, so that even a constant passes a NaN on."""
        return [self.fmt.round(self.centred[k]) for k in range(max(len(self.polynomial), 2))]

    def argument(self, r: Value) -> Value:
        s = cast(r, self.fmt)
        if self.centre:
            s = (s - self.centre).named("d", "In powers of this distance, little cancels.")
        if self.grid:
            note = "Round to a grid on which p rises by more than its rounding error."
            s = ((s + self.grid).named("spread", note) - self.grid).named("s")
        return s

    def __call__(self, r: Value) -> Value:
        return cast(horner(self.coefficients, self.argument(r)), r.fmt)

    def with_grids(self, low: float, high: float, coarsest: float) -> list["Form"]:
        """This form on ever coarser grids, for arguments from `low` to `high`.

        None moves an argument by more than `coarsest`.
        """
        reach = max(abs(low - self.centre), abs(high - self.centre)) * 1.001
        first = math.frexp(reach)[1]
        last = math.frexp(min(coarsest, reach / 256))[1] + self.fmt.precision - 1
        return [replace(self, grid=2.0**e) for e in range(first, last + 1)]

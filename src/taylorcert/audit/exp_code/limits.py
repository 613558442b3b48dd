"""What the user allows an exp routine, read and checked."""

import math
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FloatFormat
from taylorcert.parsing.constants import read_max_error
from taylorcert.sweeps.sweep import read_max_descent


class Limits(NamedTuple):
    ulps: Fraction | None
    relative: Fraction | None
    descent: int
    flush_to_zero: bool

    def flush(self, fmt: FloatFormat) -> Fraction | None:
        """In smallest normals, the values that an error within the limits can make subnormal."""
        if not self.flush_to_zero:
            return None
        errors = [] if self.ulps is None else [self.ulps / 2 ** (fmt.precision - 1)]
        errors += [] if self.relative is None else [self.relative]
        return 1 / (1 - min(min(errors, default=Fraction(0)), Fraction(1, 2)))


def read_limits(max_ulp: Any, max_error: Any, max_descent: Any, flush_to_zero: bool) -> Limits:
    return Limits(
        None if max_ulp is None else _read_ulps(max_ulp),
        None if max_error is None else _read_relative(max_error),
        read_max_descent(max_descent),
        bool(flush_to_zero),
    )


def _read_ulps(max_ulp: Any) -> Fraction:
    if not isinstance(max_ulp, Real) or not 0 <= float(max_ulp) < math.inf:
        raise InputError(f"max-ulp must be a finite number, 0 or more, not {quoted(max_ulp)}")
    return Fraction(str(max_ulp + 0))  # As written: 0.1 is a tenth.


def _read_relative(max_error: Any) -> Fraction:
    limit = read_max_error(max_error)
    if limit >= 2**1000:
        raise InputError(f"the maximum error {quoted(max_error)} is too large")
    return Fraction(int(limit.p), int(limit.q))

"""The binary float formats, and exact rounding into them."""

import math
import struct
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol

from taylorcert.errors import InputError, quoted
from taylorcert.exact.rounding import Direction, round_ratio


class Ratio(Protocol):
    """Any exact rational: an int, a Fraction or FLINT's fmpq."""

    @property
    def numerator(self) -> Any: ...

    @property
    def denominator(self) -> Any: ...


@dataclass(frozen=True)
class FloatFormat:
    """An IEEE 754 binary format. A Python float holds each of its values exactly."""

    name: str
    bits: int
    precision: int  # Significand bits, the implicit one included.

    @property
    def max_exponent(self) -> int:
        return 2 ** (self.bits - self.precision - 1) - 1

    @property
    def min_exponent(self) -> int:
        """The exponent of the smallest normal number."""
        return 1 - self.max_exponent

    @property
    def largest(self) -> float:
        return math.ldexp(2**self.precision - 1, self.max_exponent - self.precision + 1)

    def ulp(self, value: Ratio) -> Fraction:
        """The spacing of the format at `value`; never less than the smallest subnormal."""
        return Fraction(2) ** self._ulp_exponent(int(value.numerator), int(value.denominator))

    def _ulp_exponent(self, top: int, bottom: int) -> int:
        exponent = _floor_log2(abs(top), bottom) if top else self.min_exponent
        return max(exponent, self.min_exponent) - self.precision + 1

    def round(self, value: Ratio, direction: Direction = "nearest") -> float:
        """Round once, as IEEE 754 does, with subnormals and overflow. Zero has no sign.

        >>> FLOAT16.round(Fraction(1, 3)).hex()
        '0x1.5540000000000p-2'
        """
        top, bottom = int(value.numerator), int(value.denominator)
        exponent = self._ulp_exponent(top, bottom)
        units = round_ratio(top << max(-exponent, 0), bottom << max(exponent, 0), direction)
        if units.bit_length() + exponent <= self.max_exponent + 1:
            return math.ldexp(units, exponent)
        toward_zero = direction == ("down" if top > 0 else "up")
        magnitude = self.largest if toward_zero else math.inf
        return magnitude if top > 0 else -magnitude

    def bit_pattern(self, value: float) -> int:
        """The encoding of a value that the format holds exactly.

        >>> hex(BFLOAT16.bit_pattern(-1.0))
        '0xbf80'
        """
        code = {"float16": ">e", "float64": ">d"}.get(self.name, ">f")
        # A bfloat16 is the first half of a float32.
        return int.from_bytes(struct.pack(code, value)[: self.bits // 8])


def _floor_log2(top: int, bottom: int) -> int:
    estimate = top.bit_length() - bottom.bit_length()
    return estimate - (top << max(-estimate, 0) < bottom << max(estimate, 0))


FLOAT16 = FloatFormat("float16", bits=16, precision=11)
BFLOAT16 = FloatFormat("bfloat16", bits=16, precision=8)
FLOAT32 = FloatFormat("float32", bits=32, precision=24)
FLOAT64 = FloatFormat("float64", bits=64, precision=53)
FORMATS = {each.name: each for each in (FLOAT16, BFLOAT16, FLOAT32, FLOAT64)}


def float_format(dtype: object) -> FloatFormat:
    """The format of a name such as "float32", or of a NumPy, JAX or torch dtype."""
    name = str(getattr(dtype, "__name__", dtype)).strip().lower().removeprefix("torch.")
    if name not in FORMATS:
        raise InputError(f"unknown dtype {quoted(name)}: choose from {', '.join(FORMATS)}")
    return FORMATS[name]


def short_hex(value: float) -> str:
    """`float.hex` without its trailing zeros.

    >>> short_hex(-2.75), short_hex(0.5), short_hex(math.inf)
    ('-0x1.6p+1', '0x1p-1', 'inf')
    """
    significand, mark, exponent = value.hex().partition("p")
    return significand.rstrip("0").rstrip(".") + mark + exponent

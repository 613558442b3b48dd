"""The interval of an audit. Its ends are exact: -log(2)/2 is not rounded to a float."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from flint import arb, fmpq, fmpq_poly

from taylorcert.balls.notation import exact_text, polynomial_text
from taylorcert.balls.precision import round_to_float
from taylorcert.balls.reals import Real, compare, decide, to_fraction
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FloatFormat
from taylorcert.exact.rounding import Direction
from taylorcert.parsing.constants import read_constant
from taylorcert.parsing.expression import Expander
from taylorcert.parsing.tokens import plain_text, tokenize

_INFINITY = re.compile(r"([+-]?)\s*(?:(?:math|np|numpy|jnp|torch)\.)?(?:inf|infinity|oo)", re.I)
_LOG_2 = re.compile(r"(?<![a-z_])(?:(?:m_|std::numbers::)?ln[_ ]?2|log ?2)(?![\w.(])", re.I)
MAX_END_BITS = 1_200  # Enough for any float64. A polynomial is evaluated exactly at each end.

_ZERO, _TWO = fmpq(0), fmpq(2)
_FORMS = "write a number, a multiple of a logarithm such as -log(2)/2, or inf"


@dataclass(frozen=True)
class End:
    """The number offset + logs·log(base), or an infinity. Equal numbers have equal fields."""

    offset: fmpq = _ZERO
    logs: fmpq = _ZERO
    base: fmpq = _TWO  # Above 1 and not a power, so that log(4) is 2·log(2).
    infinite: int = 0  # The sign of an infinity.

    @property
    def exact(self) -> fmpq | None:
        return None if self.logs or self.infinite else self.offset

    def ball(self) -> arb:
        if self.infinite:
            return arb(self.infinite * math.inf)
        offset = arb(self.offset)
        return offset + arb(self.logs) * arb(self.base).log() if self.logs else offset

    def rounded(self, fmt: FloatFormat, direction: Direction) -> float:
        if self.infinite:
            return self.infinite * math.inf
        if self.exact is not None:
            return fmt.round(to_fraction(self.exact), direction)
        return decide(lambda: round_to_float(self.ball(), fmt, direction))

    def __str__(self) -> str:
        if self.infinite:
            return "inf" if self.infinite > 0 else "-inf"
        multiple = [self.offset, fmpq(self.logs.numerator)]
        text = polynomial_text(multiple, f"log({exact_text(self.base)})")
        return text if self.logs.denominator == 1 else f"{text}/{self.logs.denominator!s}"


@dataclass(frozen=True)
class Interval:
    """The real numbers from `low` to `high`, finite ends included."""

    low: End
    high: End

    @property
    def is_point(self) -> bool:
        return self.low == self.high

    def __contains__(self, x: Real) -> bool:
        above = self.low.infinite or compare(self.low, x) <= 0
        return bool(above and (self.high.infinite or compare(x, self.high) <= 0))

    def float_range(self, fmt: FloatFormat) -> tuple[float, float]:
        """The least and greatest finite values of the format that lie in the interval."""
        low = max(self.low.rounded(fmt, "up"), -fmt.largest)
        high = min(self.high.rounded(fmt, "down"), fmt.largest)
        if low > high:
            raise InputError(f"no {fmt.name} value lies in the interval {quoted(self, 60)}")
        return low, high

    def __str__(self) -> str:
        opening, closing = "[("[bool(self.low.infinite)], "])"[bool(self.high.infinite)]
        return f"{opening}{self.low}, {self.high}{closing}"


def read_interval(a: Any, b: Any) -> Interval:
    """The interval between two ends, each given as text or as a number.

    >>> print(read_interval("-ln2/2", "log(4)"), read_interval("−∞", 0.5))
    [-log(2)/2, 2*log(2)] (-inf, 0.5]
    """
    low, high = _read_end(a), _read_end(b)
    parts = (part for end in (low, high) for part in (end.offset, end.logs, end.base))
    if any(part.height_bits() > MAX_END_BITS for part in parts):
        raise InputError(f"an interval end is too long: the limit is {MAX_END_BITS:,} bits")
    if low.infinite or high.infinite:
        backwards = low.infinite > 0 or high.infinite < 0
    else:
        backwards = low != high and compare(low, high) > 0
    if backwards:
        raise InputError(
            f"the interval from {quoted(low)} to {quoted(high)} is empty: give the lower end first"
        )
    return Interval(low, high)


def _read_end(value: Any) -> End:
    if isinstance(value, str | Decimal):
        try:
            return _parse_end(plain_text(str(value)))
        except InputError as error:
            raise InputError(f"in the interval end {quoted(str(value).strip())}: {error}") from None
    if getattr(value, "shape", ()) == () and value in (math.inf, -math.inf):
        return End(infinite=1 if value > 0 else -1)
    return End(read_constant(value))


def _parse_end(text: str) -> End:
    if infinity := _INFINITY.fullmatch(text):
        return End(infinite=-1 if infinity[1] == "-" else 1)
    reader = _EndExpander()
    linear = reader.expand(tokenize(_LOG_2.sub(" log(2)", text)))
    if linear.degree() > 1:
        raise InputError(_FORMS)
    offset, logs = linear[0], linear[1]
    return End(offset, logs, reader.base) if logs and reader.base else End(offset)


class _EndExpander(Expander):
    """Expands an end as a polynomial in log(base)."""

    arity = Expander.arity | {"log": 1, "ln": 1}
    base: fmpq | None = None

    def name(self, name: str) -> fmpq_poly:
        raise InputError(_FORMS)

    def call(self, function: str, arguments: list[fmpq_poly]) -> fmpq_poly:
        if function not in ("log", "ln"):
            return super().call(function, arguments)
        if arguments[0].degree() != 0 or arguments[0][0] < 0:
            raise InputError("a logarithm needs a positive rational number")
        number = arguments[0][0]
        if number == 1:
            return fmpq_poly()
        base, exponent = _as_power(max(number, 1 / number))
        if self.base not in (None, base):
            raise InputError("write the logarithms as one")
        self.base = base
        return fmpq_poly([0, exponent if number > 1 else -exponent])


def _as_power(number: fmpq) -> tuple[fmpq, int]:
    """(base, k) with base^k = number and k as large as it can be, for a number above 1."""
    parts = [number.p, number.q]
    exponent, k = 1, 2
    while all(part == 1 or part.is_perfect_power() for part in parts) and 2**k <= parts[0]:
        roots = [part.root(k) for part in parts]
        if [root**k for root in roots] == parts:
            parts, exponent = roots, exponent * k
        else:
            k += 1
    return fmpq(*parts), exponent

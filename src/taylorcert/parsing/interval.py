"""Reading an interval, whose ends are numbers, logarithms or infinities."""

import math
import re
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import Any

from flint import fmpq, fmpq_poly

from taylorcert.balls.intervals import End, Interval
from taylorcert.balls.reals import compare
from taylorcert.errors import InputError, quoted
from taylorcert.parsing.constants import read_constant
from taylorcert.parsing.expansion import expand
from taylorcert.parsing.expression import ARITHMETIC, Vocabulary, parse
from taylorcert.parsing.tokens import plain_text, tokenize

_INFINITY = re.compile(r"([+-]?)\s*(?:(?:math|np|numpy|jnp|torch)\.)?(?:inf|infinity|oo)", re.I)
_LOG_2 = re.compile(r"(?<![a-z_])(?:(?:m_|std::numbers::)?ln[_ ]?2|log ?2)(?![\w.(])", re.I)
MAX_END_BITS = 1_200  # Enough for any float64. A polynomial is evaluated exactly at each end.

_FORMS = "write a number, a multiple of a logarithm such as -log(2)/2, or inf"
_VOCABULARY = Vocabulary(_FORMS, functions=(*ARITHMETIC, "log", "ln"))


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


def read_pair(on: Any) -> Interval:
    """The interval of an argument such as on=(0, 1)."""
    if not isinstance(on, str | bytes | Set | Mapping) and isinstance(on, Iterable):
        with suppress(TypeError):  # An array of no dimensions only claims to be iterable.
            if len(ends := list(islice(on, 3))) == 2:
                return read_interval(*ends)
    raise InputError("an interval is a pair of ends, as in on=('-log(2)', 0)")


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
    logarithm = _Logarithm()
    linear = expand(parse(tokenize(_LOG_2.sub(" log(2)", text)), _VOCABULARY), logarithm)
    if linear.degree() > 1:
        raise InputError(_FORMS)
    offset, logs = linear[0], linear[1]
    return End(offset, logs, logarithm.base) if logs and logarithm.base else End(offset)


class _Logarithm:
    """Gives each logarithm as a multiple of log(base), the variable of a polynomial."""

    base: fmpq | None = None

    def __call__(self, argument: fmpq_poly) -> fmpq_poly:
        if argument.degree() != 0 or argument[0] < 0:
            raise InputError("a logarithm needs a positive rational number")
        number = argument[0]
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

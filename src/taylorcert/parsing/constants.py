"""Reading one exact number, from text or from any of Python's number types."""

import numbers
from decimal import Decimal
from typing import Any

from flint import fmpq

from taylorcert.errors import InputError, quoted
from taylorcert.parsing.expansion import check_size, expand
from taylorcert.parsing.expression import Vocabulary, parse
from taylorcert.parsing.tokens import plain_text, tokenize


def read_constant(value: Any) -> fmpq:
    """A finite rational. A float stands for its exact binary value.

    >>> read_constant("2^-3"), read_constant(0.75)
    (1/8, 3/4)
    """
    if isinstance(value, str | Decimal):
        return expand(parse(tokenize(plain_text(str(value))), Vocabulary("write a number")))[0]
    if getattr(value, "shape", None) == () and hasattr(value, "item"):
        value = value.item()  # A scalar of NumPy, torch or JAX.
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        ratio = int(value.numerator), int(value.denominator)
    elif isinstance(value, bool) or not hasattr(value, "as_integer_ratio"):
        raise InputError(f"expected a real number, not a value of type {type(value).__name__}")
    else:
        try:
            ratio = value.as_integer_ratio()
        except (OverflowError, ValueError):
            raise InputError(f"expected a finite number, not {value}") from None
    check_size(0, max(part.bit_length() for part in ratio))
    return fmpq(*ratio)


def read_limit(value: Any, what: str) -> fmpq:
    """A limit is a decimal that someone chose, so the float 0.1 means the same as the text.

    >>> read_limit(0.1, "the limit"), read_limit("3.9 %", "the limit")
    (1/10, 39/1000)
    """
    given = str(value).strip() if isinstance(value, float | str) else value
    is_percent = isinstance(given, str) and given.endswith("%")
    try:
        return read_constant(given[:-1]) / 100 if is_percent else read_constant(given)
    except InputError as error:
        raise InputError(f"in {what}: {error}") from None


def read_max_error(max_error: Any) -> fmpq:
    limit = read_limit(max_error, "the maximum error")
    if limit < 0:
        raise InputError(f"the maximum error {quoted(limit)} is negative")
    return limit

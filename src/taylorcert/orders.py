"""Reading `--orders`: `8`, `2,4,8`, or `2..64` for the even orders in that range."""

import operator
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from taylorcert.errors import InputError, quoted

Orders = str | int | Iterable[int]

_FORMS = "write 8, 2,4,8 or 2..64"
# Digit counts are bounded so that nothing huge is ever computed.
_NUMBER = re.compile(r"([+-]?\d{1,30}(?:_\d{3}){0,9})(?:[eE]\+?(\d{1,2})|(?:\^|\*\*)(\d{1,2}))?")


def read_orders(orders: Orders, *, max_order: int, max_count: int) -> list[int]:
    """The distinct orders named, ascending. Odd orders are kept where they are named singly.

    >>> read_orders("7, 2..6, 10^3", max_order=1000, max_count=10)
    [2, 4, 6, 7, 1000]
    """
    if isinstance(orders, str):
        named: Iterable[int] = _parse(orders, max_order)
    elif isinstance(orders, bytes | bytearray):
        raise InputError("orders must be text or integers, not bytes")
    else:
        try:
            named = iter(orders)  # type: ignore[arg-type]
        except TypeError:
            named = [orders]  # type: ignore[list-item]
    found: set[int] = set()
    for seen, order in enumerate(named, 1):
        if seen > max_count:
            raise InputError(f"too many orders: the limit is {max_count:,}")
        found.add(read_order(order, max_order))
    if not found:
        raise InputError(f"no orders given: {_FORMS}")
    return sorted(found)


def read_order(order: int, max_order: int) -> int:
    """One order as a Python int, from 1 to `max_order`."""
    n = read_integer(order, "an order")
    if abs(n) > max_order:
        raise InputError(f"order out of range: the limit is {max_order:,}")
    if n < 1:
        raise InputError(f"order {n} is not positive: the first order with a minimum is 2")
    return n


def read_integer(value: int, what: str) -> int:
    """A Python int from any integer type, NumPy's included. True is not a number."""
    if not isinstance(value, bool):
        with suppress(TypeError):
            return operator.index(value)
    raise InputError(f"{what} must be an integer, not the {type(value).__name__} {quoted(value)}")


def _parse(text: str, max_order: int) -> Iterable[int]:
    # Superscripts would be flattened by NFKC, turning 10² into 102.
    if any(unicodedata.category(character) == "No" for character in text):
        raise InputError(f"cannot read orders {quoted(text)}: write a power as 10^6")
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    if plain[:1] + plain[-1:] in ("[]", "()", "{}"):  # Not [2..8), which would leave 8 out.
        plain = plain[1:-1]
    # Typography groups thousands with a thin or unbreakable space.
    if re.search(r"\d[,\s]0\d\d", plain) or re.search(r"\d[\xa0\u2009\u202f]\d{3}", text):
        raise InputError(
            f"orders {quoted(text)} are ambiguous: commas and spaces separate orders, "
            "so write thousands as 1000 or 1_000"
        )
    if re.search(r"\d +\d+ ?\.\.\.", plain):
        raise InputError(f"orders {quoted(text)} are ambiguous: a range has no step, so {_FORMS}")
    joined = re.sub(r" ?\.\.\.? ?", "..", " ".join(plain.split()))
    for item in filter(None, re.split(r"[,; ]", joined)):
        first, is_range, last = item.partition("..")
        if not is_range:
            yield _number(first, item)
            continue
        low, high = (read_order(_number(end, item), max_order) for end in (first, last))
        evens = range(low + low % 2, high + 1, 2)
        if not evens:
            reason = "it runs backwards" if low > high else "it holds no even order"
            raise InputError(f"the range {quoted(item)} is empty: {reason}")
        yield from evens


def _number(text: str, item: str) -> int:
    match = _NUMBER.fullmatch(text)
    if not match:
        raise InputError(f"cannot read the order {quoted(item)}: {_FORMS}")
    digits, tens, power = match.groups()
    magnitude = abs(int(digits)) ** int(power or 1) * 10 ** int(tens or 0)
    return -magnitude if digits.startswith("-") else magnitude

"""Re-check a taylorcert JSON table with integers alone: `python checker.py TABLE.json`.

This file needs only the standard library and shares no code with the program that wrote the table.
Exit status: 0 if every row is proved, 1 if one is not, 2 if the file is not a table or the
result cannot be printed, and 141 if the reader of a pipe has left.

Each row gives bounds a <= b. If f_n'(a) <= 0 <= f_n'(b), they hold the one critical point x* of
f_n, which is its minimiser (theorem unique-minimum). There f_n = x*^n/n! (theorem critical-point),
so b^n/n! <= f_n(x*) <= a^n/n!. A shown value is right if all of its interval rounds to it.
"""

import json
import math
import os
import re
import sys
from contextlib import nullcontext, suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

MAX_BYTES, MAX_JSON_VALUES, MAX_DIGITS, MAX_EXPONENT = 200_000_000, 2_000_000, 100_000, 99_999
MAX_ORDER, MAX_ORDER_TIMES_DIGITS = 20_000, 2_500_000  # Larger rows are not checked.

# The significand's bits, and the largest exponent.
DTYPES = {"float16": (11, 15), "bfloat16": (8, 127), "float32": (24, 127), "float64": (53, 1023)}
HEX_FIELDS = ("x_star_hex", "x_star_up_hex", "f_min_hex")
DECIMAL = re.compile(r"-?([0-9]+(?:\.[0-9]+)?)(?:[eE]([+-]?[0-9]+))?")
STATEMENT = """\
Claim, for each row: x_star is the minimiser of f_n(x) = 1 + x + ... + x^n/n!,
and f_min is the minimum, both correctly rounded to {digits} significant digits{floats}.
Method: f_n' changes sign across x_star_bounds. By the theorem unique-minimum it
has no other zero, and by the theorem critical-point f_n(x) = x^n/n! there."""

Interval = tuple[Fraction, Fraction]


class Unreadable(ValueError):
    """The file is not a table."""


class Rejected(ValueError):
    """A row says something that its evidence does not show."""


def require(condition: object, complaint: str, error: type[ValueError] = Rejected) -> None:
    if not condition:
        raise error(complaint)


def even_and_odd(n: int, t: Fraction, bits: int) -> list[int]:
    """2^bits times the sums of t^k/k! over even and over odd k < n, for t >= 1 and even n >= 4.

    Nothing is subtracted, and each rounding takes less than 1 from a number of at least 2^bits.
    No term meets more than 3n roundings, so a sum is too small by at most 3n/2^bits of itself.
    """
    p, q = t.as_integer_ratio()
    width, powers, sums = 2 * math.isqrt(n), [1 << bits], []
    for _ in range(width):
        powers.append(powers[-1] * p // q)
    for last in (n - 2, n - 1):
        total = 0  # Horner's rule, with t^width taken out of each block to save long products.
        for k in range(last, -1, -2):
            total = powers[k % width] + total // ((k + 1) * (k + 2))
            if k % width < 2 <= k:
                total = total * powers[width] >> bits
        sums.append(total)
    return sums


def derivative_sign(n: int, x: Fraction, bits: int) -> int:
    """The exact sign of f_n'(x), for x < 0. Any `bits` is sound: they double until it is known."""
    if n == 2 or x > -1:  # Then each pair x^k/k! (1 + x/(k+1)) has the sign of 1 + x.
        return (x > -1) - (x < -1)
    while True:  # This ends, because f_n' has no rational zero for n > 2 (Schur).
        even, odd = even_and_odd(n, -x, bits)
        if abs(even - odd) << bits > 6 * n * max(even, odd):
            return 1 if even > odd else -1
        bits *= 2


def power_bounds(low: Fraction, high: Fraction, n: int, bits: int) -> Interval:
    """An interval that holds low^n and high^n, for 0 < low <= high."""
    ends = []
    for signed in (low, -high):  # Rounding down shrinks a positive number, and grows a negative.
        end = base = (signed.numerator << bits) // signed.denominator
        for digit in f"{n:b}"[1:]:
            end = end * abs(end) >> bits
            if digit == "1":
                end = end * abs(base) >> bits
        ends.append(Fraction(abs(end), 1 << bits))
    return ends[0], ends[1]


def decimal_value(text: Any, name: str) -> tuple[Fraction, int, Fraction]:
    """A decimal string's value, its number of significant digits, and the unit of the last."""
    require(isinstance(text, str) and DECIMAL.fullmatch(text), f"{name} is not a decimal string")
    _, digits, exponent = Decimal(text).as_tuple()
    return Fraction(Decimal(text)), len(digits), Fraction(10) ** int(exponent)


def decimal_cell(text: Any, name: str, sign: int, digits: int) -> Interval:
    """The magnitudes that round to a decimal, which must have this sign and this many digits."""
    value, count, unit = decimal_value(text, name)
    require(sign * value > 0, f"{name} has the wrong sign")
    require(count == digits, f"{name} has {count} significant digits, not {digits}")
    below = unit / 10 if abs(value) == unit * 10 ** (digits - 1) else unit
    return abs(value) - below / 2, abs(value) + unit / 2


def float_cell(text: Any, name: str, sign: int, dtype: str) -> Interval:
    """The magnitudes that round to a float, which must have this sign and be of this dtype."""
    precision, top = DTYPES[dtype]
    if text is None:  # Underflow. Within MAX_ORDER nothing overflows.
        return Fraction(0), Fraction(2) ** (1 - top - precision)
    value = math.nan
    with suppress(TypeError, ValueError, OverflowError):
        value = float.fromhex(text)  # This rounds, so the text is compared below.
    require(math.isfinite(value) and value.hex() == text, f"{name} is not in float.hex form")
    require(sign * value > 0, f"{name} has the wrong sign")
    size, exponent = Fraction(abs(value)), max(math.frexp(value)[1] - 1, 1 - top)
    unit = Fraction(2) ** (exponent - precision + 1)
    require(size % unit == 0 and exponent <= top, f"{name} is not a {dtype}")
    if name == "x_star_up_hex":  # The value is negative, so its magnitude was rounded down.
        return size, size + unit
    below = unit / 2 if size == Fraction(2) ** exponent and exponent > 1 - top else unit
    return size - below / 2, size + unit / 2


def check_row(row: dict[str, Any], digits: int, dtype: str | None) -> None:
    """Raise Rejected unless the row's bounds prove all that it shows."""
    n, hex_fields = row["n"], HEX_FIELDS if dtype else ()
    require(n >= 2 and n % 2 == 0, "only an even order from 2 on has a minimum")
    reasons = {name: f"rounds to 0 in {dtype}" for name in hex_fields if row.get(name, "") is None}
    fields = {"n", "x_star", "f_min", "x_star_bounds", *hex_fields}
    wrong = sorted(fields ^ (row.keys() - {"null_reasons"}))
    require(not wrong, f"missing or unknown fields: {ascii(wrong)[:80]}")
    require(row.get("null_reasons", {}) == reasons, "null_reasons does not match the null values")

    bounds = row["x_star_bounds"]
    require(isinstance(bounds, list) and len(bounds) == 2, "x_star_bounds is not a pair")
    (a, a_digits, _), (b, b_digits, _) = (decimal_value(end, "a bound") for end in bounds)
    require(-n <= a <= b <= Fraction(-1, 2), "x_star_bounds is not an interval within [-n, -1/2]")

    # Magnitudes from here on. The minimum is kept times n!, which saves a long division.
    bits = 4 * max(a_digits, b_digits) + 64
    powers, factorial = power_bounds(-b, -a, n, bits), math.factorial(n)
    for name in ("x_star", "f_min", *hex_fields):
        sign, (low, high), scale = (-1, (-b, -a), 1) if name[0] == "x" else (1, powers, factorial)
        if dtype and name in hex_fields:
            floor, ceiling = float_cell(row[name], name, sign, dtype)
        else:
            floor, ceiling = decimal_cell(row[name], name, sign, digits)
        # A tie is never accepted, and none is true: only n = 2 has rational values, -1 and 1/2.
        above = floor <= low if name == "x_star_up_hex" else floor * scale < low
        require(above and high < ceiling * scale, f"{name} is not what x_star_bounds rounds to")
    bits += 3 * int(-a)  # The terms cancel from e^-a down to e^a.
    brackets = derivative_sign(n, a, bits) <= 0 <= derivative_sign(n, b, bits)
    require(brackets, "f_n' does not change sign across x_star_bounds")


def within_reach(row: dict[str, Any]) -> bool:
    """Whether a row is small enough to check. Numbers that no table holds are refused."""
    n, bounds = row["n"], row.get("x_star_bounds")
    if n > MAX_ORDER:
        return False
    texts = [row.get("x_star"), row.get("f_min"), *(bounds if isinstance(bounds, list) else [])]
    longest = 0
    for match in filter(None, (DECIMAL.fullmatch(t) for t in texts if isinstance(t, str))):
        longest = max(longest, len(match[1]))
        sane = longest <= 2 * MAX_DIGITS and abs(float(match[2] or 0)) <= MAX_EXPONENT
        require(sane, f"n = {n}: a number has an absurd length or exponent", Unreadable)
    return n * longest <= MAX_ORDER_TIMES_DIGITS


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Otherwise a reader could see one value while another is checked.
    require(len(dict(pairs)) == len(pairs), "an object repeats a key", Unreadable)
    return dict(pairs)


def read_table(path: str) -> dict[str, Any]:
    """A table whose outline is sound. Its rows are not checked yet."""
    try:
        require(path != "-" or sys.stdin, "standard input is closed", Unreadable)
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            raw = file.read(MAX_BYTES + 1)
        small = len(raw) <= MAX_BYTES and sum(map(raw.count, b",[{")) <= MAX_JSON_VALUES
        require(small, "it is larger than any table", Unreadable)
        table = json.loads(raw, object_pairs_hook=without_repeats)
    except (OSError, ValueError, RecursionError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition(": value has")[0]
        raise Unreadable(f"cannot read {path[-100:]!a} as a JSON table: {cause}") from None

    def expect(condition: object, complaint: str) -> None:
        require(condition, f"not a taylorcert table: {complaint}", Unreadable)

    expect(isinstance(table, dict) and "format_version" in table, "it has no format_version")
    version = ascii(table["format_version"])[:20]
    require(version == "1", f"unknown format_version {version}: this checker reads 1", Unreadable)
    wrong = sorted(table.keys() ^ {"format_version", "digits", "dtype", "rows"})
    expect(not wrong, f"missing or unknown fields: {ascii(wrong)[:80]}")
    digits, rows = table["digits"], table["rows"]
    expect(type(digits) is int and 1 <= digits <= MAX_DIGITS, f"digits is not 1 to {MAX_DIGITS}")
    expect(table["dtype"] in [None, *DTYPES], f"dtype is not null or one of {', '.join(DTYPES)}")
    expect(isinstance(rows, list), "rows is not a list")
    for number, row in enumerate(rows, 1):
        expect(
            isinstance(row, dict) and type(row.get("n")) is int, f"row {number} has no integer n"
        )
        expect(abs(row["n"]) < 10**30, f"row {number} has an absurd n")
    return table


def count_rows(done: int, total: int) -> None:
    """Progress on a terminal. The last call blanks the line."""
    if sys.stderr and sys.stderr.isatty():
        line = f"Checking: {done} of {total} rows"
        print(line if done < total else " " * len(line), end="\r", file=sys.stderr, flush=True)


def check_file(path: str, progress_bar: Any = None) -> bool:
    """Print what was checked and what was found. True if there are rows and all are proved."""
    table = read_table(path)
    rows, digits, dtype = table["rows"], table["digits"], table["dtype"]
    reachable = [within_reach(row) for row in rows]
    floats = f",\nand the hex values are their correct roundings to {dtype}" if dtype else ""
    print(STATEMENT.format(digits=digits, floats=floats))
    pending, rejected, seen = [], [], set()
    for number, row in enumerate(rows, 1):
        label = f"row {number}, n = {row['n']}"
        if reachable[number - 1]:
            pending.append((label, row))
        else:
            print(f"not checked  {label}: too large for exact arithmetic", flush=True)
    with progress_bar or nullcontext(count_rows) as progress:
        for done, (label, row) in enumerate(pending, 1):
            try:
                require(row["n"] not in seen, "an earlier row proves this order")
                check_row(row, digits, dtype)
                seen.add(row["n"])
            except Rejected as error:
                rejected.append(f"rejected     {label}: {error}")
            progress(done, len(pending))
    proved = len(seen) == len(rows) > 0
    summary = f"{len(seen)} of {len(rows)} rows proved" if rows else "the table has no rows"
    print(*rejected, f"{'OK' if proved else 'FAILED'}: {summary}", sep="\n", flush=True)
    return proved


def main(arguments: list[str]) -> int:
    try:
        usable = len(arguments) == 1 and arguments[0] not in ("-h", "--help")
        require(usable, "usage: python checker.py TABLE.json", Unreadable)
        require(sys.stdout, "standard output is closed", Unreadable)
        return 0 if check_file(arguments[0]) else 1
    except BrokenPipeError:
        return 141
    except (Unreadable, OSError) as error:
        with suppress(OSError):
            os.write(2, f"error: {error}\n".encode())
        return 2


if __name__ == "__main__":
    os._exit(main(sys.argv[1:]))  # sys.exit would retry a failed write, and change the status.

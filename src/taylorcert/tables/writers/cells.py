"""What every writer needs: a row's values as text, and the words that say what they are."""

import textwrap
from decimal import Decimal

from taylorcert.errors import InputError
from taylorcert.exact.floats import short_hex
from taylorcert.minima.minimum import Minimum
from taylorcert.tables.contents import Contents
from taylorcert.version import __version__

FLOAT_NAMES = ("x_star", "x_star_up", "f_min")


def all_digits(value: Decimal) -> str:
    """With its trailing zeros. The exponent letter of `str` depends on the decimal context."""
    return format(value, "G")


def floats(row: Minimum) -> dict[str, float | None]:
    """The row's floats by name; none without a dtype."""
    return {name: getattr(row, f"{name}_float") for name in FLOAT_NAMES if row.dtype}


def why_missing(row: Minimum, name: str) -> str:
    """Why a float is None. JSON format version 1 fixes these words."""
    return f"rounds to {'0' if name == 'f_min' else 'infinity'} in {row.dtype}"


def refuse_missing_floats(row: Minimum, format: str) -> None:
    for name, value in floats(row).items():
        if value is None:
            raise InputError(
                f"{name} {why_missing(row, name)} at order {row.n}, so there is no {format} "
                "constant for it: use lower orders, a wider dtype or --format json"
            )


def cells(row: Minimum) -> dict[str, str]:
    """The row as people read it, by column name. A missing float shows its reason."""
    shown = {"n": str(row.n), "x_star": all_digits(row.x_star), "f_min": all_digits(row.f_min)}
    for name, value in floats(row).items():
        shown[f"{name}_hex"] = why_missing(row, name) if value is None else short_hex(value)
    return shown


def banner(table: Contents, format: str) -> list[str]:
    """The lines of a file's opening comment: what it holds, the version and the command."""
    digits = f"{table.digits} significant digit{'s' * (table.digits > 1)}"
    lines = [
        "Certified minima of f_n(x) = 1 + x + ... + x^n/n!, for even n.",
        f"x_star is the minimiser and f_min = f_n(x_star), correctly rounded to {digits}.",
    ]
    if table.dtype:
        lines.append(
            f"Each {table.dtype} is the true value rounded once: "
            "to nearest, and for x_star_up toward +infinity."
        )
    lines.append(f"Written by taylorcert {__version__}. To regenerate:")
    # Only a list of very many scattered orders is wrapped: TeX cannot read a line of any length.
    return lines + textwrap.wrap(table.command(format), 10_000, break_on_hyphens=False)

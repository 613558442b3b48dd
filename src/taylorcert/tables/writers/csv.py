"""Comma-separated values. A missing float is an empty cell, with its reason in `null_reasons`."""

from taylorcert.tables.contents import Contents
from taylorcert.tables.writers.cells import FLOAT_NAMES, all_digits, floats, why_missing


def write(table: Contents) -> str:
    header = ["n", "x_star", "f_min"]
    if table.dtype:
        header += [*(f"{name}_hex" for name in FLOAT_NAMES), "null_reasons"]
    lines = [",".join(header)]
    for row in table:
        # No cell can hold a comma or a quote, so none needs quoting.
        line = [str(row.n), all_digits(row.x_star), all_digits(row.f_min)]
        if values := floats(row):
            missing = [name for name, value in values.items() if value is None]
            line += ["" if value is None else value.hex() for value in values.values()]
            line.append("; ".join(f"{name} {why_missing(row, name)}" for name in missing))
        lines.append(",".join(line))
    return "\n".join([*lines, ""])

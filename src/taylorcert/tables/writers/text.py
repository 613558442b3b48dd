"""Aligned columns, for a terminal."""

from taylorcert.tables.contents import Contents
from taylorcert.tables.writers.cells import cells


def write(table: Contents) -> str:
    rows = [cells(row) for row in table]
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "".join(
        "  ".join([n.rjust(first), *map(str.ljust, values, widths)]).rstrip() + "\n"
        for n, *values in lines
    )


def fit(table: Contents, columns: int) -> str:
    """As `write`, but with a line for each value if a row would be wider than `columns`."""
    text = write(table)
    if max(map(len, text.splitlines())) <= columns:
        return text
    lines = []
    for row in table:
        values = cells(row)
        width = max(map(len, values))
        lines.append(f"n = {values.pop('n')}\n")
        lines += [f"  {name:<{width}}  {value}\n" for name, value in values.items()]
    return "".join(lines)

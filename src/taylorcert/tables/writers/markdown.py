"""A Markdown table."""

from taylorcert.tables.contents import Contents
from taylorcert.tables.writers.cells import banner, cells


def write(table: Contents) -> str:
    return "\n".join(["<!--", *banner(table, "markdown"), "-->", "", fragment(table)])


def fragment(table: Contents) -> str:
    """The table alone, to go inside a page."""
    header = ["n", r"x_n\*", r"f_n(x_n\*)"]
    if dtype := table.dtype:
        header += [rf"x_n\*, {dtype}", rf"x_n\*, {dtype} rounded up", rf"f_n(x_n\*), {dtype}"]
    lines = [_line(header), _line(["---:", *["---"] * (len(header) - 1)])]
    lines += [_line(list(cells(row).values())) for row in table]
    return "".join(lines)


def _line(values: list[str]) -> str:
    return f"| {' | '.join(values)} |\n"

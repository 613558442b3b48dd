r"""LaTeX to `\input`, which needs booktabs and no other package.

A tabular breaks across neither pages nor lines. So a long table is written as several tabulars,
and long values go one under another, continued over as many lines as they need.
"""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from taylorcert.exact.floats import short_hex
from taylorcert.minima.minimum import Minimum
from taylorcert.tables.contents import Contents
from taylorcert.tables.writers.cells import all_digits, banner, floats, why_missing

# What fits the text block of the standard article class, in \small.
_LINE_DIGITS = 60
_PAGE_LINES = 40

_X_STAR, _F_MIN = "$x_n^*$", "$f_n(x_n^*)$"


def write(table: Contents) -> str:
    lines = [*banner(table, "latex"), r"Needs \usepackage{booktabs}."]
    return "".join(f"% {line}\n" for line in lines) + fragment(table)


def fragment(table: Contents) -> str:
    """The table alone, to go inside a document."""
    room = _LINE_DIGITS - len(str(table.rows[-1].n))
    x_width = max(_width(row.x_star) for row in table)
    if table.dtype is None and x_width + max(_width(row.f_min) for row in table) <= room:
        header = _line("$n$", _X_STAR, _F_MIN)
        blocks = (
            [_line(str(row.n), *_number(row.x_star, room), *_number(row.f_min, room))]
            for row in table
        )
    else:
        header = _line("$n$", "", "value")
        blocks = (_stacked(row, room) for row in table)
    return "\\par\\medskip\n".join(_tabular(header, page) for page in _pages(blocks))


def _stacked(row: Minimum, room: int) -> list[str]:
    """A row as lines of (order, quantity, value)."""
    x_lines, f_lines = _number(row.x_star, room), _number(row.f_min, room)
    for name, value in floats(row).items():
        direction = "rounded up" if name == "x_star_up" else "nearest"
        (f_lines if name == "f_min" else x_lines).append(
            why_missing(row, name)
            if value is None
            else rf"\texttt{{{short_hex(value)}}} ({row.dtype}, {direction})"
        )
    return [
        _line(str(row.n), _X_STAR, x_lines[0]),
        *(_line("", "", line) for line in x_lines[1:]),
        _line("", _F_MIN, f_lines[0]),
        *(_line("", "", line) for line in f_lines[1:]),
    ]


def _number(value: Decimal, room: int) -> list[str]:
    """A decimal in math mode, on lines at most `room` digits wide."""
    digits, _, exponent = all_digits(value).partition("E")
    lines = [digits[start : start + room] for start in range(0, len(digits), room)]
    if exponent:
        if len(lines[-1]) + _power_width(exponent) > room:
            lines.append("{}")
        lines[-1] += rf"\times10^{{{int(exponent)}}}"
    return [f"${line}$" for line in lines]


def _width(value: Decimal) -> int:
    digits, _, exponent = all_digits(value).partition("E")
    return len(digits) + _power_width(exponent)


def _power_width(exponent: str) -> int:
    return len(exponent) + 5 if exponent else 0


def _pages(blocks: Iterable[list[str]]) -> Iterator[list[str]]:
    """Lines in groups that fit a page. A block is split only if it is longer than one."""
    page: list[str] = []
    for block in blocks:
        for start in range(0, len(block), _PAGE_LINES):
            part = block[start : start + _PAGE_LINES]
            if len(page) + len(part) > _PAGE_LINES:
                yield page
                page = []
            page += part
    yield page


def _tabular(header: str, lines: list[str]) -> str:
    return (
        "{\\small\\noindent\\begin{tabular}{@{}rll@{}}\n"
        f"\\toprule\n{header}\\midrule\n{''.join(lines)}\\bottomrule\n"
        "\\end{tabular}}\n"
    )


def _line(*values: str) -> str:
    return " & ".join(values) + " \\\\\n"

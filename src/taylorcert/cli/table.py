"""`taylorcert table`."""

import shutil
import sys
from pathlib import Path

import click

from taylorcert.cli.terminal import progress_bar
from taylorcert.files import check_writable, replace_file
from taylorcert.tables.formats import FORMATS, format_for, table_format


@click.command("table")
@click.option(
    "--orders",
    default="2..32",
    show_default=True,
    metavar="ORDERS",
    help="Even orders up to 10^18: 8, or 2,4,8, or the range 2..64.",
)
@click.option(
    "--digits",
    default=50,
    show_default=True,
    metavar="D",
    help="Significant digits, up to 100,000.",
)
@click.option(
    "--dtype",
    metavar="T",
    help="Also round to float16, bfloat16, float32 or float64. Source code defaults to float64.",
)
@click.option(
    "--format",
    "format_name",
    metavar="F",
    help=f"One of {', '.join(FORMATS)}. The default follows the suffix of -o, or is text.",
)
@click.option(
    "-o",
    "--output",
    default="-",
    metavar="FILE",
    help="Write to this file. An older one is replaced only once the new one is whole.",
)
def command(
    orders: str, digits: int, dtype: str | None, format_name: str | None, output: str
) -> None:
    """Print certified minima of f_n.

    x_star is the minimiser of f_n(x) = 1 + x + ... + x^n/n!, and f_min is its minimum. Every digit
    is correctly rounded. `taylorcert check` confirms a JSON table independently.
    """
    from taylorcert.tables.rows import export, table
    from taylorcert.tables.writers.text import fit

    path = None if output in ("-", "/dev/stdout") else Path(output)
    chosen = format_for(Path(output)) if format_name is None else table_format(format_name)
    if path:
        check_writable(path)
    with progress_bar("Certifying") as progress:
        if chosen.name == "text" and not path and sys.stdout.isatty():
            columns = shutil.get_terminal_size().columns
            text = fit(table(orders, digits, dtype, progress=progress), columns)
        else:
            text = export(orders, digits, dtype, chosen.name, progress)
    if path:
        replace_file(path, text.encode())
    else:
        sys.stdout.write(text)

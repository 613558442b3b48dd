"""`taylorcert fit`."""

from pathlib import Path
from typing import Any

import click

from taylorcert.cli.terminal import finish_with, json_option, progress_bar
from taylorcert.errors import InputError
from taylorcert.exact.floats import FORMATS
from taylorcert.files import replace_file


@click.command("fit")
@click.option(
    "--on", nargs=2, required=True, metavar="A B", help="The interval. An end may be -ln2/2."
)
@click.option("--degree", type=int, metavar="D", help="The highest power, up to 40.")
@click.option("--max-error", metavar="E", help="Use the least degree with an error of at most E.")
@click.option(
    "--approximates",
    type=click.Choice(["exp", "exp2"], False),
    default="exp",
    show_default=True,
    help="Fit e^x or 2^x.",
)
@click.option(
    "--dtype",
    type=click.Choice(list(FORMATS), False),
    default="float32",
    show_default=True,
    help="The format of the coefficients.",
)
@click.option("--reduced", is_flag=True, help="For use as 2^k*p(r), with no step down at a seam.")
@click.option("--absolute", is_flag=True, help="Minimise the absolute error, not the relative one.")
@click.option(
    "--require",
    multiple=True,
    default=["positive,monotone"],
    show_default=True,
    metavar="LIST",
    help="Any of positive, monotone, exact-at-zero and positive-everywhere, or none.",
)
@click.option("--name", metavar="NAME", help="Of the function in FILE.  [default: taylorcert_exp]")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Also write code: C for .h or .c, or Python for .py. With --reduced, a whole exp or exp2.",
)
@json_option
def command(as_json: bool, name: str | None, output: str | None, **options: Any) -> None:
    """Find the best safe polynomial for exp.

    Its coefficients are floats of the dtype, and it is proved to meet the constraints. A lower
    bound for every real polynomial of that degree shows how much is left to gain.

    \b
    Examples:
      taylorcert fit --on -8 0 --max-error 1e-3
      taylorcert fit --on 0 1 --approximates exp2 \\
        --degree 3 --reduced -o exp2.h
    """
    from taylorcert.emitting.output import DEFAULT_NAME, checked_name, file_kind
    from taylorcert.fitting.fit import fit

    if output is not None:
        kind = file_kind(Path(output))
        name = checked_name(DEFAULT_NAME if name is None else name, kind)
    elif name is not None:
        raise InputError("--name names the function that -o writes: give -o FILE too")
    with progress_bar("Searching") as progress:
        report = fit(**options, progress=progress)
    if output and name:
        from taylorcert.emitting.fitted import source  # Only code needs the emulator.

        written = source(report, kind, name, options["max_error"])
        replace_file(Path(output), written.text.encode())
        click.echo(f"wrote {output}: {written.summary}", err=True)
    finish_with(report, as_json)

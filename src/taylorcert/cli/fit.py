"""`taylorcert fit`."""

from typing import Any

import click

from taylorcert.cli.terminal import finish_with, json_option, progress_bar
from taylorcert.exact.floats import FORMATS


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
@json_option
def command(as_json: bool, **options: Any) -> None:
    """Find the best safe polynomial for exp.

    Its coefficients are floats of the dtype, and it is proved to meet the constraints. A lower
    bound for every real polynomial of that degree shows how much is left to gain.

    \b
    Examples:
      taylorcert fit --on -8 0 --max-error 1e-3
      taylorcert fit --on 0 1 --approximates exp2 \\
        --degree 3 --reduced -o exp2.h
    """
    from taylorcert.fitting.fit import fit

    with progress_bar("Searching") as progress:
        report = fit(**options, progress=progress)
    finish_with(report, as_json)

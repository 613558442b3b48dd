"""`taylorcert audit exp`."""

from typing import Any

import click

from taylorcert.cli.terminal import finish_with, json_option, progress_bar
from taylorcert.cli.user_code import framework_option, function_argument, prints_to_stderr
from taylorcert.exact.floats import FORMATS


@click.command("exp")
@function_argument
@click.option(
    "--dtype", required=True, type=click.Choice(list(FORMATS), False), help="The float format."
)
@click.option("--on", nargs=2, metavar="A B", help="The interval, as in -inf 0. Default: all.")
@click.option(
    "--approximates",
    type=click.Choice(["exp", "exp2"], False),
    default="exp",
    show_default=True,
    help="What the function is meant to compute.",
)
@click.option("--max-ulp", type=float, metavar="U", help="Claim an error of at most U ulp.")
@click.option(
    "--max-descent", type=int, default=0, metavar="N", help="Allow steps down of up to N ulp."
)
@framework_option
@click.option(
    "--threads", type=int, metavar="N", help="Threads to call it from. Default: all cores."
)
@json_option
def command(as_json: bool, **options: Any) -> None:
    """Run your exp on every float of a format.

    The function takes an array and returns one. MODULE is a module name or a file path. float64 has
    too many values, and is sampled.

    \b
    Example:
      taylorcert audit exp numpy:exp --dtype float16
    """
    from taylorcert.audit.exp_code.report import exp

    with prints_to_stderr(), progress_bar("Sweeping") as progress:
        report = exp(**options, progress=progress)
    finish_with(report, as_json)

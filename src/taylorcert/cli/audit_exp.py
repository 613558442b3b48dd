"""`taylorcert audit exp`."""

from typing import Any

import click

from taylorcert.cli.terminal import finish_with, json_option, progress_bar
from taylorcert.cli.user_code import calling_options, function_argument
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
@click.option("--max-error", metavar="E", help="Claim a relative error of at most E, as in 4%.")
@click.option(
    "--max-descent", type=int, default=0, metavar="N", help="Allow steps down of up to N ulp."
)
@click.option("--flush-to-zero", "--ftz", is_flag=True, help="Allow 0 for a subnormal result.")
@click.option(
    "--check-nan/--ignore-nan",
    default=None,
    help="Claim that NaN gives NaN. Default: yes, unless --on has two finite ends.",
)
@calling_options
@click.option("--threads", type=int, metavar="N", help="Calls at once. Default: one for each core.")
@json_option
def command(as_json: bool, **options: Any) -> None:
    """Run your exp on every float of a format.

    SOURCE is a Python module or file, a C file or header, or a shared library. A Python function
    takes an array and returns one. float64 has too many values, and is sampled.

    \b
    Examples:
      taylorcert audit exp numpy:exp --dtype float16
      taylorcert audit exp fast.c:fast_exp --dtype float32 --on -87 88 --max-error 4%
    """
    from taylorcert.audit.exp_code.report import exp

    with progress_bar("Sweeping") as progress:
        report = exp(**options, progress=progress)
    finish_with(report, as_json)

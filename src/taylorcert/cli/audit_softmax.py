"""`taylorcert audit softmax`."""

from typing import Any

import click

from taylorcert.cli.terminal import finish_with, json_option
from taylorcert.cli.user_code import calling_options, function_argument
from taylorcert.exact.floats import FORMATS


@click.command("softmax")
@function_argument
@click.option("--order", type=int, metavar="N", help="Expect the Taylor softmax of this order.")
@click.option("--monotone", is_flag=True, help="Expect its monotone form.")
@click.option("--anchor", is_flag=True, help="Expect its anchored form.")
@click.option("--tolerance", type=float, metavar="R", help="Relative error allowed. Default: 4e-6.")
@click.option(
    "--dtype",
    "dtypes",
    multiple=True,
    type=click.Choice(list(FORMATS), False),
    help="Try only this type. May be repeated.",
)
@click.option(
    "--check-nan/--ignore-nan",
    default=True,
    help="Claim that a NaN shows in the result. Default: yes.",
)
@calling_options
@json_option
def command(as_json: bool, **options: Any) -> None:
    """Test your softmax or log-softmax, on rows made to show faults.

    The function is called on 2-D arrays with -inf as the mask. Where it accepts them, it is passed
    dim or axis, the order (as order, n or degree), and monotone or anchor. SOURCE is a Python
    module or file, or C that takes one row.

    \b
    Example:
      taylorcert audit softmax model.py:attend --order 2
    """
    from taylorcert.audit.softmax_code.report import softmax

    report = softmax(**{name: value for name, value in options.items() if value is not None})
    finish_with(report, as_json)

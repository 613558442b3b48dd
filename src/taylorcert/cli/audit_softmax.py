"""`taylorcert audit softmax`."""

from typing import Any

import click

from taylorcert.cli.terminal import finish_with, json_option
from taylorcert.cli.user_code import calling_options, function_argument


@click.command("softmax")
@function_argument
@click.option("--order", type=int, metavar="N", help="Expect the Taylor softmax of this order.")
@click.option("--monotone", is_flag=True, help="Expect its monotone form.")
@click.option("--tolerance", type=float, metavar="R", help="Relative error allowed. Default: 4e-6.")
@calling_options
@json_option
def command(as_json: bool, **options: Any) -> None:
    """Test your softmax against the exact one.

    The function is called on 2-D arrays with -inf as the mask. It is passed axis=-1 or dim=-1,
    order and monotone where it accepts them. MODULE is a module name or a file path.

    \b
    Example:
      taylorcert audit softmax model.py:attend --order 2
    """
    from taylorcert.audit.softmax_code.report import softmax

    report = softmax(**{name: value for name, value in options.items() if value is not None})
    finish_with(report, as_json)

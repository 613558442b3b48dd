"""What the commands that run a user's function have in common."""

from collections.abc import Callable
from typing import Any

import click

function_argument = click.argument("function", metavar="SOURCE:FUNCTION")

_CALLING = [
    click.option(
        "--framework",
        type=click.Choice(["numpy", "torch", "jax"], case_sensitive=False),
        help="The kind of array to pass. Found by trying, if left out.",
    ),
    click.option(
        "--cflags",
        metavar="FLAGS",
        multiple=True,
        callback=lambda context, option, flags: " ".join(flags),
        help='For the C compiler, after -O2, as in "-O3 -march=native".',
    ),
    click.option(
        "--signature",
        metavar="TEXT",
        help='How to call C, as in "float x" or "double in,out,n". Found, if left out.',
    ),
    click.option(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="When one call counts as a hang. Default: 30, or 10 for C.",
    ),
]


def calling_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_CALLING):
        command = option(command)
    return command

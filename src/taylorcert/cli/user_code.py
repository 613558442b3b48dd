"""What the commands that run a user's function have in common."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

import click

function_argument = click.argument("function", metavar="MODULE:FUNCTION")
framework_option = click.option(
    "--framework",
    type=click.Choice(["numpy", "torch", "jax"], case_sensitive=False),
    help="The kind of array to pass. Found by trying, if left out.",
)


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Send what the user's code prints, from Python or C, to standard error."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        if os.name == "posix":
            import ctypes

            ctypes.CDLL(None).fflush(None)
        os.dup2(saved, 1)
        os.close(saved)

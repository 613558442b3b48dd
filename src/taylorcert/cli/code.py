"""`taylorcert code`."""

import sys
from pathlib import Path
from typing import Any

import click

from taylorcert.files import replace_file


@click.command("code")
@click.option("--order", type=int, required=True, metavar="N", help="An even order from 2 to 64.")
@click.option("--monotone", is_flag=True, help="Clamp at the minimum, which keeps the ranking.")
@click.option("--anchor", is_flag=True, help="Clamp, and shift each row so that it tracks softmax.")
@click.option(
    "--dtype", default="float32", show_default=True, metavar="T", help="float32 or float64."
)
@click.option(
    "--mask-below",
    default=-4096.0,
    show_default=True,
    metavar="X",
    help="The softmax gives 0 to logits at or below this.",
)
@click.option(
    "--prefix",
    default="taylorcert",
    show_default=True,
    metavar="NAME",
    help="The start of each name, so that a program can hold several orders.",
)
@click.option(
    "-o",
    "--output",
    default="-",
    metavar="FILE",
    help="A header (.h) or a source file (.c). By default a header is printed.",
)
def command(output: str, **options: Any) -> None:
    """Write a Taylor softmax in C.

    It defines taylorcert_taylor_exp(x) and taylorcert_taylor_softmax(x, out, count), which do what
    the Python functions do. It is C99 and C++11, and allocates nothing.

    \b
    Example:
      taylorcert code --order 8 --anchor -o softmax.h
    """
    from taylorcert.emitting.output import HEADER, SOURCE, file_kind
    from taylorcert.emitting.taylor import source

    if output in ("-", "/dev/stdout"):
        sys.stdout.write(source(**options))
    else:
        kind = file_kind(Path(output), (HEADER, SOURCE))
        replace_file(Path(output), source(**options, kind=kind).encode())

"""`taylorcert check`."""

import click

from taylorcert.cli.terminal import progress_bar
from taylorcert.errors import InputError


@click.command("check")
@click.argument("path", metavar="TABLE.json")
def command(path: str) -> None:
    """Re-check a JSON table in integer arithmetic.

    The checker shares no code with `taylorcert table`, and uses neither SymPy nor Arb. Give - to
    read standard input. Exit status: 0 if every row is proved, 1 if one is rejected or too large
    to check, 2 if the file is not a table.
    """
    from taylorcert import checker

    try:
        proved = checker.check_file(path, progress_bar("Checking"))
    except checker.Unreadable as error:
        raise InputError(str(error)) from None
    raise click.exceptions.Exit(0 if proved else 1)

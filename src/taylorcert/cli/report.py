"""`taylorcert report`."""

from pathlib import Path

import click

from taylorcert.cli.terminal import finish_with


@click.command("report")
@click.option(
    "-o", "--output", required=True, metavar="DIR", help="The folder. It is made if need be."
)
def command(output: str) -> None:
    """Write a page to cite, in Markdown and LaTeX.

    It holds each theorem with its checked steps, the table and three figures. The files are named
    taylorcert-*, and others in the folder are left alone. Needs matplotlib (the extra [plot]).
    """
    from taylorcert.report.folder import write_report
    from taylorcert.theorems.catalogue import THEOREMS
    from taylorcert.theorems.verification import verify

    if not (verification := verify(THEOREMS)):
        finish_with(verification, as_json=False)
    for path in write_report(Path(output)):
        click.echo(path)

"""`taylorcert cite`."""

import click


@click.command("cite")
def command() -> None:
    """Print BibTeX for taylorcert and its sources."""
    from taylorcert.citation import bibtex

    click.echo(bibtex(), nl=False)

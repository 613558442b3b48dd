"""`taylorcert order`."""

import json

import click

from taylorcert.cli.terminal import json_option


@click.command("order")
@click.option("--tolerance", required=True, metavar="E", help="The error allowed, such as 1e-3.")
@click.option(
    "--classes",
    metavar="K",
    help="The anchored form, for any logits in rows of up to K entries. "
    "The error is the total variation distance from softmax.",
)
@click.option(
    "--on",
    nargs=2,
    metavar="A B",
    help="The plain form, for logits from A to B. "
    "The error is the relative error of each probability.",
)
@json_option
def command(tolerance: str, classes: str | None, on: tuple[str, str] | None, as_json: bool) -> None:
    """Find the least order that meets a tolerance.

    Give either --classes or --on. The bounds are certified, for exact arithmetic.

    The tolerance is from 2^-1022 to below 1, K is at most 10^100, and A and B are within ±10^6.

    \b
    Examples:
      taylorcert order --tolerance 1e-3 --classes 1024
      taylorcert order --tolerance 1e-3 --on -4 4
    """
    from taylorcert.choosing.order import choose

    if (classes is None) == (on is None):
        raise click.UsageError(
            "give either --classes K (the anchored form, for any logits) "
            "or --on A B (the plain form, for logits in that range)"
        )
    choice = choose(tolerance, classes=classes, on=on)
    click.echo(json.dumps(choice.to_dict(), indent=2, allow_nan=False) if as_json else str(choice))

"""`taylorcert audit poly`."""

from typing import Any

import click

from taylorcert.cli.terminal import TakesMinusSigns, finish_with, json_option, progress_bar
from taylorcert.exact.floats import FORMATS


@click.command("poly", cls=TakesMinusSigns)
@click.argument("poly")
@click.option(
    "--on", nargs=2, required=True, metavar="A B", help="The interval. Ends may be -ln2/2 or inf."
)
@click.option(
    "--approximates",
    type=click.Choice(["exp", "exp2"], False),
    help="Bound the error against e^x or 2^x.",
)
@click.option(
    "--max-error", metavar="E", help="Claim a relative error of at most E, as in 1e-4 or 2%."
)
@click.option(
    "--reduced", is_flag=True, help="Claim that 2^k*p(r) does not step down between pieces."
)
@click.option(
    "--dtype",
    type=click.Choice(list(FORMATS), False),
    help="Also sweep p evaluated in this format.",
)
@click.option(
    "--scheme",
    type=click.Choice(["as-written", "horner", "horner-fma", "power-sum"], False),
    help="How the sweep evaluates p. Default: an expression as written, a list by horner.",
)
@click.option(
    "--max-descent", type=int, default=0, metavar="N", help="Allow the sweep steps down of N ulp."
)
@click.option("--descending", is_flag=True, help="The list starts with the highest power.")
@click.option(
    "--basis",
    type=click.Choice(["monomial", "chebyshev"], False),
    default="monomial",
    help="What the list's entries multiply.",
)
@click.option(
    "--domain",
    nargs=2,
    metavar="A B",
    help="What a Chebyshev series maps to [-1, 1]. Default: --on.",
)
@click.option(
    "--insist",
    is_flag=True,
    help="Take the list as stated, though another reading fits far better.",
)
@click.option(
    "--require",
    metavar="LIST",
    help="The claims that decide the exit status, as in positive,seams, or none. Default: all.",
)
@json_option
def command(as_json: bool, **options: Any) -> None:
    """Check your polynomial, and bound its error.

    Proves or refutes that it is positive and monotone on the interval.

    POLY is a list of coefficients, the constant term first, or an expression in x. Put it in
    quotes. Numbers are exact, and an f suffix rounds one to float32 as C does.

    \b
    Examples:
      taylorcert audit poly '1, 1, 1/2' --on -inf 0
      taylorcert audit poly '1 + x + x^2/2!' \\
        --on -ln2/2 ln2/2 --approximates exp
    """
    from taylorcert.audit.poly.checks import polynomial

    with progress_bar("Sweeping") as progress:
        report = polynomial(**options, progress=progress)
    finish_with(report, as_json)

"""`taylorcert prove`."""

import click

from taylorcert.cli.terminal import TakesMinusSigns, finish_with, json_option


@click.command("prove", cls=TakesMinusSigns)
@click.argument("claim")
@click.option(
    "--for",
    "conditions",
    multiple=True,
    metavar="CONDITIONS",
    help="Separated by commas: 'even n >= 2, 0 <= x < n'. Default: every real x, and n from 0.",
)
@click.option("--explain", is_flag=True, help="Print the proof.")
@click.option(
    "--timeout",
    type=float,
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="After this long, the verdict is undecided.",
)
@json_option
def command(
    claim: str, conditions: tuple[str, ...], explain: bool, timeout: float, as_json: bool
) -> None:
    """Prove your claim for every x and n, or refute it.

    CLAIM compares expressions made of x, n, exact numbers, f(n, x), exp, sinh, cosh, tanh, abs,
    diff(..., x, k), powers and factorials. Put it in quotes.

    \b
    Examples:
      taylorcert prove 'f(n, x)*f(n, -x) >= 1' --for 'even n >= 0'
      taylorcert prove 'exp(x) <= 1 + x + x^2' --for 'x <= 1.8'
    """
    from taylorcert.prover.prove import prove

    report = prove(claim, conditions, timeout=timeout, explain=explain)
    argument = {"explanation": report.explanation, "latex": report.latex} if explain else None
    finish_with(report, as_json, argument)

"""`taylorcert verify`."""

import click

from taylorcert.cli.terminal import finish_with, json_option, progress_bar


@click.command("verify")
@click.argument("theorems", nargs=-1, metavar="[THEOREM]...")
@click.option(
    "--orders",
    metavar="ORDERS",
    help="Also check these orders one by one: 8, or 2,4,8, or the even range 2..64; up to 2,000. "
    "The default is 2..100, summed up in one line, or none if theorems are named.",
)
@click.option("--explain", is_flag=True, help="Show each step, and which rest on a named rule.")
@json_option
def command(theorems: tuple[str, ...], orders: str | None, explain: bool, as_json: bool) -> None:
    """Prove the theorems about f_n, for every n.

    f_n(x) = 1 + x + ... + x^n/n!. Apart from the proofs, each of --orders is checked by exact root
    isolation. An odd order is refuted with a counterexample.

    \b
    Theorems (all of them by default):
      derivative       critical-point
      positivity       unique-minimum
      odd-root         minimiser-bounds
      remainder        monotone-clamp
      distribution     gradient
      softmax-shift    taylor-no-shift
      convexity        truncation-error
      anchored-error

    \b
    A computation, which runs only when it is named:
      float-error
    """
    from taylorcert.theorems.verification import verify

    with progress_bar("Verifying") as progress:
        report = verify(theorems, orders, explain=explain, progress=progress)
    finish_with(report if as_json else report.for_reading(), as_json)

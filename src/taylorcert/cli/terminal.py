"""Reports and progress bars. Rich is imported only where a person is watching."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, NoReturn

import click

from taylorcert.progress import Progress, silent

if TYPE_CHECKING:
    from taylorcert.claims import Report

_COLOURS = {"proved": "green", "passed": "cyan", "refuted": "red", "undecided": "yellow"}
_QUIET_SECONDS = 0.5  # Shorter runs show no bar.

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")


class TakesMinusSigns(click.Command):
    """A command whose argument may start with a minus sign, as -x^2 does."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Click would read it as short options. A leading space stops that, and changes no value.
        def is_negative(word: str) -> bool:
            return word.startswith("-") and not word.startswith("--") and word != "-h"

        return super().parse_args(ctx, [f" {word}" if is_negative(word) else word for word in args])


def finish_with(
    report: "Report", as_json: bool, argument: dict[str, str] | None = None
) -> NoReturn:
    """Print a report, then exit with 0 if every claim holds and with 1 if not.

    JSON gets every field of `argument`, and a reader gets its "explanation".
    """
    if as_json:
        click.echo(json.dumps(report.to_dict() | (argument or {}), indent=2, allow_nan=False))
    elif sys.stdout.isatty():
        _print_wrapped(report)
    else:
        click.echo(repr(report))
    if argument and argument["explanation"] and not as_json:
        click.echo(f"\n{argument['explanation']}")
    raise click.exceptions.Exit(0 if report.ok else 1)


def _print_wrapped(report: "Report") -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    # Everything goes in as Text, so that a user's brackets are never read as markup.
    console = Console(highlight=False)
    for label, text in report.facts():
        console.print(Text.assemble((f"{label}: ", "bold"), text))
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for claim in report.claims:
        verdict = Text(claim.verdict, _COLOURS[claim.verdict])
        grid.add_row(verdict, Text.assemble((f"{claim.name}: ", "bold"), claim.statement))
        for note in claim.notes():
            grid.add_row("", Text(note))
    console.print(grid, Text(report.summary(), "bold"))


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A `Progress` that draws on standard error, if that is a terminal and the run is long."""
    if not sys.stderr.isatty():
        yield silent
        return
    start = time.monotonic()
    bar = None
    with ExitStack() as stack:

        def update(done: float, total: float) -> None:
            nonlocal bar
            if bar is None:
                if time.monotonic() - start < _QUIET_SECONDS:
                    return
                from rich.console import Console
                from rich.progress import Progress as Bar

                bar = stack.enter_context(Bar(console=Console(stderr=True), transient=True))
                bar.add_task(label)
            bar.update(bar.task_ids[0], completed=done, total=total)

        yield update

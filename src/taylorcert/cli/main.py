"""The `taylorcert` command: it finds a subcommand, and turns bad input into exit status 2."""

import sys
from importlib import import_module
from typing import NoReturn

import click

from taylorcert.errors import InputError
from taylorcert.streams import BAD_INPUT, exit_with, refuse
from taylorcert.version import __version__

# Each names a module here that defines `command`. Those import their mathematics when they run.
COMMANDS = ("verify", "prove", "table", "check", "report", "cite", "order", "audit", "fit", "code")


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return import_module(f"taylorcert.cli.{name}").command if name in COMMANDS else None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="taylorcert")
def cli() -> None:
    """Proofs, certified constants and audits for polynomial softmax.

    Exit status: 0 when everything holds, 1 when something is refuted or undecided, 2 for bad input.
    """


def run(arguments: list[str]) -> int:
    """Run one command line and return its exit status."""
    # Not cli.main: it exits with 1 on Ctrl-C and on a closed pipe, and 1 means "refuted" here.
    try:
        with cli.make_context("taylorcert", list(arguments)) as context:
            cli.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.ClickException as error:
        return refuse(error.format_message())
    except InputError as error:
        return refuse(str(error))
    return 0


def main() -> NoReturn:
    exit_with(lambda: run(sys.argv[1:]))

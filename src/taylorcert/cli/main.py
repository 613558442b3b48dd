"""The `taylorcert` command, and the one place where errors become exit statuses."""

import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from taylorcert.errors import InputError
from taylorcert.version import __version__

# Each names a module here that defines `command`. Those import their mathematics when they run.
COMMANDS = ("verify", "prove", "table", "check", "report", "cite", "order", "audit", "fit", "code")

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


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
        try:
            with cli.make_context("taylorcert", list(arguments)) as context:
                cli.invoke(context)
        finally:
            sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.ClickException as error:
        return _refuse(error.format_message())
    except InputError as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        click.echo("interrupted", err=True)
        return INTERRUPTED
    except OSError as error:
        # Python flushes again at exit, and would print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        closed = isinstance(error, BrokenPipeError)
        return PIPE_CLOSED if closed else _refuse(error.strerror or str(error))
    return 0


def _refuse(message: str) -> int:
    click.echo(f"error: {' '.join(message.split())}", err=True)
    return BAD_INPUT


def main() -> NoReturn:
    # A Windows pipe defaults to a code page that lacks our mathematical signs.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:]))

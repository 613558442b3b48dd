"""`taylorcert audit`: the group of checks on a user's own code."""

from importlib import import_module

import click

_SUBJECTS = ("poly", "exp", "softmax")


class _Audits(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUBJECTS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return import_module(f"taylorcert.cli.audit_{name}").command if name in _SUBJECTS else None


@click.group("audit", cls=_Audits)
def command() -> None:
    """Check your own polynomial, exp routine or softmax."""

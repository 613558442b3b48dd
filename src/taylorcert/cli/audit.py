"""`taylorcert audit`: the group of checks on a user's own code."""

import click

from taylorcert.cli import audit_exp, audit_poly, audit_softmax


@click.group("audit", commands=[audit_poly.command, audit_exp.command, audit_softmax.command])
def command() -> None:
    """Check your own polynomial, exp or softmax."""

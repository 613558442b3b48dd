from typing import NamedTuple

import pytest
from hypothesis import settings

from taylorcert.cli.main import run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a command line in this process: `cli("table", "--orders", 8)`."""

    def invoke(*arguments):
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return invoke


@pytest.fixture
def refusal(cli):
    """Run a command line that must be refused in one line, and return that line."""

    def invoke(*arguments):
        outcome = cli(*arguments)
        assert (outcome.status, outcome.out) == (2, "")
        assert outcome.err.count("\n") == 1
        return outcome.err

    return invoke

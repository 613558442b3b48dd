"""What a file in proofs/ does when it is run."""

from typing import NoReturn

from taylorcert.streams import exit_with
from taylorcert.theorems.core.theorem import Theorem
from taylorcert.theorems.results import Verification


def run(theorem: Theorem) -> NoReturn:
    """Check a theorem and print its steps, or why it fails. Exit with 0 if it is proved, else 1."""

    def show() -> int:
        report = Verification((theorem.check(),), {theorem.name: theorem}, explain=True)
        print(report)
        return 0 if report else 1

    exit_with(show)

"""What a file in proofs/ does when it is run."""

import sys
from typing import NoReturn

from taylorcert.theorems.core.theorem import Theorem
from taylorcert.theorems.results import Verification


def run(theorem: Theorem) -> NoReturn:
    """Check a theorem and print its steps, or why it fails. Exit with 0 if it is proved, else 1."""
    report = Verification((theorem.check(),), {theorem.name: theorem}, explain=True)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    print(report)
    sys.exit(0 if report else 1)

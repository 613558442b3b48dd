"""From an exact check to a claim."""

from collections.abc import Callable
from typing import NamedTuple

from taylorcert.balls.effort import Undecided
from taylorcert.claims import Claim, Verdict


class Refutation(NamedTuple):
    detail: str
    counterexample: dict[str, str]


def settle(name: str, statement: str, refute: Callable[[], Refutation | None]) -> Claim:
    """The claim is proved when `refute`, a complete search for counterexamples, finds none."""
    try:
        found = refute()
    except Undecided as reason:
        return Claim(name, statement, Verdict.UNDECIDED, str(reason))
    if found is None:
        return Claim(name, statement, Verdict.PROVED)
    return Claim(name, statement, Verdict.REFUTED, found.detail, found.counterexample)

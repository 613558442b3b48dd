"""From exact checks to claims, within a bound on the work."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeVar

from taylorcert.balls.effort import Undecided, effort
from taylorcert.claims import Claim, Verdict

MAX_WORK = 2**38  # Bit operations for each check: about a second.

_Result = TypeVar("_Result")


class Refutation(NamedTuple):
    detail: str
    counterexample: dict[str, str]


class Ledger:
    """The claims of one audit, in the order in which they were settled."""

    def __init__(self) -> None:
        self.claims: list[Claim] = []

    def settle(self, name: str, statement: str, refute: Callable[[], Refutation | None]) -> None:
        """The claim is proved when `refute`, a complete search for counterexamples, finds none."""

        def claim() -> Claim:
            if found := refute():
                return Claim(name, statement, Verdict.REFUTED, *found)
            return Claim(name, statement, Verdict.PROVED)

        if settled := self.measure(name, claim, statement):
            self.claims.append(settled)

    def measure(
        self, name: str, compute: Callable[[], _Result], statement: str = "it has a certified bound"
    ) -> _Result | None:
        """What `compute` returns. If that takes too much work, there is an undecided claim."""
        try:
            with effort(work=MAX_WORK):
                return compute()
        except Undecided as reason:
            self.claims.append(Claim(name, statement, Verdict.UNDECIDED, str(reason)))
            return None


def once(compute: Callable[[], _Result]) -> Callable[[], _Result]:
    """As `functools.cache`, but what was undecided is not tried again either."""

    @cache
    def outcome() -> _Result | Undecided:
        try:
            return compute()
        except Undecided as reason:
            return reason

    def result() -> _Result:
        if isinstance(found := outcome(), Undecided):
            raise found
        return found

    return result

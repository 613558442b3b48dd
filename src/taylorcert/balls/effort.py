"""How hard to try before giving up. Work is counted, not timed, so that verdicts repeat."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

USUAL_BITS = 32_768


class Undecided(Exception):
    """A limit on precision or work was reached. The message says which."""


@dataclass
class _Allowance:
    bits: int | None
    work: float


_ALLOWANCE: ContextVar[_Allowance | None] = ContextVar("allowance", default=None)


@contextmanager
def effort(*, bits: int | None = None, work: float = float("inf")) -> Iterator[None]:
    """Inside the block, precision may rise to `bits`, and isolating roots may take `work`."""
    token = _ALLOWANCE.set(_Allowance(bits, work))
    try:
        yield
    finally:
        _ALLOWANCE.reset(token)


def most_bits(usual: int) -> int:
    allowance = _ALLOWANCE.get()
    return (allowance and allowance.bits) or usual


def spend(work: int) -> None:
    """Account for so many bit operations, before doing them."""
    if allowance := _ALLOWANCE.get():
        if work > allowance.work:
            raise Undecided("the roots lie too close together to be separated in reasonable time")
        allowance.work -= work

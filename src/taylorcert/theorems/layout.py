"""Long statements and steps, broken into lines where a mathematician would break them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from taylorcert.theorems.core.notation import PLAIN
from taylorcert.theorems.core.statements import Statement
from taylorcert.theorems.core.theorem import Line

WIDTH = 69  # What is left of 80 columns beside a verdict.
_INDENT = "    "
# The spaces at which a line may end, the best kind first.
_BREAKS = (
    r" (?=\[[a-z]{2})",
    r" (?=then )",
    r"(?<=[:;]) ",
    r" (?=and )",
    r" (?=[=≠<≤>≥] )",
    r" (?=[+−] )",
    " ",
)


def broken(text: str, width: int = WIDTH) -> list[str]:
    """The text on as many lines as it needs, those after the first indented.

    >>> broken("if x > 0 and n ≥ 2 then f_n(x) > 1 + x", 30)
    ['if x > 0 and n ≥ 2', '    then f_n(x) > 1 + x']
    """
    lines = []
    while len(text) > width:
        end = _best_break(text, width)
        lines.append(text[:end])
        text = _INDENT + text[end:].lstrip()
    return [*lines, text]


def _best_break(text: str, width: int) -> int:
    """The space in the fewest brackets, then of the best kind, then the latest."""
    places = [
        (-_depth(text[: space.start()]), -rank, space.start())
        for rank, kind in enumerate(_BREAKS)
        for space in re.finditer(kind, text[: width + 10])
        if width // 3 <= space.start() <= width
    ]
    return max(places)[-1] if places else width


def _depth(start: str) -> int:
    return max(0, sum(map(start.count, "([")) - sum(map(start.count, ")]")))


def statement_lines(goals: Sequence[Statement]) -> Iterator[str]:
    """A line for each range of n, and under it a line for each statement on that range."""
    for scope, group in groupby(goals, PLAIN.scope):
        if scope:
            yield scope.rstrip()
        for goal in group:
            margin = "  " if scope else ""
            yield from (margin + line for line in broken(PLAIN.unscoped(goal), WIDTH - len(margin)))


def step_lines(lines: Sequence[Line]) -> list[str]:
    return [part for line in lines for part in broken(str(line))]

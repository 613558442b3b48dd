"""What `prove` returns."""

import re
import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from taylorcert.claims import Report
from taylorcert.prover.outcome import Paragraph
from taylorcert.prover.worker import Job, settle

_WIDTH = 100
_TIE = re.compile(r" [=≈<>]=? |[\[(][^ ]*, ")  # Where no line should break.


def _tied(found: re.Match[str]) -> str:
    return found[0].replace(" ", "\0")


@dataclass(frozen=True, repr=False)
class ProofReport(Report):
    """One claim, named "claim", with the argument for its verdict.

    Attributes
    ----------
    verdict : Verdict
        "proved", "refuted" or "undecided".
    counterexample : dict or None
        `x` as text, and `n` as an int if the claim has orders.
    explanation : str
        The proof or the refutation, in plain text.
    latex : str
        The claim and the same argument, to paste into a paper. A notebook shows this.
    """

    _job: Job
    _written: tuple[Paragraph, ...]

    @cached_property
    def _proof(self) -> tuple[Paragraph, ...]:
        if self._written or self._job.explain or not self.ok:
            return self._written
        return settle(self._job._replace(explain=True))[1].proof

    @property
    def verdict(self) -> str:
        return self.claims[0].verdict

    @property
    def counterexample(self) -> dict[str, Any] | None:
        return self.claims[0].counterexample

    @property
    def explanation(self) -> str:
        wrapper = textwrap.TextWrapper(_WIDTH, break_long_words=False, break_on_hyphens=False)
        return "\n\n".join(
            wrapper.fill(_TIE.sub(_tied, each.text)) for each in self._proof
        ).replace("\0", " ")

    @property
    def latex(self) -> str:
        return self._page(r"\textbf{{{}}}")

    def _repr_markdown_(self) -> str:
        return self._page("**{}**")

    def _repr_html_(self) -> None:  # type: ignore[override]
        """None, or a notebook would prefer it to the Markdown."""

    def _page(self, bold: str) -> str:
        from taylorcert.parsing.problem import read_problem

        problem = read_problem(self._job.claim, self._job.conditions)
        title = bold.format(f"{self.verdict.capitalize()}.")
        argument = [each.latex for each in self._proof] or self.claims[0].notes()
        return "\n\n".join([f"{title} ${problem.latex()}$", *argument])

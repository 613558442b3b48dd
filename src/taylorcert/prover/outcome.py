"""What an attempt at a claim ends with. It crosses between processes, so it is plain data."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from taylorcert.claims import Verdict


class Formula(NamedTuple):
    """Mathematics as plain text, and as LaTeX without the dollar signs."""

    text: str
    latex: str


class Paragraph(NamedTuple):
    """A paragraph of a proof as plain text, and as prose with LaTeX between dollar signs."""

    text: str
    latex: str


def paragraph(*parts: str | Formula) -> Paragraph:
    """Words and formulas, one after the other.

    >>> paragraph("So ", Formula("x^2 >= 0", "x^{2} \\\\ge 0"), ".").text
    'So x^2 >= 0.'
    """
    return Paragraph(
        "".join(part if isinstance(part, str) else part.text for part in parts),
        "".join(part if isinstance(part, str) else f"${part.latex}$" for part in parts),
    )


@dataclass(frozen=True)
class Outcome:
    """A verdict and its argument. A counterexample has "x" as text, and "n" as an int."""

    verdict: Verdict
    detail: str = ""
    counterexample: dict[str, Any] | None = None
    proof: tuple[Paragraph, ...] = ()

"""Claims and their verdicts: what `verify` and every audit return."""

from dataclasses import dataclass
from enum import StrEnum
from html import escape
from typing import Any


class Verdict(StrEnum):
    """What became of a claim. Each is equal to its name in lower case, such as "proved".

    Attributes
    ----------
    PROVED
        It holds, by exact or ball arithmetic or by an exhaustive sweep.
    PASSED
        It held on the inputs that were sampled.
    REFUTED
        It is false, and there is a counterexample.
    UNDECIDED
        Neither was shown.
    """

    PROVED = "proved"
    PASSED = "passed"
    REFUTED = "refuted"
    UNDECIDED = "undecided"

    @property
    def holds(self) -> bool:
        return self in (Verdict.PROVED, Verdict.PASSED)


@dataclass(frozen=True)
class Claim:
    """A named statement and its verdict.

    Attributes
    ----------
    name : str
        A short name that stays the same between releases.
    statement : str
        What is claimed.
    verdict : Verdict
        Whether it holds.
    detail : str
        What was found, in a line.
    counterexample : dict or None
        The values that refute it, by name.
    """

    name: str
    statement: str
    verdict: Verdict
    detail: str = ""
    counterexample: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if (self.verdict is Verdict.REFUTED) != bool(self.counterexample):
            raise ValueError(f"{self.name}: a counterexample goes with a refutation, and only so")

    def notes(self) -> list[str]:
        """The lines shown under the statement."""
        notes = [self.detail] if self.detail else []
        if self.counterexample:
            values = ", ".join(f"{name} = {value}" for name, value in self.counterexample.items())
            notes.append(f"counterexample: {values}")
        return notes

    def to_dict(self) -> dict[str, Any]:
        fields = {
            "name": self.name,
            "statement": self.statement,
            "verdict": self.verdict.value,
            "detail": self.detail,
            "counterexample": self.counterexample,
        }
        return {key: value for key, value in fields.items() if value}


@dataclass(frozen=True, repr=False)
class Report:
    """Claims with their verdicts. `assert report, report` passes when every claim holds.

    `report["positive"]` is the claim of that name, and `to_dict()` is what `--json` prints.

    Attributes
    ----------
    claims : tuple of Claim
        In the order that they are printed.
    ok : bool
        Whether every claim is proved or has passed.
    """

    claims: tuple[Claim, ...]

    @property
    def ok(self) -> bool:
        return bool(self.claims) and all(claim.verdict.holds for claim in self.claims)

    def __bool__(self) -> bool:
        return self.ok

    def __getitem__(self, name: str) -> Claim:
        return {claim.name: claim for claim in self.claims}[name]

    def facts(self) -> list[tuple[str, str]]:
        """Labelled lines shown above the claims: what was read, and what was measured."""
        return []

    def summary(self) -> str:
        verdicts = [claim.verdict for claim in self.claims]
        return ", ".join(f"{verdicts.count(v)} {v}" for v in Verdict if v in verdicts)

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, "claims": [claim.to_dict() for claim in self.claims]}

    def __repr__(self) -> str:
        lines = [f"{label}: {text}" for label, text in self.facts()]
        for claim in self.claims:
            lines.append(f"{claim.verdict:<9}  {claim.name}: {claim.statement}")
            lines += [f"{'':<9}  {note}" for note in claim.notes()]
        return "\n".join([*lines, self.summary()])

    def _repr_html_(self) -> str:
        rows = [("", label, [text]) for label, text in self.facts()]
        rows += [(c.verdict.value, c.name, [c.statement, *c.notes()]) for c in self.claims]
        cell = '<td style="text-align:left">'
        body = "".join(
            f"<tr>{cell}<b>{verdict}</b></td>{cell}{escape(name)}</td>"
            f"{cell}{'<br>'.join(map(escape, lines))}</td></tr>"
            for verdict, name, lines in rows
        )
        return f"<table>{body}</table><p>{self.summary()}</p>"

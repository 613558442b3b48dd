"""The report of `verify`: all its claims for a program, and a shorter view for a reader."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from taylorcert.claims import Claim, Report, Verdict
from taylorcert.theorems.core.steps import Basis
from taylorcert.theorems.core.theorem import Line, Theorem
from taylorcert.theorems.layout import WIDTH, broken, statement_lines, step_lines
from taylorcert.theorems.single_orders import OrderCheck


@dataclass(frozen=True)
class _Shown(Claim):
    """A claim with the lines that stand under it."""

    lines: tuple[str, ...] = ()

    def notes(self) -> list[str]:
        return list(self.lines)


@dataclass(frozen=True, repr=False)
class _View(Report):
    counts: str

    def summary(self) -> str:
        return self.counts


@dataclass(frozen=True, repr=False)
class Verification(Report):
    """What `verify` returns. It is true when every claim holds.

    Attributes
    ----------
    claims : tuple of Claim
        One for each theorem and computation, then one named `order-N` for each order.
    theorems : mapping of str to Theorem
        The theorems that were checked, by name. Each has its statements in `goals`.
    proofs : dict of str to list of Line
        The numbered steps of each theorem that was proved.
    orders : mapping of int to OrderCheck
        What was found at each order that was checked by itself.
    explain : bool
        Whether the steps are printed under each claim.
    each_order : bool
        Whether each order is printed. Otherwise those that are proved share one line.

    Examples
    --------
    >>> from taylorcert import verify
    >>> report = verify("derivative")
    >>> report.ok, str(report.proofs["derivative"][0])
    (True, '1. f_0(x) = 1  [definition]')
    """

    theorems: Mapping[str, Theorem]
    orders: Mapping[int, OrderCheck] = field(default_factory=dict)
    explain: bool = False
    each_order: bool = True

    @property
    def proofs(self) -> dict[str, list[Line]]:
        """The checked steps of each proved theorem."""
        proved = (name for name in self.theorems if self[name].verdict is Verdict.PROVED)
        return {name: self.theorems[name].lines() for name in proved}

    def for_reading(self) -> Report:
        """The report as it is printed, within 80 columns."""
        steps = {check.claim.name: list(check.findings) for check in self.orders.values()}
        for name, lines in self.proofs.items() if self.explain else ():
            rules = f"named rules in these steps: {', '.join(_rules(lines)) or 'none'}"
            steps[name] = [*step_lines(lines), rules]
        shown = (
            self._shown(claim, steps.get(claim.name, []) if self.explain else [])
            for claim in self._summed_up()
        )
        return _View(tuple(shown), self.summary())

    def _summed_up(self) -> Iterator[Claim]:
        proved = [n for n, check in self.orders.items() if check.claim.verdict is Verdict.PROVED]
        summed = set() if self.each_order else {self.orders[n].claim.name for n in proved}
        yield from (claim for claim in self.claims if claim.name not in summed)
        if summed:
            which = f"each of {len(proved)} even orders from {proved[0]} to {proved[-1]}"
            found = "f_n has no real root; f_n′ has one, at the certified x_n*"
            yield Claim("orders", f"{which}, on its own", Verdict.PROVED, found)

    def _shown(self, claim: Claim, steps: list[str]) -> _Shown:
        first, *rest = broken(f"{claim.name}: {claim.statement}")
        statement = first.removeprefix(f"{claim.name}:").lstrip()
        if rest and claim.name in self.theorems:
            statement, *rest = statement_lines(self.theorems[claim.name].goals)
            if len(f"{claim.name}: {statement}") > WIDTH or not statement.endswith(":"):
                statement, rest = "", [statement, *rest]
        notes = [line for note in (*claim.notes(), *steps) for line in broken(note)]
        return _Shown(
            claim.name, statement, claim.verdict, "", claim.counterexample, (*rest, *notes)
        )

    def __repr__(self) -> str:
        return "\n".join(map(str.rstrip, repr(self.for_reading()).splitlines()))

    def _repr_html_(self) -> str:
        return self.for_reading()._repr_html_()

    def to_dict(self) -> dict[str, Any]:
        extras = {check.claim.name: check.to_dict() for check in self.orders.values()}
        for name, lines in self.proofs.items():
            extras[name] = {"rules": _rules(lines), "steps": list(map(_line_dict, lines))}
        claims = [claim.to_dict() | extras.get(claim.name, {}) for claim in self.claims]
        return super().to_dict() | {"claims": claims}


def _rules(lines: list[Line]) -> list[str]:
    return list(dict.fromkeys(line.step.reason for line in lines if line.step.basis is Basis.RULE))


def _line_dict(line: Line) -> dict[str, Any]:
    return {
        "number": line.number,
        "statement": str(line.step),
        "kind": line.step.basis.value,
        "by": line.step.reason,
        "from": list(line.uses),
    }

"""`verify`: check the proofs, then each order on its own."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import PurePath
from typing import Any

from taylorcert.claims import Claim, Report, Verdict
from taylorcert.errors import InputError, quoted
from taylorcert.orders import Orders, read_orders
from taylorcert.progress import Progress, silent
from taylorcert.theorems.catalogue import THEOREMS
from taylorcert.theorems.core.notation import PLAIN
from taylorcert.theorems.core.steps import Basis
from taylorcert.theorems.core.theorem import Line, Theorem
from taylorcert.theorems.single_orders import OrderCheck, check_order

DEFAULT_ORDERS = "2..100"
MAX_ORDER = 2000
_LONGEST_RANGE = 1000  # Together, the orders may cost as much as 2..1000.


@dataclass(frozen=True)
class _Explained(Claim):
    steps: tuple[str, ...] = ()

    def notes(self) -> list[str]:
        return [*super().notes(), *self.steps]


@dataclass(frozen=True, repr=False)
class Verification(Report):
    """A claim for each theorem, then one named `order-N` for each order."""

    proofs: dict[str, list[Line]]
    """The checked steps of each proved theorem."""
    orders: dict[int, OrderCheck]

    def explained(self) -> "Verification":
        """The same report, showing under each claim the steps that it rests on."""
        steps = {check.claim.name: list(check.findings) for check in self.orders.values()}
        for name, lines in self.proofs.items():
            rules = ", ".join(_rules(lines)) or "none"
            steps[name] = [*map(str, lines), f"named rules in these steps: {rules}"]
        claims = (
            _Explained(**vars(claim) | {"steps": tuple(steps.get(claim.name, ()))})  # type: ignore[arg-type]
            for claim in self.claims
        )
        return Verification(tuple(claims), self.proofs, self.orders)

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
        "statement": PLAIN.statement(line.step.statement),
        "kind": line.step.basis.value,
        "by": line.step.reason,
        "from": list(line.uses),
    }


def verify(
    theorems: str | Iterable[str] | None = None,
    orders: Orders | None = None,
    *,
    explain: bool = False,
    progress: Progress = silent,
) -> Verification:
    """Prove the named theorems for every n, and check each of `orders` independently.

    By default that is every theorem and the orders 2..100. Naming theorems leaves out the orders,
    unless they are given too. `explain` shows the steps under each claim.

    >>> verify("derivative", orders=3)
    proved     derivative: for n ≥ 1: f_n′(x) = f_{n−1}(x)
    refuted    order-3: positivity: f_3(x) > 0 for every real x
               3 is odd, and f_3(−2) = −1/3
               counterexample: n = 3, x = -2
    1 proved, 1 refuted
    """
    named = _read_theorems(theorems)
    if orders is None and not named:
        orders = DEFAULT_ORDERS
    numbers = [] if orders is None else _read_affordable(orders)
    chosen = named or list(THEOREMS.values())

    done, total = 0, len(chosen) * _PROOF_WORK + sum(map(_work, numbers))
    claims, checks = [], {}
    for theorem in chosen:
        claims.append(theorem.check())
        progress(done := done + _PROOF_WORK, total)
    proofs = {c.name: THEOREMS[c.name].lines() for c in claims if c.verdict is Verdict.PROVED}
    for n in numbers:
        checks[n] = check_order(n)
        claims.append(checks[n].claim)
        progress(done := done + _work(n), total)
    report = Verification(tuple(claims), proofs, checks)
    return report.explained() if explain else report


def _read_theorems(names: str | Iterable[str] | None) -> list[Theorem]:
    if names is None:
        return []
    texts = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    words = [word for text in texts for word in str(text).replace(",", " ").split() or [""]]
    return [THEOREMS[name] for name in dict.fromkeys(map(_theorem_name, words))]


def _theorem_name(word: str) -> str:
    # Also as the scripts in proofs/ are named, and in the American spelling.
    name = (
        PurePath(word).name.lower().removesuffix(".py").replace("_", "-").replace("mizer", "miser")
    )
    if name in THEOREMS:
        return name
    if word[:1].isdigit():
        raise InputError(f"{quoted(word)} is not a theorem: give orders as --orders 2,4,8")
    close = get_close_matches(name[:100], THEOREMS, n=1)
    advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(THEOREMS)}"
    raise InputError(f"unknown theorem {quoted(word)}: {advice}")


def _read_affordable(orders: Orders) -> list[int]:
    numbers = read_orders(orders, max_order=MAX_ORDER, max_count=MAX_ORDER)
    excess = sum(map(_work, numbers)) / sum(map(_work, range(2, _LONGEST_RANGE + 1, 2)))
    if excess > 1:
        raise InputError(
            f"these orders cost more than the limit, which is the cost of 2..{_LONGEST_RANGE}: "
            "check fewer at a time (the theorems cover every order)"
        )
    return numbers


def _work(n: int) -> int:
    """A Sturm chain has about n polynomials, of n coefficients, of n digits."""
    return (n + 200) ** 3


_PROOF_WORK = _work(200)

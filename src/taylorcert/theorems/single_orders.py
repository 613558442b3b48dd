"""One order at a time, on the explicit polynomial. This uses none of the proofs or their rules."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sympy import Poly, Rational, factorial

from taylorcert.claims import Claim, Verdict
from taylorcert.minima.minimum import minimum
from taylorcert.theorems.polynomial import taylor_poly
from taylorcert.theorems.roots import bracket_root, count_real_roots

_PLACES = 4  # Of the isolating interval.


@dataclass(frozen=True)
class OrderCheck:
    """The claim about one order, what it rests on, and the interval that isolates x_n*."""

    n: int
    claim: Claim
    findings: tuple[str, ...]
    interval: tuple[Decimal, Decimal] | None = None

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"n": self.n, "findings": list(self.findings)}
        if self.interval:
            fields["isolating_interval"] = [str(end) for end in self.interval]
        return fields


def check_order(n: int) -> OrderCheck:
    """For even n, the identities, the root counts and x_n*. For odd n, a negative value."""
    f = taylor_poly(n)
    slope = f.diff()
    last_term = Poly(f.gen**n / factorial(n), f.gen, domain=f.domain)
    checks = {
        f"f_{n}′ = f_{n - 1}": slope == taylor_poly(n - 1),
        f"f_{n} − f_{n}′ = x^{n}/{n}!": f - slope == last_term,
    }
    return _odd(n, f, checks) if n % 2 else _even(n, f, checks)


def _even(n: int, f: Poly, checks: dict[str, bool]) -> OrderCheck:
    slope = f.diff()
    low, high = bracket_root(slope, 10**_PLACES)
    interval = _decimal(low), _decimal(high)
    shown = f"[{interval[0]}, {interval[1]}]".replace("-", "−")
    # The enclosure is under test here, so it plays no part in finding the interval.
    lower, upper = (Rational(*end.as_integer_ratio()) for end in minimum(n).x_star_bounds)
    checks |= {
        f"f_{n}(0) > 0, and Sturm's theorem counts no real root of f_{n}": (
            f.eval(0) > 0 and count_real_roots(f) == 0
        ),
        f"Sturm's theorem counts one real root of f_{n}′": count_real_roots(slope) == 1,
        f"f_{n}′ changes sign on {shown}": slope.eval(low) < 0 < slope.eval(high),
        f"the certified enclosure of x_{n}* lies in that interval": low <= lower <= upper <= high,
        f"f_{n}′ has its root within that enclosure": slope.eval(lower) <= 0 <= slope.eval(upper),
    }
    statement = f"f_{n} has no real root; f_{n}′ has one, x_{n}*, in {shown}"
    failed = [text for text, holds in checks.items() if not holds]
    if failed:
        detail = f"false in exact arithmetic: {'; '.join(failed)}"
        claim = Claim(f"order-{n}", statement, Verdict.REFUTED, detail, {"n": str(n)})
        return OrderCheck(n, claim, _held(checks))
    return OrderCheck(n, Claim(f"order-{n}", statement, Verdict.PROVED), _held(checks), interval)


def _odd(n: int, f: Poly, checks: dict[str, bool]) -> OrderCheck:
    x = bracket_root(f, 1)[0]
    value = f.eval(x)
    name, statement = f"order-{n}", f"positivity: f_{n}(x) > 0 for every real x"
    if not value < 0:
        return OrderCheck(n, Claim(name, statement, Verdict.UNDECIDED), _held(checks))
    # Past small orders the exact value runs to thousands of digits.
    found = f"= {value}" if value.q < 10**20 else "< 0"
    detail = f"{n} is odd, and f_{n}({x}) {found}".replace("-", "−")
    claim = Claim(name, statement, Verdict.REFUTED, detail, {"n": str(n), "x": str(x)})
    return OrderCheck(n, claim, _held(checks))


def _held(checks: dict[str, bool]) -> tuple[str, ...]:
    return tuple(text for text, holds in checks.items() if holds)


def _decimal(multiple: Rational) -> Decimal:
    return Decimal(f"{multiple * 10**_PLACES}e-{_PLACES}")

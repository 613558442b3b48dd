"""A sweep of a function over the floats of a format, and the claims that it settles."""

import sys
from collections.abc import Collection
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Context
from numbers import Integral
from typing import Any, NamedTuple

from taylorcert.claims import Claim, Verdict
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import short_hex
from taylorcert.progress import Progress, silent
from taylorcert.sweeps.engine import Evaluate, available_threads, scan
from taylorcert.sweeps.findings import Descent, Outcome, Point, Relative, Suspects, Tally
from taylorcert.sweeps.floatline import Inputs, decimal, shown
from taylorcert.sweeps.references import ROUNDING, SETTLED, Reference, Zone

NON_FINITE = (Outcome.INFINITE, Outcome.MINUS_INFINITE, Outcome.NAN)
NON_POSITIVE = (Outcome.NEGATIVE, Outcome.ZERO, Outcome.MINUS_INFINITE)
_NOISE = 4  # Ulps. Library routines step down by less; a seam, by far more.


class Worst(NamedTuple):
    """The result at `point` errs by at least `ulps`, and none errs by more than `ceiling`."""

    ulps: float
    point: Point
    ceiling: float


@dataclass(frozen=True)
class Sweep:
    """What a sweep found. `facts`, `claims` and `to_dict` give it to a report."""

    inputs: Inputs
    reference: Reference
    worst_by_zone: dict[Zone, Worst]
    tallies: dict[tuple[Zone, Outcome], Tally]
    descents: int
    descent: Descent | None  # The deepest.
    relative: Relative | None  # Where the true value is normal. None against a polynomial.

    @property
    def worst(self) -> Worst | None:
        """The worst finite result, among inputs where the true value does not overflow."""
        zones = self.worst_by_zone.values()
        return max(zones)._replace(ceiling=max(w.ceiling for w in zones)) if zones else None

    @property
    def max_ulp(self) -> float | None:
        """An upper bound on the worst error, cut off at the largest float for JSON's sake."""
        return min(self.worst.ceiling, sys.float_info.max) if self.worst else None

    @property
    def non_positive(self) -> Tally:
        return self.tally(NON_POSITIVE)

    @property
    def non_finite(self) -> Tally:
        return self.tally(NON_FINITE)

    def tally(self, kinds: Collection[Outcome], zones: Collection[Zone] = (*Zone,)) -> Tally:
        return sum((t for (z, k), t in self.tallies.items() if z in zones and k in kinds), Tally())

    def joined(self, other: "Sweep") -> "Sweep":
        """With the larger errors and the new kinds of result from a second run of some inputs."""
        worst = other.worst_by_zone | self.worst_by_zone
        for zone, theirs in other.worst_by_zone.items():
            if theirs.ulps > worst[zone].ulps:
                worst[zone] = theirs._replace(ceiling=max(theirs.ceiling, worst[zone].ceiling))
        relative = max(filter(None, (self.relative, other.relative)), default=None)
        tallies = other.tallies | self.tallies
        return replace(self, worst_by_zone=worst, tallies=tallies, relative=relative)

    def witnesses(self) -> list[Point]:
        """Every point that a finding rests on."""
        points = [worst.point for worst in self.worst_by_zone.values()]
        points += [tally.witness for tally in self.tallies.values() if tally.witness]
        points += [self.relative.point] if self.relative else []
        return [*points, self.descent.before, self.descent.after] if self.descent else points

    @property
    def holds(self) -> Verdict:
        """The verdict of a claim that no input refuted."""
        return Verdict.PROVED if self.inputs.exhaustive else Verdict.PASSED

    def example(self, point: Point) -> dict[str, Any]:
        return {"x": self.shown(point.x), "result": self.shown(point.y)}

    def shown(self, value: float) -> str:
        return shown(value, self.inputs.fmt)

    def claim_none(self, name: str, statement: str, *faults: tuple[Tally, str]) -> Claim:
        """The claim that each tally is empty. Its text says what is wrong if it is not."""
        found = [(tally, text) for tally, text in faults if tally]
        if not found:
            return Claim(name, statement, self.holds)
        detail = "; ".join(f"{text} at {counted(tally.count, 'input')}" for tally, text in found)
        witness = found[0][0].witness
        assert witness
        return Claim(name, statement, Verdict.REFUTED, detail, self.example(witness))

    def claim_monotone(self, name: str, scope: str, max_descent: int) -> Claim:
        """The claim that no descent is deeper than `max_descent` ulps. `scope` starts its text."""
        statement = f"{scope} the result never steps down from one input to the next"
        statement += f" by more than {max_descent:,} ulp" if max_descent else ""
        if self.descent and self.descent.ulps > max_descent:
            ulps, before, after = self.descent
            detail = f"{counted(self.descents, 'descent')}, the deepest by {ulps:,} ulp"
            if ulps <= _NOISE:
                detail += f", the size of rounding noise: max-descent {ulps} allows it"
            example = self.example(before)
            example |= {f"next {key}": value for key, value in self.example(after).items()}
            return Claim(name, statement, Verdict.REFUTED, detail, example)
        if self.tally([Outcome.NAN]):
            return Claim(name, statement, Verdict.UNDECIDED, "NaN results have no order")
        return Claim(name, statement, self.holds)

    def claims(self) -> tuple[Claim, ...]:
        """`float-positive` and `float-finite`: what a polynomial used as a weight has to be."""
        evaluated = f"evaluated in {self.inputs.fmt.name}, every result is"
        nan = (self.tally([Outcome.NAN]), "NaN")
        return (
            self.claim_none(
                "float-positive",
                f"{evaluated} positive",
                (self.tally([Outcome.NEGATIVE, Outcome.MINUS_INFINITE]), "negative"),
                (self.tally([Outcome.ZERO]), "zero"),
                nan,
            ),
            self.claim_none(
                "float-finite",
                f"{evaluated} finite",
                (self.tally([Outcome.INFINITE, Outcome.MINUS_INFINITE]), "overflows"),
                nan,
            ),
        )

    def facts(self) -> list[tuple[str, str]]:
        inputs, fmt = self.inputs, self.inputs.fmt
        extent = "all" if inputs.exhaustive else "a sample of"
        values = counted(inputs.count, f"{fmt.name} value")
        ends = f"[{decimal(inputs.low, fmt)}, {decimal(inputs.high, fmt)}]"
        facts = [("swept", f"{extent} {values} in {ends}")]
        worst, normal = self.worst, self.worst_by_zone.get(Zone.NORMAL)
        label = f"worst {fmt.name} error"
        if worst:
            skipped = self.tally(NON_FINITE, [Zone.UNDERFLOW, Zone.NORMAL])
            scope = ", among finite results" if skipped else ""
            facts.append((label, f"{self._error(worst)}, against {self.reference.name}{scope}"))
        else:
            facts.append(
                (label, f"none measured: the results or {self.reference.name} are out of range")
            )
        if worst and normal and normal.point != worst.point:
            facts.append((f"where {self.reference.name} is normal", self._error(normal)))
        descents = "none"
        if self.descent:
            descents = (
                f"{self.descents:,}, the deepest by {self.descent.ulps:,} ulp "
                f"after x = {self.shown(self.descent.before.x)}"
            )
        return [*facts, ("descents", descents)]

    def _error(self, worst: Worst) -> str:
        settled = worst.ceiling - worst.ulps <= 10 * SETTLED * (1 + worst.ulps)
        size = ("" if settled else f"{worst.ulps:.6g} to ") + ulps_text(worst.ceiling)
        return f"{size} ulp at x = {self.shown(worst.point.x)}"

    def to_dict(self) -> dict[str, Any]:
        """The details, for JSON. Floats of the format are in hex, which is exact."""

        def point(where: Point) -> dict[str, str]:
            return {"x": short_hex(where.x), "result": short_hex(where.y)}

        def tally(found: Tally) -> dict[str, Any]:
            return {"count": found.count, **(point(found.witness) if found.witness else {})}

        descents: dict[str, Any] = {"count": self.descents}
        if self.descent:
            ulps, before, after = self.descent
            descents |= {"ulps": ulps, "before": point(before), "after": point(after)}
        return {
            "dtype": self.inputs.fmt.name,
            "from": short_hex(self.inputs.low),
            "to": short_hex(self.inputs.high),
            "inputs": self.inputs.count,
            "exhaustive": self.inputs.exhaustive,
            "worst": self.worst and {"ulps": self.worst.ulps, **point(self.worst.point)},
            "descents": descents,
            "negative": tally(self.tally([Outcome.NEGATIVE, Outcome.MINUS_INFINITE])),
            "zero": tally(self.tally([Outcome.ZERO])),
            "non_finite": tally(self.non_finite),
        }


def sweep(
    evaluate: Evaluate,
    inputs: Inputs,
    reference: Reference,
    threads: int | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Compare `evaluate` with `reference` on every input, then confirm the worst cases."""
    found = scan(evaluate, inputs, reference, threads or available_threads(), progress)
    assert found.count == inputs.count
    worst = {zone: _confirm(suspects, reference) for zone, suspects in found.suspects.items()}
    descents = found.descents, found.descent
    return Sweep(inputs, reference, worst, found.tallies, *descents, found.relative)


def _confirm(suspects: Suspects, reference: Reference) -> Worst:
    """Settle in ball arithmetic which suspect is the worst."""
    points = [Point(x, y) for x, y, _ in suspects.rows.tolist()]
    errors = {point: reference.error(*point) for point in points}
    worst = max(errors, key=lambda point: (errors[point][0], -abs(point.x)))
    unconfirmed = float(suspects.rest) * (1 + 2 * ROUNDING)
    return Worst(errors[worst][0], worst, max(unconfirmed, *(high for _, high in errors.values())))


def read_max_descent(max_descent: object) -> int:
    if not isinstance(max_descent, Integral) or int(max_descent) < 0:
        raise InputError(f"max-descent must be a whole number of ulps, not {quoted(max_descent)}")
    return int(max_descent)


def ulps_text(ulps: float) -> str:
    """Six digits, rounded up, so that the figure shown is itself a bound.

    >>> ulps_text(0.50000001), ulps_text(0.5)
    ('0.500001', '0.5')
    """
    return f"{float(Context(6, ROUND_CEILING).create_decimal_from_float(ulps)):.6g}"


def relative_text(error: float) -> str:
    """Rounded up, and as a percentage too where that is easier to read.

    >>> relative_text(0.0393952), relative_text(5.96e-8)
    ('0.0393952 (3.9%)', '5.96e-08')
    """
    text = f"{float(Context(6, ROUND_CEILING).create_decimal(repr(error))):.6g}"
    return f"{text} ({float(f'{100 * error:.2g}'):g}%)" if 1e-5 <= error < 10 else text


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

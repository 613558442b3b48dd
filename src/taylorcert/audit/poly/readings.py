"""What a bare list of coefficients means, and whether it was more likely meant in another way."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from flint import fmpq, fmpq_poly

from taylorcert.balls.intervals import Interval
from taylorcert.balls.notation import exact_text
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FLOAT64
from taylorcert.exact.polynomials import horner
from taylorcert.parsing.bases import UNIT, Domain, in_basis
from taylorcert.signs.functions import Exponential

BASES = ("monomial", "chebyshev")
REFUSED_FROM, HINTED_FROM = 100, 10  # How many times better another reading fits.

_SAMPLES = [(1 - math.cos(math.pi * k / 12)) / 2 for k in range(13)]
_MAX_ENTRIES = 129
_BEYOND_CHANCE = 4
_NOISE = 1e-13  # The comparison is a heuristic, in floats.


@dataclass(frozen=True)
class Reading:
    """One way to take a list. Only the first two fields can be asked for; the rest are guesses."""

    descending: bool = False
    domain: Domain | None = None  # Of a Chebyshev series, which has no other mark.
    implied: int = 0  # So many ones stand before the list.
    added: int = 0  # To the constant term.
    halved: bool = False  # The constant term is.
    twos: int = 0  # The list is the coefficients times 2 to this power.

    def polynomial(self, entries: Sequence[fmpq]) -> fmpq_poly:
        ascending = entries[::-1] if self.descending else entries
        return in_basis(ascending, "chebyshev", self.domain) if self.domain else in_basis(ascending)

    def __str__(self) -> str:
        words = ["highest power first"] if self.descending else []
        if self.domain:
            words.append(f"as a Chebyshev series on [{', '.join(map(exact_text, self.domain))}]")
        words += ["with its constant term halved"] * self.halved
        words += [f"divided by 2^{self.twos}"] * bool(self.twos)
        words += [f"after an implied {'1 + x' if self.implied > 1 else '1'}"] * bool(self.implied)
        words += ["with an implied 1 added"] * self.added
        return ", ".join(words) or "with the constant term first"

    def advice(self) -> str:
        options = ["--descending"] * self.descending
        if self.domain:
            options.append(f"--basis chebyshev --domain {' '.join(map(exact_text, self.domain))}")
        steps = ["write the coefficients so"] * (self != Reading(self.descending, self.domain))
        steps += [f"give {' '.join(options)}"] if options else []
        return " and ".join(steps) or "leave out --descending and --basis"


def chosen_reading(
    descending: bool, basis: str, domain: Interval | None, interval: Interval
) -> Reading:
    if basis not in BASES:
        raise InputError(f"unknown basis {quoted(basis)}: choose from {', '.join(BASES)}")
    if basis == "monomial":
        if domain:
            raise InputError("a domain belongs to a Chebyshev series: give that basis too")
        return Reading(descending)
    ends = _as_domain(domain or interval)
    if ends is None:
        raise InputError("a Chebyshev series needs a domain with two rational ends: give --domain")
    return Reading(descending, ends)


def _as_domain(interval: Interval) -> Domain | None:
    low, high = interval.low.exact, interval.high.exact
    return None if low is None or high is None or interval.is_point else (low, high)


def check_reading(
    entries: Sequence[fmpq], chosen: Reading, target: Exponential, interval: Interval
) -> str | None:
    """Refuse a list that fits the target far better in another reading; hint at less."""
    if len(entries) > _MAX_ENTRIES:
        return None
    numbers = [FLOAT64.round(each) for each in entries]
    for comparison in _comparisons(target, interval):
        own = comparison.error(comparison.values(numbers, chosen))
        if own < max(comparison.poor / 10, HINTED_FROM * _NOISE):
            return None
        rivals = comparison.rivals(numbers, _usual_readings(len(entries), interval))
        error, best = min(rivals, key=lambda each: each[0], default=(math.inf, chosen))
        if math.isfinite(error) and own >= HINTED_FROM * error:
            finding = f"read {best}, its {comparison.measure} is about {error:.2g}, not {own:.2g}"
            if own < REFUSED_FROM * error:
                return f"the list fits {target.formula} better in another reading: {finding}"
            raise InputError(
                f"the list is ambiguous: {finding}. If that was meant, {best.advice()}; "
                "if not, give --insist"
            )
        if own < comparison.poor:
            break
    return None


def _usual_readings(count: int, interval: Interval) -> Iterator[Reading]:
    """The plainer ones first, so that they win ties."""
    # Chebyshev coefficients are printed rounded, so that the ends need not be exact here.
    own = _as_domain(interval) or _as_floats(interval)
    for descending in (False, True):
        yield Reading(descending)
    if count > 1:  # One number says too little: after an implied 1, the list 1 is 1 + x.
        for descending in (False, True):
            yield from (Reading(descending, implied=ones) for ones in (1, 2))
            yield Reading(descending, added=1)
        domains = [own, UNIT] if own not in (None, UNIT) else [UNIT]
        for descending, halved, domain in product((False, True), (False, True), domains):
            yield Reading(descending, domain, halved=halved)


def _as_floats(interval: Interval) -> Domain | None:
    ends = [end.rounded(FLOAT64, "nearest") for end in (interval.low, interval.high)]
    if not all(map(math.isfinite, ends)) or ends[1] - ends[0] < 1e-6:
        return None
    low, high = (fmpq(round(fmpq(*end.as_integer_ratio()) * 10**10), 10**10) for end in ends)
    return low, high


class _Comparison:
    """Errors at a few points from `low` to `high`: relative, or over the greatest value."""

    def __init__(
        self, target: Exponential, low: float, high: float, is_relative: bool, is_part: bool = False
    ) -> None:
        self._is_part = is_part  # Of the user's interval.
        rate = 1 if target.is_natural else math.log(2)
        self._points = [low + (high - low) * t for t in _SAMPLES]
        self._true = [math.exp(rate * x) for x in self._points]
        self._units = self._true if is_relative else [self._true[-1]] * len(_SAMPLES)
        self.measure = "relative error" if is_relative else "error over the greatest value"
        self.measure += f" on [{low:.4g}, {high:.4g}]"
        # A half, or a twentieth, of the error of the best constant.
        self.poor = math.tanh(rate * (high - low) / 2) * (0.5 if is_relative else 0.025)

    def error(self, values: Sequence[float]) -> float:
        errors = [abs(v - t) / u for v, t, u in zip(values, self._true, self._units, strict=True)]
        return max(*errors, _NOISE) if all(map(math.isfinite, errors)) else math.inf

    def values(self, numbers: Sequence[float], reading: Reading) -> list[float]:
        ascending = numbers[::-1] if reading.descending else numbers
        c = [1.0] * reading.implied + [each * 2.0**-reading.twos for each in ascending]
        c[0] = c[0] / (1 + reading.halved) + reading.added
        if reading.domain is None:
            return [horner(c, x) for x in self._points]
        low, high = map(FLOAT64.round, reading.domain)
        return [
            _chebyshev(c, (2 * x - low - high) / (high - low or math.nan)) for x in self._points
        ]

    def rivals(
        self, numbers: Sequence[float], readings: Iterator[Reading]
    ) -> Iterator[tuple[float, Reading]]:
        """Each reading that approximates in earnest, with its error."""
        for plain in readings:
            for reading in (plain, *self._scaled(numbers, plain)):
                error = self.error(self.values(numbers, reading))
                if error < self._chance(reading):
                    yield error, reading

    def _scaled(self, numbers: Sequence[float], reading: Reading) -> Iterator[Reading]:
        """The reading at the power of two that suits one point."""
        if reading.domain:  # Nobody scales those, and so many rivals would fit by chance.
            return
        i = -1 if abs(self._points[-1]) > 1e-3 else -4  # At 0, an implied 1 is all there is.
        # What the list contributes, over what it should.
        fixed = self.values([0.0], reading)[i]
        ratio = (self.values(numbers, reading)[i] - fixed) / (self._true[i] - fixed or math.nan)
        if 2.0**-200 < ratio < 2.0**200 and (twos := round(math.log2(ratio))):
            yield replace(reading, twos=twos)

    def _chance(self, reading: Reading) -> float:
        """An error that any list might reach in this reading, by luck."""
        # Each of these does some of the list's work for it, and all three can make anything fit.
        aids = sum(map(bool, (reading.implied or reading.added, reading.twos, self._is_part)))
        if aids < 2:
            return self.poor
        without_list = self.error(self.values([0.0], reading))
        return min(self.poor, without_list) / _BEYOND_CHANCE if aids == 2 else 0


def _comparisons(target: Exponential, interval: Interval) -> Iterator[_Comparison]:
    """On the interval; and near 0, as on a wide interval a series fits in no reading."""
    low, high = (end.rounded(FLOAT64, "nearest") for end in (interval.low, interval.high))
    if -700 < low < high < 700:
        yield _Comparison(target, low, high, is_relative=True)
        yield _Comparison(target, low, high, is_relative=False)
    if high - low > 2 and max(low, -0.5) < min(high, 0.5):
        yield _Comparison(target, max(low, -0.5), min(high, 0.5), is_relative=True, is_part=True)


def _chebyshev(coefficients: Sequence[float], t: float) -> float:
    """Clenshaw's recurrence."""
    b1 = b2 = 0.0
    for c in coefficients[:0:-1]:
        b1, b2 = 2 * t * b1 - b2 + c, b1
    return t * b1 - b2 + coefficients[0]

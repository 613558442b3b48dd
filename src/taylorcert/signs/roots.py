"""Certified real roots: Descartes' rule of signs isolates them, and Newton's method narrows them.

Only certified signs ever move a bracket. Newton's method just proposes where to look.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

from flint import arb, ctx, fmpq, fmpq_poly

from taylorcert.balls.effort import spend
from taylorcert.balls.intervals import Interval
from taylorcert.balls.precision import decide, endpoints
from taylorcert.balls.reals import (
    Rational,
    Real,
    ball_sign,
    compare,
    height,
    log2_estimate,
)
from taylorcert.signs.functions import Polynomial

Function = Callable[[arb], arb]

_X_PLUS_1 = fmpq_poly([1, 1])


class Root:
    """The only zero of a function strictly between two exact balls, where it changes sign."""

    exact = None

    def __init__(
        self, function: Function, slope: Function, low: arb, high: arb, sign_on_left: int
    ) -> None:
        self._function, self._slope, self._sign_on_left = function, slope, sign_on_left
        self.low, self.high = low, high
        self._bits = 0
        self._guess: arb | None = None

    def ball(self) -> arb:
        if self._bits < ctx.prec:
            self._bits = ctx.prec
            self._refine()
        return self.low.union(self.high)

    def _refine(self) -> None:
        """Narrow the bracket as far as the working precision can tell signs apart."""
        resolution = arb((1, 8 - ctx.prec))
        x = self._middle() if self._guess is None else self._guess
        stride = self.high - self.low
        while self.low <= x <= self.high and self.low < self.high:
            self._guess = x
            value = self._function(x)
            step = value / self._slope(x)
            length, noise = step.abs_upper(), abs(x) * resolution
            if not self._narrow(x, value) or length < noise:
                margin = 2 * length + noise
                for probe in ((x - margin).mid(), (x + margin).mid()):
                    if self.low < probe < self.high:
                        self._narrow(probe, self._function(probe))
                return
            x = (x - step).mid()
            if self.low < x < self.high and 2 * length < stride:
                stride = length
            else:
                x, stride = self._middle(), self.high - self.low
                if not self.low < x < self.high:
                    return

    def _middle(self) -> arb:
        return ((self.low + self.high) / 2).mid()

    def _narrow(self, x: arb, value: arb) -> bool:
        """Move an end of the bracket to x, and say whether the value's sign was certain."""
        sign = ball_sign(value)
        if sign is not None and self.low < x < self.high:
            if sign in (0, self._sign_on_left):
                self.low = x
            if sign != self._sign_on_left:
                self.high = x
        return sign is not None


def distinct_roots(p: fmpq_poly, interval: Interval) -> list[Real]:
    """The roots of p strictly inside the interval, ascending, each once. 0 counts as having none.

    >>> from taylorcert.balls.intervals import End
    >>> x = fmpq_poly([0, 1])
    >>> len(distinct_roots((x * x - 2) ** 2 * (x - 3), Interval(End(infinite=-1), End(fmpq(3)))))
    2
    """
    if p.degree() <= 0:
        return []
    p /= p.gcd(p.derivative())
    for end in (interval.low.exact, interval.high.exact):
        if end is not None and p(end) == 0:
            p /= fmpq_poly([-end, 1])
    return simple_roots(Polynomial(p), interval)


def simple_roots(p: Polynomial, interval: Interval) -> list[Real]:
    """The same for a polynomial with no multiple root, and no root at an end of the interval."""
    if p.degree <= 0 or interval.is_point:
        return []
    linear = p.is_rational and p.degree == 1
    roots = [Rational(-p.rational[0] / p.rational[1])] if linear else _isolate(p, interval)
    return [
        root
        for root in roots
        if compare(interval.low, root) < 0 and compare(root, interval.high) < 0
    ]


def as_rational(root: Real, p: fmpq_poly) -> Real:
    """A root of p as an exact number if it is rational, and otherwise as it was."""
    if not isinstance(root, Root):
        return root
    leading = abs(p.numer().leading_coefficient())  # A rational root's denominator divides it.
    decide(lambda: 4 * leading * root.ball().rad() < 1 or None)
    low, high = endpoints(root.low)[0], endpoints(root.high)[0]
    nearest = fmpq((low * leading).round(), leading)
    is_this_root = (low < nearest < high or low == nearest == high) and p(nearest) == 0
    return Rational(nearest) if is_this_root else root


def _isolate(p: Polynomial, interval: Interval) -> Iterator[Real]:
    """Every root in the interval and perhaps some beside it, ascending."""
    start, stop = decide(lambda: (interval.low.ball(), interval.high.ball()))
    reach = _root_bound(p)
    if start.is_finite() and stop.is_finite():
        farthest = max(map(abs, endpoints(start) + endpoints(stop)))
        reach = min(reach, fmpq(2) ** (log2_estimate(farthest) + 1))
    # Open intervals still to search, and single points between them. The leftmost is last.
    pending = [(fmpq(0), reach), (fmpq(0), fmpq(0)), (-reach, fmpq(0))]
    while pending:
        low, high = pending.pop()
        if start >= high or stop <= low:
            continue
        if low == high:
            if p.rational(low) == 0 and p.logs(low) == 0:
                yield Rational(low)
            continue
        bits = max(height(p.rational), height(p.logs))
        spend((p.degree + 16) ** 2 * (bits + p.degree * (low.height_bits() + high.height_bits())))
        signs = _descartes_signs(p, low, high)
        changes = sum(left != right for left, right in pairwise(signs))
        if changes == 1:
            yield Root(p, p.derivative, _exact_ball(low), _exact_ball(high), signs[0])
        elif changes > 1:
            middle = _split(low, high)
            pending += [(middle, high), (middle, middle), (low, middle)]


def _descartes_signs(p: Polynomial, low: fmpq, high: fmpq) -> list[int]:
    """The nonzero signs of the Bernstein coefficients on (low, high), from left to right.

    They change as often as p has roots there, or more often by an even number. The first is the
    sign of p just right of `low`.
    """
    stretch = fmpq_poly([low, high - low])

    def moved(part: fmpq_poly) -> fmpq_poly:
        """(1 + t)^degree · part(x), where t from 0 to ∞ takes x from high to low."""
        unit = part(stretch)
        numerators = unit.numer().coeffs() + [0] * (p.degree + 1 - unit.length())
        return fmpq_poly(numerators[::-1], unit.denom())(_X_PLUS_1)

    if p.is_rational:
        return [1 if c > 0 else -1 for c in reversed(moved(p.rational).numer().coeffs()) if c]
    mixed = Polynomial(moved(p.rational), moved(p.logs))

    def attempt() -> list[int] | None:
        signs = [ball_sign(c) for c in reversed(mixed.balls().coeffs())]
        return None if None in signs else [sign for sign in signs if sign]

    return decide(attempt)


def _root_bound(p: Polynomial) -> fmpq:
    """A power of two above the size of every root, by Fujiwara's bound."""

    def attempt() -> fmpq | None:
        *lower, leading = p.balls().coeffs()
        if not ball_sign(leading):
            return None
        exponents = []
        for k, coefficient in enumerate(reversed(lower), 1):
            mantissa, exponent = (coefficient / leading).abs_upper().man_exp()
            if mantissa:
                exponents.append(-(-int(mantissa.bit_length() + exponent) // k))
        return fmpq(2) ** (max(exponents, default=0) + 1)

    return decide(attempt)


def _split(low: fmpq, high: fmpq) -> fmpq:
    """A dyadic point inside an interval on one side of 0; geometric, where scales differ."""
    if high <= 0:
        return -_split(-high, -low)
    top = log2_estimate(high)
    if low == 0 and abs(top) > 3:
        return fmpq(2) ** (top // 2 if top > 0 else 2 * top)
    if 0 < 8 * low < high:
        return fmpq(2) ** ((log2_estimate(low) + top) // 2)
    return (low + high) / 2


def _exact_ball(dyadic: fmpq) -> arb:
    return arb((dyadic.p, 1 - dyadic.q.bit_length()))

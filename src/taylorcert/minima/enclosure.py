"""A rigorous enclosure of x_n*, for any even n.

With t = −x_n*, the theorem `remainder` gives ∫₀ᵗ s^(n−1) e^s ds = (n−1)!. So at any point m > 0

    δ(m) = (n−1)!·f_(n−1)(−m) / m^(n−1) = ∫₀^(t−m) (1 + u/m)^(n−1) e^u du,

and one evaluation of δ pins t down to within about δ³. Two methods evaluate δ.
"""

import math
from collections.abc import Callable

from flint import arb

from taylorcert.balls.precision import refine, working_precision
from taylorcert.minima.guess import first_guess
from taylorcert.progress import Progress, silent

Method = Callable[[int, arb, arb, int, Progress], arb]
"""Called with n, the point m, a ball around n! and `bits`. Returns δ(m) to about 2^-bits."""

_GUARD_BITS = 8
_BITS_FROM_GUESS = 80  # What one step from the first guess can be expected to reach.
_UNIT_INTERVAL = arb(0.5, 0.5)


def enclose_minimiser(
    n: int,
    bits: int,
    *,
    method: Method | None = None,
    n_factorial: arb | None = None,
    progress: Progress = silent,
) -> arb:
    """A ball around x_n*, for even n ≥ 2, of radius at most 2^-bits. It is exact for n = 2.

    A caller that has `factorial(n, bits)` already may pass it: at many digits it is costly.

    >>> enclose_minimiser(8, 100).str(20, radius=False)
    '-2.7590027099622718566'
    """
    if n < 2 or n % 2:
        raise ValueError(f"f_{n} has no minimiser")
    if n == 2:
        return arb(-1)
    if n_factorial is None:
        n_factorial = factorial(n, bits)
    return _converge(n, n_factorial, bits, method, progress).neg(exact=True)


def factorial(n: int, bits: int) -> arb:
    """A ball around n!, with guard bits beyond `bits`."""

    # For some large n, Arb's ball is sound but hundreds of bits wider than was asked for.
    def attempt(extra: int) -> arb | None:
        with working_precision(bits + extra):
            ball = arb.fac_ui(n)
        return ball if ball.rel_accuracy_bits() >= bits + _GUARD_BITS else None

    return refine(attempt, first=2 * _GUARD_BITS, limit=None)


def by_polynomial(n: int, m: arb, n_factorial: arb, bits: int, progress: Progress = silent) -> arb:
    """δ(m) from the n terms of f_(n−1). They cancel from e^m down to about e^−m."""
    cancelled = math.ceil(0.81 * n) + n.bit_length()
    value = _nested_sum(m, 0, n - 1, arb(1), bits + cancelled + _GUARD_BITS, 0, progress)
    with working_precision(bits + _GUARD_BITS):
        return value * n_factorial / (n * m ** (n - 1))


def by_series(n: int, m: arb, n_factorial: arb, bits: int, progress: Progress = silent) -> arb:
    """δ(m) = (m/n)·(n!/(mⁿe^m) − M_n(m)), at a cost that does not grow with n.

    M_n(m) = Σ (−m)^k/((n+1)…(n+k)) satisfies M_n = 1 − m/(n+1)·M_(n+1), and it equals
    n∫₀¹ u^(n−1) e^(−m(1−u)) du, so that wherever the nesting is cut off, the rest is in [0, 1].
    """
    bits += _GUARD_BITS
    bits_per_term = math.log2((n + 1) / float(m))
    terms = math.ceil(bits / bits_per_term)
    series = _nested_sum(m, n, terms, _UNIT_INTERVAL, bits, bits_per_term, progress)
    with working_precision(bits):
        return (n_factorial / (m**n * m.exp()) - series) * m / n


def choose_method(n: int, bits: int) -> Method:
    """A heuristic for speed alone: the polynomial has n terms, the series about bits/2."""
    return by_polynomial if 2 * n < bits else by_series


def step(n: int, m: arb, delta: arb) -> arb:
    """A ball around t = −x_n*, from δ at a point m > 0 close to it.

    Put h = t − m, φ(u) = (1 + u/m)^(n−1) e^u and λ(u) = φ′/φ = 1 + (n−1)/(m+u), with λ₀ = λ(0).
    If λ₀|δ| < 1/16, then on |u| ≤ 2|δ| we have λ ≤ 8λ₀/7 and φ ≥ e^(−1/7), so |h| ≤ 2|δ|.
    As a function of δ, h has h′ = 1/φ, h″ = −λ/φ² and h‴ = (2λ² − λ′)/φ³ ≤ 3λ²/φ³ < 12λ₀².
    Taylor's theorem then gives |h − (δ − λ₀δ²/2)| ≤ 2λ₀²|δ|³.
    """
    product = (1 + (n - 1) / m) * delta
    if not (m > 0 and abs(product) < 0.0625):
        raise ArithmeticError(f"the guess at x_{n}* is too far off to certify")
    with working_precision(30):
        error = arb(0, (2 * product * product * delta).abs_upper())
    return m + (delta - product * delta / 2 + error)


def _converge(
    n: int, n_factorial: arb, bits: int, method: Method | None, progress: Progress
) -> arb:
    """A ball around t of radius at most 2^-bits. Each step triples the correct bits."""
    if bits <= _BITS_FROM_GUESS:
        m = first_guess(n)
    else:
        m = _converge(n, n_factorial, bits // 3 + 4, method, silent).mid()
    evaluate = method or choose_method(n, bits)
    for _ in range(4):  # One step is the rule; a poor guess takes another.
        with working_precision(bits + n.bit_length() + _GUARD_BITS):
            t = step(n, m, evaluate(n, m, n_factorial, bits, progress))
        if t.rad() <= arb((1, -bits)):
            return t
        m = t.mid()
    raise ArithmeticError(f"x_{n}* did not converge to {bits} bits")


def _nested_sum(
    m: arb, offset: int, terms: int, last: arb, bits: int, bits_per_term: float, progress: Progress
) -> arb:
    """1 − m/(offset+1)·(1 − m/(offset+2)·(… (1 − m/(offset+terms)·last))).

    By rectangular splitting, so that only about 2√terms products are long.
    Terms that shrink by `bits_per_term` each are summed with that much less precision.
    """
    bits += terms.bit_length()  # Each term adds a rounding error.
    width = math.isqrt(terms)
    with working_precision(bits):
        powers = [arb(1), m]
        for k in range(2, width + 1):
            powers.append(powers[k // 2] * powers[k - k // 2])
    total = last
    for start in reversed(range(0, terms, width)):
        count = min(width, terms - start)
        divisor = offset + start + 1
        with working_precision(max(bits - int(start * bits_per_term), 30)):
            total *= powers[count]
            for k in reversed(range(count)):
                total = powers[k] - total / (divisor + k)
        progress(terms - start, terms)
    return total

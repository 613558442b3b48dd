"""Sweeping a polynomial as a scheme evaluates it."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from taylorcert.balls.intervals import Interval
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FloatFormat
from taylorcert.parsing.tree import Node
from taylorcert.progress import Progress, silent
from taylorcert.schemes.emulation import Emulation
from taylorcert.schemes.polynomials import SCHEMES, as_written
from taylorcert.schemes.values import variable
from taylorcert.sweeps.engine import Evaluate
from taylorcert.sweeps.exact_polynomial import ExactPolynomial
from taylorcert.sweeps.floatline import SAMPLES, Inputs, floats, ordinals
from taylorcert.sweeps.references import ExponentialReference
from taylorcert.sweeps.sweep import Sweep, sweep

# In float64, fma and powers go through integers, so long polynomials get fewer samples.
_MAX_FLOAT64_STEPS = 2**20


def sweep_polynomial(
    coefficients: Sequence[Fraction],
    fmt: FloatFormat,
    scheme: str | Node,
    interval: Interval,
    approximates: str | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Sweep the polynomial with these ascending coefficients as `scheme` evaluates it in `fmt`.

    The scheme is a name, or an expression for the polynomial that is evaluated as written. Errors
    are against exp or exp2 if `approximates` names one, else against the exact polynomial.
    """
    exact = list(coefficients) or [Fraction(0)]
    evaluate = (
        Emulation(as_written(scheme, variable("x", fmt)))
        if isinstance(scheme, Node)
        else evaluator(exact, fmt, scheme)
    )
    reference = (
        ExponentialReference(approximates, fmt) if approximates else ExactPolynomial(exact, fmt)
    )
    samples = min(SAMPLES, _MAX_FLOAT64_STEPS // len(exact))
    inputs = Inputs.between(fmt, *interval.float_range(fmt), samples=samples)
    return sweep(evaluate, inputs, reference, progress=progress)


def evaluator(coefficients: Sequence[Fraction], fmt: FloatFormat, scheme: str) -> Evaluate:
    """Evaluates on arrays of the format, with the coefficients rounded to it first.

    >>> from taylorcert.exact.floats import FLOAT16
    >>> f2 = evaluator([Fraction(1), Fraction(1), Fraction(1, 2)], FLOAT16, "power-sum")
    >>> f2(np.array([2, 256], np.float16)).tolist()
    [5.0, inf]
    """
    if scheme not in SCHEMES:
        raise InputError(f"unknown scheme {quoted(scheme)}: choose from {', '.join(SCHEMES)}")
    first, *rest = (fmt.round(c) for c in coefficients)
    whole, tail = (
        Emulation(SCHEMES[scheme](each, variable("x", fmt)))
        for each in ([first, *rest], [0.0, *map(abs, rest)])
    )
    flat = _where_constant(abs(first), tail, fmt)

    def evaluate(x: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            is_flat = -flat < float(x.min()) and float(x.max()) < flat
        return np.full_like(x, first) if is_flat else whole(x)

    return evaluate


def _where_constant(constant: float, tail: Emulation, fmt: FloatFormat) -> float:
    """A magnitude below which the result is the constant term, as it is for 2 floats in 5.

    Rounding is monotone, so the scheme run on absolute values bounds whatever is added to the
    constant term, and an eighth of an ulp cannot move it.
    """
    if not 2.0 ** (fmt.min_exponent + 4) <= constant < math.inf:
        return 0.0
    harmless = fmt.ulp(Fraction(constant)) / 8

    def matters(ordinal: int) -> bool:
        return not float(tail(floats(np.array([ordinal]), fmt))[0]) <= harmless

    first = bisect_left(range(int(ordinals(1.0, fmt))), True, key=matters)
    return float(floats(np.array([first]), fmt)[0])

"""Sweeping an expression as it was written, with one rounding for each operation."""

import math
import operator
from collections.abc import Callable
from functools import partial

import numpy as np
from flint import fmpq, fmpq_poly

from taylorcert.balls.intervals import Interval
from taylorcert.exact.floats import FLOAT64, FloatFormat
from taylorcert.parsing.tree import Node
from taylorcert.progress import Progress
from taylorcert.sweeps.floatline import SAMPLES, Inputs
from taylorcert.sweeps.references import ExactPolynomial, ExponentialReference
from taylorcert.sweeps.sweep import Sweep, sweep

_MAX_FLOAT64_STEPS = 2**20  # There, fma and the exact polynomial go through integers.

_OPERATIONS: dict[str, Callable[..., np.ndarray]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
}


def sweep_as_written(
    tree: Node,
    exact: fmpq_poly,
    fmt: FloatFormat,
    interval: Interval,
    approximates: str | None,
    progress: Progress,
) -> Sweep:
    """The tree's constants are floats of the format, and its exponents are whole numbers."""
    coefficients = exact.coeffs() or [fmpq(0)]
    reference = (
        ExponentialReference(approximates, fmt)
        if approximates
        else ExactPolynomial(coefficients, fmt)
    )
    samples = min(SAMPLES, _MAX_FLOAT64_STEPS // len(coefficients))
    inputs = Inputs.between(fmt, *interval.float_range(fmt), samples=samples)
    return sweep(partial(evaluate, tree), inputs, reference, progress=progress)


def evaluate(tree: Node, x: np.ndarray) -> np.ndarray:
    def visit(node: Node, args: list[np.ndarray]) -> np.ndarray:
        match node.op:
            case "number":
                return np.array(FLOAT64.round(node.value), x.dtype)
            case "^":
                return _power(args[0], int(node.args[1].value))
            case "fma":
                return _fma(*np.broadcast_arrays(*args))
        return _OPERATIONS[node.op](*args) if args else x

    with np.errstate(all="ignore"):
        return tree.fold(visit)


def _power(base: np.ndarray, exponent: int) -> np.ndarray:
    value = base if exponent else np.ones_like(base)
    for bit in f"{exponent:b}"[1:]:
        value = value * value * base if bit == "1" else value * value
    return value


def _fma(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    if a.dtype == np.float64:
        return np.vectorize(_fma_float64, otypes=[a.dtype])(a, b, c)
    # The product is exact. A sum rounded to odd rounds correctly again (Boldo and Melquiond, 2008).
    product, addend = a.astype(np.float64) * b.astype(np.float64), c.astype(np.float64)
    total = product + addend
    part = total - product
    lost = (product - (total - part)) + (addend - part)
    is_open = (total.view(np.int64) & 1 == 0) & (lost != 0) & np.isfinite(total)
    return np.where(is_open, np.nextafter(total, lost * np.inf), total).astype(a.dtype)


def _fma_float64(a: float, b: float, c: float) -> float:
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    p, q, r = (fmpq(*each.as_integer_ratio()) for each in (a, b, c))
    return FLOAT64.round(p * q + r)

"""The softmaxes in 600-bit ball arithmetic, from the definition, and errors against them."""

import math
from functools import cache

import ml_dtypes
import numpy as np
from flint import arb, fmpq, fmpq_poly

import taylorcert as tc
from taylorcert.balls.precision import working_precision

BITS = 600
DTYPES = {
    "float16": np.float16,
    "bfloat16": ml_dtypes.bfloat16,
    "float32": np.float32,
    "float64": np.float64,
}


@cache
def _polynomial(order):
    exact = fmpq_poly([fmpq(1, math.factorial(k)) for k in range(order + 1)])
    return exact.numer(), exact.denom(), str(tc.minimum(order, digits=150).x_star)


def exact_weights(row, order, monotone=False):
    """f_n of each entry. Order 0 stands for exp, less the maximum."""
    with working_precision(BITS):
        values = [arb(float(x)) for x in row]
        if order == 0:
            peak = max(map(float, row))
            return [(x - peak).max(arb(-1e6)).exp() for x in values]
        numerator, denominator, x_star = _polynomial(order)
        floor = arb(x_star)
        return [numerator(x.max(floor) if monotone else x) / denominator for x in values]


def exact_softmax(row, order, monotone=False, log=False):
    weights = exact_weights(row, order, monotone)
    with working_precision(BITS):
        total = sum(weights)
        if log and order == 0:
            return [arb(float(x)) - max(map(float, row)) - total.log() for x in row]
        return [(w / total).log() if log else w / total for w in weights]


def exact_anchored(row, order, log=False):
    with working_precision(BITS):
        numerator, _, x_star = _polynomial(order)
        floor, top = arb(x_star), max(map(float, row))
        peak = -floor * arb(len(row) - 1).root(order) if len(row) > 1 else 0
        weights = [numerator((arb(float(x)) - top + peak).max(floor)) for x in row]
        total = sum(weights)
        return [(w / total).log() if log else w / total for w in weights]


def ulps(got, exact, log=False, flushes=False):
    """The worst error of the array `got`, in ulps of its dtype."""
    info = ml_dtypes.finfo(got.dtype)
    worst = 0.0
    with working_precision(BITS):
        overflow = arb(float(info.max)) + arb(2) ** (info.maxexp - info.nmant - 2)
        for value, ball in zip(got.astype(np.float64).tolist(), exact, strict=True):
            size = max(abs(float(ball)), 1.0 if log else float(info.smallest_normal))
            if abs(ball) >= overflow:
                error = 0.0 if value == math.copysign(math.inf, float(ball)) else math.inf
            elif flushes and value == 0 and ball < float(info.smallest_normal):
                error = 0.0
            elif not math.isfinite(value):
                error = math.inf
            else:
                unit = arb(2) ** (math.frexp(size)[1] - 1 - info.nmant)
                error = float((abs(ball - value) / unit).upper())
            worst = max(worst, error)
    return worst

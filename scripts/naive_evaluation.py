"""Regenerate the tables of docs/naive-evaluation.md by sweeping. Needs torch.

    python scripts/naive_evaluation.py [float16] [bfloat16] [float32] [float64]

With no argument it does all four. The 16-bit types take seconds, and the others minutes.
"""

import math
import re
import sys
from bisect import bisect_left
from fractions import Fraction
from pathlib import Path

import numpy as np
import torch

from taylorcert.audit.subjects.frameworks import Torch
from taylorcert.exact.floats import float_format
from taylorcert.files import replace_file
from taylorcert.schemes.polynomials import SCHEMES
from taylorcert.schemes.sweeping import evaluator
from taylorcert.sweeps.exact_polynomial import ExactPolynomial
from taylorcert.sweeps.findings import Outcome, Tally
from taylorcert.sweeps.floatline import Inputs, decimal, floats, ordinals
from taylorcert.sweeps.sweep import sweep

PAGE = Path(__file__).parents[1] / "docs" / "naive-evaluation.md"
ORDERS = (2, 4, 6, 8, 10, 16, 32, 64)
SIGN_LOST = (Outcome.NEGATIVE, Outcome.ZERO)  # Among finite results: overflow has its own column.
EVERYWHERE = [(-math.inf, math.inf)]
LOGITS = [(-64, -0.5), (0.5, 64)]
SWEPT = {"float16": EVERYWHERE, "bfloat16": EVERYWHERE, "float32": LOGITS, "float64": LOGITS}


def taylor(order):
    return [Fraction(1, math.factorial(k)) for k in range(order + 1)]


def torch_loop(x, order):
    """As it is written in public Taylor softmax code."""
    total, factorial = torch.ones_like(x), 1.0
    for i in range(1, order + 1):
        factorial *= i
        total = total + x.pow(i) / factorial
    return total


def taylor_evaluator(order, fmt, scheme):
    if scheme != "torch loop":
        return evaluator(taylor(order), fmt, scheme)
    arrays = Torch()
    return lambda x: arrays.unwrap(torch_loop(arrays.wrap(x), order))


def overflow_threshold(evaluate, fmt):
    """The least positive x with no finite result. For x > 0 every step is monotone in x."""

    def at(ordinal):
        return floats(np.array([ordinal]), fmt)

    positive = range(int(ordinals(fmt.largest, fmt)) + 1)
    first = bisect_left(positive, True, key=lambda i: not np.isfinite(evaluate(at(i))[0]))
    return float(at(first)[0])


def row(order, fmt, scheme):
    evaluate, exact = taylor_evaluator(order, fmt, scheme), ExactPolynomial(taylor(order), fmt)
    sweeps = [sweep(evaluate, Inputs.between(fmt, *ends), exact) for ends in SWEPT[fmt.name]]
    threshold = overflow_threshold(evaluate, fmt)
    overflow = sum((each.non_finite for each in sweeps), Tally()).witness
    if overflow and overflow.x != threshold:
        raise AssertionError(f"the sweep overflows at {overflow.x}, the bisection at {threshold}")
    worst = max(each.worst for each in sweeps)
    lost = sum((each.tally(SIGN_LOST) for each in sweeps), Tally()).witness
    sign = f"**no**: {lost.y:.2g} at {decimal(lost.x, fmt)}" if lost else "yes"
    if not lost and not sweeps[0].inputs.exhaustive:
        sign = "in the sample"
    ulps = f"{worst.ulps:,.1f}" if worst.ulps < 1e4 else f"{worst.ulps:.1e}"
    if worst.ceiling > worst.ulps * 1.0001 or not sweeps[0].inputs.exhaustive:
        ulps = f"≥ {ulps}"
    cells = [order, scheme, decimal(threshold, fmt), ulps, decimal(worst.point.x, fmt), sign]
    return "| " + " | ".join(map(str, cells)) + " |"


def table(dtype):
    fmt = float_format(dtype)
    lines = [
        "| order | scheme | overflows from | worst error, ulp | at x | stays positive |",
        "| ---: | --- | ---: | ---: | ---: | --- |",
    ]
    with Torch().single_threaded():
        lines += [row(n, fmt, scheme) for n in ORDERS for scheme in (*SCHEMES, "torch loop")]
    return "\n".join(lines)


def main(dtypes):
    for dtype in dtypes:
        generated = table(dtype)
        start, end = f"<!-- generated: {dtype} -->\n", "<!-- end -->"
        between = re.compile(f"{start}.*?{end}", re.DOTALL)
        page = between.sub(f"{start}\n{generated}\n\n{end}", PAGE.read_text("utf-8"))
        replace_file(PAGE, page.encode())


if __name__ == "__main__":
    main(sys.argv[1:] or SWEPT)

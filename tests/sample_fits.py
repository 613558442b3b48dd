"""Fits that between them need every kind of evaluation, and hard inputs for each."""

import math
from functools import cache

import numpy as np

import taylorcert as tc
from taylorcert.emitting.choice import best_routine
from taylorcert.emitting.fitted import source
from taylorcert.emitting.output import HEADER
from taylorcert.emitting.reduction import Reduction
from taylorcert.emitting.rounding import target_of
from taylorcert.sweeps.floatline import floats, ordinals

EXP2, AT_ZERO = {"approximates": "exp2", "reduced": True}, "positive,monotone,exact-at-zero"
CENTRED = ("-log(2)/2", "log(2)/2")
REQUESTS = {
    "exp2": ((0, 1), 3, EXP2),
    "exp2 centred": ((-0.5, 0.5), 2, EXP2),
    "exp2 left": ((-1, 0), 4, EXP2 | {"require": AT_ZERO}),
    "exp2 far": ((-11, -10), 3, EXP2),
    "exp2 float16": ((0, 1), 3, EXP2 | {"dtype": "float16", "require": AT_ZERO}),
    "exp2 constant": ((0, 1), 0, EXP2),
    "exp": (CENTRED, 5, {"reduced": True}),
    "exp right": ((0, "log(2)"), 3, {"reduced": True}),
    "exp float64": (CENTRED, 10, {"reduced": True, "dtype": "float64"}),
    "exp2 float64": ((0, 1), 9, EXP2 | {"dtype": "float64"}),
    "narrow": ((-1, 1), 5, {}),
    "cancelling": ((-8, 0), 8, {}),
    "absolute": ((-8, 0), 5, {"absolute": True}),
}
REDUCED = [name for name, (_, _, options) in REQUESTS.items() if options.get("reduced")]


@cache
def fitted(name):
    on, degree, options = REQUESTS[name]
    report = tc.fit(on, degree, **options)
    return report, best_routine(report)


@cache
def text(name, kind):
    return source(fitted(name)[0], kind).text


def written(name, folder, kind=HEADER):
    path = folder / ("fit.h" if kind == HEADER else "fit.py")
    path.write_text(text(name, kind))
    return path


def hard_inputs(name):
    """Runs of neighbours, in order: at each seam, at the edges, near 0, and at random."""
    report, routine = fitted(name)
    fmt, random = routine.result.fmt, np.random.default_rng(0)
    low, high = report.interval.float_range(fmt)
    points = [*random.uniform(low, high, 1500), *(random.uniform(-1, 1, 300) ** 9), 0, low, high]
    if report.reduced:
        reduction = Reduction(target_of(report), report.interval, fmt)
        points += [*reduction.seams[False][0], reduction.last, -1e30, 1e30]
        points += [*random.uniform(reduction.lowest - 9, reduction.highest + 9, 1000)]
        low, high = -math.inf, math.inf
    runs = ordinals(np.array(points, fmt.name), fmt)[:, None] + np.arange(-12, 12)
    x = floats(np.unique(runs), fmt)
    return x[(low <= x) & (x <= high)]

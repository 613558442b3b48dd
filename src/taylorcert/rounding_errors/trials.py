"""The kernels themselves on a few hard rows, lest the analysis has drifted from the code.

This is sampling. It can refute the claim, and adds nothing to its proof.
"""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from flint import arb, arb_poly

from taylorcert.exact.polynomials import scaled_taylor_coefficients
from taylorcert.kernels import on_numpy
from taylorcert.kernels.jobs import Job

_COPIES = 20_001  # Equal terms make the errors of a careless sum pile up.
_ROWS = ((0.3, 1.7, -2.9), (-1.6, 40.0, -7.25), (3.0, 3.7e19, -1e5), (1e300, -1e300, 0.5))


def wrong_result(allowed_ulps: Callable[[int], int]) -> dict[str, Any] | None:
    """A row whose float64 result is outside its bound, as a counterexample."""
    for order, row, log in product((2, 12), _ROWS, (False, True)):
        weights = [arb_poly(scaled_taylor_coefficients(order))(arb(x)) for x in row]
        total = sum(weights) + weights[0] * (_COPIES - 1)
        exact = [(each / total).log() if log else each / total for each in weights]
        # Along the first axis, where a library adds one term after another.
        x = np.repeat(np.repeat(row, (_COPIES, 1, 1))[:, None], 2, axis=1)
        job = Job("softmax", 0, order, log=log)
        for result in (on_numpy.compute(job, x, None), on_numpy.portably(job, {"x": x})):
            for got, right in zip(result[-3:, 0].tolist(), exact, strict=True):
                ulp = math.ulp(max(abs(float(right)), log))
                if not math.isfinite(got) or abs(got - right) > allowed_ulps(order) * ulp:
                    logits = f"{_COPIES}*[{row[0]}] + {list(row[1:])}"
                    return {"n": order, "log": log, "x": logits, "result": repr(got)}
    return None

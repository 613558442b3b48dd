"""The softmax kernels and `taylor_exp`, with their gradients (the theorem `gradient`)."""

import math

from taylorcert.kernels import arithmetic
from taylorcert.kernels.arithmetic import clamp, exp_scaling, times
from taylorcert.kernels.jobs import Array
from taylorcert.kernels.logits import Logits
from taylorcert.kernels.rows import SUM, Entries, Rows
from taylorcert.kernels.weights import weights_of


def softmax(rows: Rows) -> None:
    logits = Logits(rows)
    weights = weights_of(logits)
    weights.add_up()

    def log_probability(step: Entries) -> Array:
        return rows.xp.where(logits.masked(step), -math.inf, weights.log_probability(step))

    rows.store(log_probability if rows.job.log else weights.probability)


def softmax_gradient(rows: Rows) -> None:
    logits = Logits(rows)
    weights = weights_of(logits)
    upstream = rows.remembered(
        lambda step: rows.xp.where(logits.masked(step), 0.0, rows.load("upstream", step))
    )
    if rows.job.log:
        weights.add_up()
        (total,) = rows.reduce(lambda step: (upstream(step),), SUM)
        logits.store_gradient(
            lambda step: times(
                weights.relative_slope(step), upstream(step) - weights.probability(step) * total
            )
        )
    else:
        mean = weights.add_up_with_mean(upstream)
        logits.store_gradient(
            lambda step: weights.share_of(weights.slope(step)) * (upstream(step) - mean)
        )


def totals(rows: Rows) -> None:
    """Each row's total, which says whether the row is regular."""
    weights = weights_of(Logits(rows))
    weights.add_up()
    rows.store_by_row("totals", weights.total)


def taylor_exp(rows: Rows) -> None:
    """f_n(x), or its derivative times `upstream` if that is given."""
    order = rows.job.order
    scale, lead = exp_scaling(order, rows.spare)
    lead = rows.pinned(lead)

    def result(step: Entries) -> Array:
        x = rows.load("x", step)
        x = clamp(rows.xp, x, order, rows.bits) if rows.job.monotone else x
        if rows.has("upstream"):
            return arithmetic.slope(x, order, rows.bits, scale, lead) * rows.load("upstream", step)
        return arithmetic.weight(x, order, scale, lead)

    rows.store(result)

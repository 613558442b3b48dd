"""The cross-entropy of each row, and its gradient.

A row's loss is −Σ c_j·log p_j, where c_j = weight_j·((1 − ε)·t_j + ε/(unmasked classes)).
"""

import math

from taylorcert.kernels.arithmetic import times
from taylorcert.kernels.jobs import Array, Arrays
from taylorcert.kernels.logits import Logits
from taylorcert.kernels.rows import SUM, Entries, Rows
from taylorcert.kernels.weights import weights_of


class _Targets:
    """What each row should predict: a label, or probabilities."""

    def __init__(self, rows: Rows) -> None:
        self.rows, self.label, self.ignored = rows, None, None
        if rows.has("labels"):
            self.label = label = rows.load_by_row("labels")
            self.ignored = label == rows.option("ignore_index")
            outside = (label < 0) | (label >= rows.classes)
            self._invalid = outside & ~self.ignored
            self.step = rows.step_at(rows.xp.where(outside, 0, label))
        self.one_hot = self.label is not None and not rows.job.smoothing
        self.logits = Logits(rows, self.label, self.ignored)
        self.coefficient = rows.remembered(self._coefficient)
        if rows.job.smoothing:
            (count,) = rows.reduce(lambda step: (rows.as_number(~self.logits.masked(step)),), SUM)
            self._spread = rows.option("smoothing") / rows.xp.where(count == 0.0, 1.0, count)

    def class_weight(self, step: Entries) -> Array:
        return self.rows.load("weight", step) if self.rows.has("weight") else 1.0

    def _coefficient(self, step: Entries) -> Array:
        rows = self.rows
        if self.label is None:
            target = rows.load("targets", step)
        else:
            target = rows.as_number(rows.is_class(step, self.label))
        if rows.job.smoothing:
            spread = rows.xp.where(self.logits.masked(step), 0.0, self._spread)
            target = target * (1.0 - rows.option("smoothing")) + spread
        return times(target, self.class_weight(step))

    def unless_invalid(self, value: Array) -> Array:
        """NaN in a row whose label names no class."""
        return value if self.label is None else self.rows.spoiled(value, self._invalid)


def loss(rows: Rows) -> None:
    """Stores each row's loss, and its share of a mean's divisor."""
    xp, targets = rows.xp, _Targets(rows)
    weights = weights_of(targets.logits)
    weights.add_up()

    def term(step: Entries) -> Array:
        coefficient = targets.coefficient(step)
        # 0·log 0 is 0, and any other multiple of it is infinite with no gradient.
        is_zero = coefficient == 0.0
        on_masked = xp.where(
            is_zero, 0.0, xp.where(is_zero, 1.0, rows.detach(coefficient)) * math.inf
        )
        surprise = 0.0 - weights.log_probability(step)
        return xp.where(targets.logits.masked(step), on_masked, coefficient * surprise)

    if targets.one_hot:
        losses = term(targets.step)
    else:
        (losses,) = rows.reduce(lambda step: (term(step),), SUM)
    if targets.ignored is None:
        shares = rows.as_number(~(weights.total < 0.0))  # 1 in every row, with NaN too.
    else:
        losses = xp.where(targets.ignored, 0.0, losses)
        shares = rows.as_number(~targets.ignored)
        if rows.has("weight"):
            shares = xp.where(targets.ignored, 0.0, targets.class_weight(targets.step))
    rows.store_by_row("losses", targets.unless_invalid(losses))
    rows.store_by_row("shares", shares)


def loss_gradient(rows: Rows) -> None:
    """∂loss/∂x_j = f′(x_j)/f(x_j)·(p_j·Σc − c_j), with the sum over the unmasked classes."""
    xp, targets = rows.xp, _Targets(rows)
    logits, weights = targets.logits, weights_of(targets.logits)
    weights.add_up()
    upstream = rows.load_by_row("row_upstream" if rows.has("row_upstream") else "sum_upstream")
    if rows.has("divisor"):
        upstream = upstream / rows.load_by_row("divisor")
    upstream = targets.unless_invalid(upstream)

    def counted(step: Entries) -> Array:
        return xp.where(logits.masked(step), 0.0, targets.coefficient(step))

    if targets.one_hot:  # Only the label needs f′/f, so the others need no division.
        pull = counted(targets.step) * upstream
        push = xp.where(logits.masked(targets.step), 0.0, weights.relative_slope(targets.step))
        push = push * pull
        logits.store_gradient(
            lambda step: (
                weights.share_of(weights.slope(step)) * pull
                - xp.where(rows.is_class(step, targets.label), push, 0.0)
            )
        )
    else:
        (mass,) = rows.reduce(lambda step: (counted(step),), SUM)
        logits.store_gradient(
            lambda step: (
                weights.relative_slope(step)
                * ((weights.probability(step) * mass - targets.coefficient(step)) * upstream)
            )
        )


def reduced(losses: Array, shares: Array, reduction: str) -> tuple[Array, Array]:
    """The loss that the user asked for, and its divisor if it is a mean. 0/0 is NaN."""
    if reduction == "none":
        return losses, None
    if reduction == "sum":
        return losses.sum(), None
    divisor = shares.sum()
    return losses.sum() / divisor, divisor


def upstream_arrays(upstream: Array, divisor: Array) -> Arrays:
    """What `loss_gradient` needs for the gradient of a result of `reduced`."""
    arrays = {"row_upstream" if upstream.ndim else "sum_upstream": upstream}
    if divisor is not None:
        arrays["divisor"] = divisor
    return arrays

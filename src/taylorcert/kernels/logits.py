"""From a row as it is given to the arguments of f_n: masks, the margin, the anchor, the clamp."""

import math

from taylorcert.kernels.arithmetic import clamp, minimiser
from taylorcert.kernels.jobs import EXP, Array
from taylorcert.kernels.rows import MAX, SUM, Entries, Pass, Rows


class Logits:
    """`label` is the class that the margin lowers, and an `ignored` row is fully masked."""

    def __init__(self, rows: Rows, label: Array = None, ignored: Array = None) -> None:
        self.rows, self._label, self._ignored = rows, label, ignored
        self._given = rows.remembered(lambda step: rows.load("x", step))
        self.masked = rows.remembered(self._masked)
        self._lowered = rows.remembered(self._lower)
        self.at = rows.remembered(self._argument)
        job, xp = rows.job, rows.xp
        if job.order == EXP:
            (top,) = rows.reduce(lambda step: (self._lowered(step),), MAX)
            self.top = rows.detach(xp.where(top == -math.inf, 0.0, top))
        elif job.anchor:
            top, count = rows.reduce(
                lambda step: (self._candidate(step), rows.as_number(~self.masked(step))), MAX, SUM
            )
            self.top = xp.where(count == 0.0, 0.0, top)
            others = xp.where(count == 0.0, 0.0, count - 1.0)
            self._peak = rows.root(others, job.order) * -minimiser(job.order, 64)

    def _masked(self, step: Entries) -> Array:
        masked = self._given(step) <= self.rows.option("mask_below")
        if self.rows.has("where"):
            masked = masked | ~self.rows.load("where", step)
        return masked if self._ignored is None else masked | self._ignored

    def _lower(self, step: Entries) -> Array:
        rows, x = self.rows, self._given(step)
        if rows.job.margin:
            x = x - rows.as_number(rows.is_class(step, self._label)) * rows.option("margin")
        # exp needs no mask but -inf.
        if rows.job.order == EXP and (rows.has("where") or not rows.regular):
            return rows.xp.where(self.masked(step), -math.inf, x)
        return x

    def _candidate(self, step: Entries) -> Array:
        return self.rows.xp.where(self.masked(step), -math.inf, self._lowered(step))

    def _argument(self, step: Entries) -> Array:
        rows, job, x = self.rows, self.rows.job, self._lowered(step)
        if job.order == EXP:
            return x
        if job.anchor:
            x = (x - self.top) + self._peak
        if not rows.regular:
            # Masked entries go before the polynomial, or their derivatives would be NaN.
            x = rows.xp.where(self.masked(step), 0.0, x)
        return clamp(rows.xp, x, job.order, rows.bits) if job.monotone or job.anchor else x

    def store_gradient(self, by_argument: Pass) -> None:
        """Store the gradient in the given logits, from the gradient in the arguments of f_n."""
        rows, xp = self.rows, self.rows.xp

        def unmasked(step: Entries) -> Array:
            return xp.where(self.masked(step), 0.0, by_argument(step))

        def is_top(step: Entries) -> Array:
            return self._candidate(step) == self.top

        if not rows.job.anchor:
            rows.store(unmasked)
            return
        # Raising the largest logit lowers every argument. Logits that tie for it share equally.
        direct = rows.remembered(unmasked, costly=True)
        total, ties = rows.reduce(
            lambda step: (direct(step), rows.as_number(is_top(step))), SUM, SUM
        )
        share = total / xp.where(ties == 0.0, 1.0, ties)
        rows.store(lambda step: direct(step) - xp.where(is_top(step), share, 0.0))

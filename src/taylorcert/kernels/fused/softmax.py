"""The fused softmax kernels and `taylor_exp`, forward and backward.

They handle regular rows. A row whose total is NaN or nearly overflows comes out as NaN and is
reported, and the caller gives it to the portable kernels, which rescale.
"""

import math

from taylorcert.kernels import arithmetic
from taylorcert.kernels.arithmetic import BASE_SCALE, EXP, clamp, largest_mask, two_sum
from taylorcert.kernels.constants import INVERSE_FACTORIAL
from taylorcert.kernels.fused import simd
from taylorcert.kernels.fused.elementary import EXP_BOOST, boosted_exp, log
from taylorcert.kernels.fused.simd import Value, where
from taylorcert.kernels.fused.tiles import Step, Sum, Tile

# n!·f_n ≥ 1, so below this total no probability underflows, and a gradient has room to spare.
_LARGEST_TOTAL = 2.0**800


class TaylorWeights:
    """The weights n!·f_n(x) of a tile, 0 where masked."""

    def __init__(self, tile: Tile) -> None:
        self.tile = tile

    def masked(self, step: Step) -> Value:
        # Given a bound that fits x's dtype, LLVM compares in that dtype and then has to widen the
        # answer, which with AVX2 costs as much as the polynomial.
        smallest_logit = math.nextafter(largest_mask(self.tile.dtype, self.tile.form), 0)
        masked = self.tile.load("x", step) < smallest_logit
        return masked | ~self.tile.load("where", step) if "where" in self.tile.arrays else masked

    def logit(self, step: Step) -> Value:
        return clamp(simd, self.tile.load("x", step), self.tile.form)

    def weight(self, step: Step) -> Value:
        weight = arithmetic.weight(self.logit(step), self.tile.form.order)
        return where(self.masked(step), 0.0, weight)

    def slope(self, step: Step, weight: Value) -> Value:
        return arithmetic.slope(self.logit(step), self.tile.form.order)

    def relative_slope(self, step: Step, weight: Value) -> Value:
        return self.slope(step, weight) / weight

    def log_probability(self, step: Step, weight: Value, total: "Total") -> Value:
        return log(total.share_of(weight), self.tile.full)


class ExpWeights(TaylorWeights):
    """The weights EXP_BOOST·exp(x − max x) of a tile, 0 where masked."""

    def __init__(self, tile: Tile) -> None:
        super().__init__(tile)
        peak = tile.largest(self.logit)
        self.peak = where(peak.equals(-math.inf), 0.0, peak)

    def logit(self, step: Step) -> Value:
        x = self.tile.load("x", step)
        if "where" not in self.tile.arrays:
            return x
        return where(self.tile.load("where", step), x, -math.inf)

    def weight(self, step: Step) -> Value:
        if not self.tile.full:
            return boosted_exp(self.logit(step) - self.peak, full=False)
        gap, error = two_sum(self.logit(step), -self.peak)
        return boosted_exp(gap, full=True, correction=error)

    def slope(self, step: Step, weight: Value) -> Value:
        return weight

    def relative_slope(self, step: Step, weight: Value) -> Value:
        return weight.filled(1.0)

    def log_probability(self, step: Step, weight: Value, total: "Total") -> Value:
        return (self.logit(step) - self.peak) - log(total.value * (1 / EXP_BOOST), self.tile.full)


class Total:
    """The sum of a row's weights: NaN for an irregular row, and 1 for a fully masked one."""

    def __init__(self, tile: Tile, total: Value) -> None:
        regular = total < _LARGEST_TOTAL
        tile.report(~regular)
        self._full = tile.full
        self.value = where(regular, simd.maximum(total, total.filled(1.0)), math.nan)
        self.inverse = 1.0 / self.value

    def share_of(self, weight: Value) -> Value:
        return weight / self.value if self._full else weight * self.inverse


def _weights(tile: Tile) -> TaylorWeights:
    return (ExpWeights if tile.form.order == EXP else TaylorWeights)(tile)


def normalise(tile: Tile) -> None:
    weights, running = _weights(tile), Sum(tile, compensated=True)
    weigh, weight_again = tile.remembering(weights.weight)
    if tile.form.order == EXP and tile.form.log:
        weigh = weight_again = weights.weight  # The second pass does not need them.
    for step in tile.steps():
        running.add(step, weigh(step))
    total = Total(tile, running.result())
    for step in tile.steps():
        if tile.form.log:
            log_p = weights.log_probability(step, weight_again(step), total)
            tile.store("out", step, where(weights.masked(step), -math.inf, log_p))
        else:
            tile.store("out", step, total.share_of(weight_again(step)))


def normalise_backward(tile: Tile) -> None:
    weights, running, pull = _weights(tile), Sum(tile), Sum(tile)
    weigh, weight_again = tile.remembering(weights.weight)
    for step in tile.steps():
        weight = weigh(step)
        upstream = where(weights.masked(step), 0.0, tile.load("upstream", step))
        running.add(step, weight)
        pull.add(step, upstream if tile.form.log else upstream * weight)
    total = Total(tile, running.result())
    mean_pull = pull.result() * total.inverse
    for step in tile.steps():
        weight, upstream = weight_again(step), tile.load("upstream", step)
        if tile.form.log:
            gradient = weights.relative_slope(step, weight) * (upstream - weight * mean_pull)
        else:
            gradient = weights.slope(step, weight) * total.inverse * (upstream - mean_pull)
        tile.store("out", step, where(weights.masked(step), 0.0, gradient))


def taylor_exp(tile: Tile) -> None:
    """f_n(x), or its derivative times `upstream` if that is given."""
    order = tile.form.order
    lead = INVERSE_FACTORIAL[order] / BASE_SCALE**order
    for step in tile.steps():
        x = clamp(simd, tile.load("x", step), tile.form)
        if "upstream" in tile.arrays:
            result = arithmetic.slope(x, order, BASE_SCALE, lead) * tile.load("upstream", step)
        elif tile.full:
            result = arithmetic.weight(x, order, BASE_SCALE, lead)
        else:  # Where n!·f_n overflows a double, f_n overflows anything narrower.
            result = arithmetic.weight(x, order, lead=INVERSE_FACTORIAL[order])
        tile.store("out", step, result)

"""The weights of a row, their total, and the probabilities and slopes that follow from them."""

from taylorcert.kernels import arithmetic
from taylorcert.kernels.arithmetic import power_of_two_above, row_scaling, times, two_sum
from taylorcert.kernels.jobs import EXP, Array
from taylorcert.kernels.logits import Logits
from taylorcert.kernels.rows import ACCURATE_SUM, MAX, SUM, Entries, Pass

# Below this a probability has too little room to be logged, or its log to be differentiated.
SMALL_PROBABILITY = {32: 2.0**-100, 64: 2.0**-900}
LARGEST_REGULAR_TOTAL = {32: 2.0**75, 64: 2.0**800}  # Below this no probability is small.
UNSCALED_ORDERS = 6  # Up to here, float64 holds the weight of any float32 with room to spare.
_ROOM = 2.0**-60  # Times this, even the largest float has a power of two above it.


class Weights:
    """A multiple of f_n of each logit, and 0 where it is masked. As it stands, for regular rows."""

    def __init__(self, logits: Logits) -> None:
        self.logits, self.rows = logits, logits.rows
        self.at = self.rows.remembered(self._weight, costly=True)
        self.scale: Array = 1.0
        self.lead: Array = 1.0
        if self.rows.bits == 32 and self.rows.job.order != EXP:  # It cannot hold n! itself.
            scaling = row_scaling(self.rows.job.order, 32)
            self.scale, self.lead = scaling.base_scale, self.rows.pinned(scaling.lead)

    def add_up(self) -> None:
        """Find the total, which everything below needs."""
        rows = self.rows
        if rows.regular and rows.has("known_totals"):  # Other rows have scales of their own.
            self._set_total(rows.load_by_row("known_totals"))
        else:
            self._set_total(*rows.reduce(lambda step: (self.at(step),), ACCURATE_SUM))

    def add_up_with_mean(self, values: Pass) -> Array:
        """As `add_up`, and return the mean of `values` under the probabilities."""
        if not self.rows.regular:  # A weight times a value could overflow.
            self.add_up()
            return self.rows.reduce(lambda step: (self.probability(step) * values(step),), SUM)[0]
        total, weighted = self.rows.reduce(
            lambda step: (self.at(step), self.at(step) * values(step)), SUM, SUM
        )
        self._set_total(total)
        return self.share_of(weighted)

    def _set_total(self, total: Array) -> None:
        self.total = self.rows.checked_total(self.rows.xp.where(total == 0.0, 1.0, total))
        if self.rows.spare:
            self._inverse = 1.0 / self.total

    def share_of(self, value: Array) -> Array:
        return value * self._inverse if self.rows.spare else self.rows.divide(value, self.total)

    def probability(self, step: Entries) -> Array:
        p = self.share_of(self.at(step))
        return p if self.rows.regular else self.rows.xp.where(self.logits.masked(step), 0.0, p)

    def _weight(self, step: Entries) -> Array:
        weight = arithmetic.weight(self.logits.at(step), self.rows.job.order, self.scale, self.lead)
        return self.rows.xp.where(self.logits.masked(step), 0.0, weight)

    def log_probability(self, step: Entries) -> Array:
        """Any number where the entry is masked."""
        return self.rows.log(self.probability(step))

    def slope(self, step: Entries) -> Array:
        x, rows = self.logits.at(step), self.rows
        return arithmetic.slope(x, rows.job.order, rows.bits, self.scale, self.lead)

    def relative_slope(self, step: Entries) -> Array:
        """f′/f. Any number where the entry is masked."""
        return self.slope(step) / self.at(step)


class ScaledWeights(Weights):
    """For any row: a power of two, which cancels in a probability, keeps its weights in range."""

    def __init__(self, logits: Logits) -> None:
        super().__init__(logits)
        rows = self.rows
        self._scaling = row_scaling(rows.job.order, rows.bits)
        self._in_range = rows.job.anchor or (rows.spare and rows.job.order <= UNSCALED_ORDERS)
        self._reach = self._scaling.floor * _ROOM
        if not self._in_range:
            self._reach = self._reach_of(*rows.reduce(lambda step: (abs(logits.at(step)),), MAX))
        self.scale = self._scaling.top * _ROOM / self._reach

    def _reach_of(self, magnitude: Array) -> Array:
        """_ROOM times the power of two that the scale brings to the top."""
        xp, floor = self.rows.xp, self._scaling.floor
        small = xp.where(magnitude < floor, floor, self.rows.detach(magnitude)) * _ROOM
        return power_of_two_above(xp, small, 53 if self.rows.bits == 64 else 24)

    def _alone(self, step: Entries) -> tuple[Array, Array, Array]:
        """The reach, scale and weight of each entry as if it were alone. The weight is never 0."""
        x = self.logits.at(step)
        reach = self._reach if self._in_range else self._reach_of(abs(x))
        scale = self._scaling.top * _ROOM / reach
        return reach, scale, arithmetic.weight(x, self.rows.job.order, scale, self.lead)

    def log_probability(self, step: Entries) -> Array:
        rows, xp, p = self.rows, self.rows.xp, self.probability(step)
        if self._in_range:
            return rows.log(xp.where(self.logits.masked(step), 1.0, p))
        reach, _, weight = self._alone(step)
        far = rows.log(weight) - rows.log(self.total)
        far = far + rows.job.order * rows.log(reach / self._reach)
        small = p < SMALL_PROBABILITY[rows.bits]
        return xp.where(small, far, rows.log(xp.where(small, 1.0, p)))

    def relative_slope(self, step: Entries) -> Array:
        rows, (_, scale, weight) = self.rows, self._alone(step)
        slope = arithmetic.slope(self.logits.at(step), rows.job.order, rows.bits, scale, self.lead)
        return rows.divide(slope, weight)


class ExpWeights(Weights):
    """The ordinary softmax's: a multiple of exp(x − max x)."""

    def _weight(self, step: Entries) -> Array:
        x, top = self.logits.at(step), self.logits.top
        if self.rows.spare:
            return self.rows.exp(x - top)
        # Left alone, the rounding of x − top would cost |x − top| ulps.
        return self.rows.exp(*two_sum(x, -top))

    def log_probability(self, step: Entries) -> Array:
        total = times(self.total, 1 / self.rows.exp_boost)
        return (self.logits.at(step) - self.logits.top) - self.rows.log(total)

    def slope(self, step: Entries) -> Array:
        return self.at(step)

    def relative_slope(self, step: Entries) -> Array:
        return 1.0


def weights_of(logits: Logits) -> Weights:
    if logits.rows.job.order == EXP:
        return ExpWeights(logits)
    return Weights(logits) if logits.rows.regular else ScaledWeights(logits)

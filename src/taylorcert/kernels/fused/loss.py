"""The fused cross-entropy, forward and backward. It keeps a few numbers a row, and no more.

A row's loss is −Σ c_j·log p_j, where c_j = weight_j·((1 − ε)·t_j + ε/(unmasked classes)).
Rows with a bad label or an infinite loss are reported, like irregular ones, for the portable path.
"""

from taylorcert.kernels.arithmetic import clamp
from taylorcert.kernels.fused import simd
from taylorcert.kernels.fused.elementary import log
from taylorcert.kernels.fused.simd import Value, where
from taylorcert.kernels.fused.softmax import TaylorWeights, Total
from taylorcert.kernels.fused.tiles import Step, Sum, Tile


class _Rows(TaylorWeights):
    """Weights and targets. An option is in force if its array is among the arguments."""

    def __init__(self, tile: Tile) -> None:
        super().__init__(tile)
        self.label = tile.load_by_row("labels") if "labels" in tile.arrays else None
        self.smoothing = tile.number("smoothing") if "smoothing" in tile.arrays else None
        self.margin = tile.number("margin") if "margin" in tile.arrays else None
        self.one_hot = self.label is not None and self.smoothing is None
        self.ignored = None if self.label is None else self.label.equals(tile.number("ignored"))
        # Along a row one vector holds the label, which spares the others from looking for it.
        self.label_step = (
            None if self.label is None or tile.across else tile.step_holding(self.label)
        )

    def at_label(self, step: Step, value: simd.Operand) -> Value:
        assert self.label is not None
        return where(self.tile.is_class(step, self.label), value, 0.0)

    def logit(self, step: Step) -> Value:
        x = self.tile.load("x", step)
        lowered = x if self.margin is None else x - self.at_label(step, self.margin)
        return clamp(simd, lowered, self.tile.form)

    def class_weight(self, step: Step) -> simd.Operand:
        return self.tile.load_by_class("weight", step) if "weight" in self.tile.arrays else 1.0

    def coefficient(self, step: Step, spread: Value) -> Value:
        """c_j, given the row's ε/(unmasked classes)."""
        target = self.tile.load("targets", step) if self.label is None else self.at_label(step, 1.0)
        if self.smoothing is not None:
            target = target * (1.0 - self.smoothing) + where(self.masked(step), 0.0, spread)
        return target * self.class_weight(step)

    def unless_ignored(self, value: Value) -> Value:
        return value if self.ignored is None else where(self.ignored, 0.0, value)


def loss(tile: Tile) -> None:
    """Stores each row's loss, its `share` of a mean's divisor, and what the backward pass needs."""
    rows = _Rows(tile)
    running, picked, share, classes = Sum(tile, compensated=True), Sum(tile), Sum(tile), Sum(tile)
    weigh, weight_again = (rows.weight,) * 2 if rows.one_hot else tile.remembering(rows.weight)

    def pick(step: Step, weight: Value) -> None:
        picked.add(step, rows.at_label(step, weight))
        share.add(step, rows.at_label(step, rows.class_weight(step)))

    for step in tile.steps():
        weight = weigh(step)
        running.add(step, weight)
        classes.add(step, where(rows.masked(step), 0.0, 1.0))
        if rows.label is not None and rows.label_step is None:
            pick(step, weight)
    if rows.label_step is not None:
        pick(rows.label_step, rows.weight(rows.label_step))
    total = Total(tile, rows.unless_ignored(running.result()))
    label_weight, row_share = picked.result(), total.value.filled(1.0)
    if rows.ignored is not None:
        tile.report(~((label_weight > 0.0) | rows.ignored))
        if "weight" in tile.arrays:
            row_share = share.result()

    if rows.one_hot:
        row_loss = row_share * (0.0 - log(total.share_of(label_weight), tile.full))
        mass, detail = row_share, row_share / label_weight
    else:
        detail = classes.result()
        detail = detail if rows.smoothing is None else rows.smoothing / detail
        terms, coefficients, on_masked = Sum(tile, compensated=True), Sum(tile), Sum(tile)
        for step in tile.steps():
            coefficient, masked = rows.coefficient(step, detail), rows.masked(step)
            log_p = rows.log_probability(step, weight_again(step), total)
            terms.add(step, where(masked, 0.0, coefficient * log_p))
            coefficients.add(step, coefficient)
            on_masked.add(step, where(masked, coefficient * coefficient, 0.0))
        if rows.label is None:
            tile.report(~on_masked.result().equals(0.0))
        row_loss, mass = 0.0 - terms.result(), coefficients.result()
    tile.store_by_row("losses", rows.unless_ignored(row_loss))
    tile.store_by_row("shares", rows.unless_ignored(row_share))
    tile.store_by_row("pulls", mass * total.inverse)
    tile.store_by_row("details", detail)


def loss_backward(tile: Tile) -> None:
    """∂loss/∂x_j = f′(x_j)·(Σc/Σf − c_j/f(x_j)), in one pass."""
    rows = _Rows(tile)
    scale = tile.load_by_row("scales") if "scales" in tile.arrays else tile.number("scale")
    pull, detail = tile.load_by_row("pulls") * scale, tile.load_by_row("details")

    def push(step: Step) -> Value:
        if rows.one_hot:
            return rows.at_label(step, detail * scale)
        return rows.coefficient(step, detail) * scale / rows.weight(step)

    def write(step: Step, factor: Value) -> None:
        silent = rows.masked(step) if rows.ignored is None else rows.masked(step) | rows.ignored
        tile.store("out", step, where(silent, 0.0, rows.slope(step, rows.weight(step)) * factor))

    only_push = rows.label_step if rows.one_hot else None
    for step in tile.steps():
        write(step, pull - push(step) if only_push is None else pull)
    if only_push is not None:
        write(only_push, pull - push(only_push))

"""Naming the fault behind a wrong result, by finding what the function computes instead."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from taylorcert.audit.softmax_code.comparison import Comparison
from taylorcert.audit.softmax_code.inputs import Inputs, Rows
from taylorcert.audit.softmax_code.reference import Softmax
from taylorcert.audit.softmax_code.trials import Trial, Trials

_MATCH = 2e-5  # Relative. Above float32's noise, and far below what separates two explanations.
_SHIFT = "subtracts the maximum before the polynomial, but Taylor softmax is not shift-invariant"


def name_wrong_values(
    seen: Sequence[Trial], against: Comparison, trials: Trials, inputs: Inputs
) -> str | None:
    """`seen` are calls on single rows of one length."""
    wanted, usable = against.model, [trial for trial in seen if not against.broken(trial).any()]
    if not usable:
        return None
    x = np.concatenate([trial.x for trial in usable])
    p = np.concatenate([against.probabilities(trial) for trial in usable])

    def explained_by(model: Softmax, x: np.ndarray) -> bool:
        expected = model(x).p
        allowed = _MATCH * model.condition(x) * np.abs(expected) + 1e-30
        return bool(np.all(np.abs(p - expected) <= allowed))

    def results(rows: Rows) -> np.ndarray:
        return np.concatenate([against.probabilities(trials.run(r)) for r in inputs.singly(rows)])

    if explained_by(wanted, x):
        return None  # Its fault lies in other rows than these.
    if np.allclose(p, 1):
        return "normalises along the wrong axis: each column sums to 1"
    for model in _rivals(wanted):
        if explained_by(model, x):
            return _other_model(model, wanted)
        if model.order and explained_by(model, x - x.max(-1, keepdims=True)):
            if wanted.anchor:
                return "puts the maximum at 0, and not at the anchored form's peak"
            return _SHIFT if model == wanted else f"{_SHIFT}; also {_other_model(model, wanted)}"
    if wanted.order is None or wanted.anchor:
        return None
    if _close(*results([[2, 1, 0], [0, -1, -2]])):
        return _SHIFT.replace("the maximum", "the maximum or the mean")
    # p_0/p_1 on rows [t, 0, 0] is the polynomial, up to scale.
    t = np.arange(-1, 1.5 * wanted.order + 2, 0.125 * (1 + wanted.order // 8))
    first, second, _ = results([[each, 0, 0] for each in t]).T
    return _wrong_coefficients(wanted, t, first / second)


def _rivals(wanted: Softmax) -> Iterator[Softmax]:
    """Nearest first, because high orders look alike."""
    yield from (wanted, Softmax())
    centre = wanted.order or 0
    for order in sorted(
        {*range(1, 17), *range(max(centre - 2, 1), centre + 3)}, key=lambda n: abs(n - centre)
    ):
        yield Softmax(order)
        if order % 2 == 0:
            yield from (Softmax(order, monotone=True), Softmax(order, anchor=True))


def _other_model(model: Softmax, wanted: Softmax) -> str:
    if model.order is None:
        return "computes the ordinary softmax"
    if model.order % 2:
        return f"uses an odd order, {model.order}, whose polynomial goes negative"
    if model.order == wanted.order and wanted.monotone and not model.anchor:
        return "does not clamp at the minimum, so it is not monotone"
    hint = "; give the order to audit it as that" if wanted.order is None else ""
    return f"computes the {model}{hint}"


def _wrong_coefficients(wanted: Softmax, t: np.ndarray, ratios: np.ndarray) -> str | None:
    """`ratios` are the function's weights at `t`, over its weight at 0."""
    order, true = wanted.order or 0, wanted.weight(t)
    usable = np.isfinite(ratios) & np.isfinite(t**order)
    t, true, misfit = t[usable], true[usable], (ratios / true - 1)[usable]
    if len(t) < order + 3 or np.abs(misfit).max() < _MATCH / 10:
        return None

    def fit(*changes: np.ndarray) -> tuple[float, np.ndarray]:
        basis = np.array(changes).T / true[:, None]
        scale = np.abs(basis).max(axis=0)
        amounts = np.linalg.lstsq(basis / scale, misfit)[0] / scale
        return np.abs(basis @ amounts - misfit).max(), amounts

    # A wrong constant term looks like every other term scaled alike.
    changes = [true - 1, *(t**k for k in range(1, order + 1))]
    noise = _MATCH / 20 * (1 + np.abs(misfit).max())
    residual, (amount,), k = min(
        ((*fit(change), k) for k, change in enumerate(changes)), key=lambda found: found[0]
    )
    if residual < noise:
        value = 1 / math.factorial(k) + amount if k else 1 / (1 + amount)
        return f"has a wrong coefficient: x^{k} has about {round(value, 7 + k):.5g}, not 1/{k}!"
    if fit(*changes[1:])[0] < noise and order <= 12:
        return "has wrong coefficients: its weights are a polynomial, but not the one with 1/k!"
    return None


def name_mixed_rows(batch: np.ndarray, alone: np.ndarray) -> str | None:
    """`alone` is what each row of the batch gives by itself."""
    if _close(batch.sum(), 1.0):
        return "normalises over the whole batch instead of each row"
    if _close(batch.sum(axis=0), 1.0):
        return "normalises along the wrong axis: each column sums to 1"
    ratios = batch / alone
    if len(batch) == batch.shape[1] and _close(ratios * ratios.T, 1.0):
        return "divides by misaligned sums: column j gets row j's sum, as without keepdims"
    return None


def is_ordinary_backward(gradient: np.ndarray, p: np.ndarray, v: np.ndarray) -> bool:
    return _close(gradient, p * (v - (v * p).sum(axis=-1, keepdims=True)))


def _close(a: np.ndarray, b: np.ndarray | float) -> bool:
    return np.allclose(a, b, rtol=_MATCH, atol=1e-7)

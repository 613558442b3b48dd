"""The checks of `audit softmax` on the gradient, in a framework that has one."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from taylorcert.audit.softmax_code.comparison import Comparison
from taylorcert.audit.softmax_code.faults import is_ordinary_backward
from taylorcert.audit.softmax_code.inputs import Inputs
from taylorcert.audit.softmax_code.reference import MASK
from taylorcert.audit.softmax_code.trials import Fault, Trial, Trials
from taylorcert.audit.subjects.callee import Failure
from taylorcert.audit.subjects.worker import Death
from taylorcert.exact.floats import FloatFormat

_LENGTHS = (3, 1025)
_LARGE = 200  # Beside such logits, a gradient need only be finite.


class Gradients:
    def __init__(self, trials: Trials, against: Comparison, fmt: FloatFormat) -> None:
        self._trials, self._against, self._model = trials, against, against.model
        self._inputs = Inputs(fmt, against.model.order)

    def plain(self) -> Fault | None:
        inputs = self._inputs
        batches = inputs.simple(), inputs.moderate(_LENGTHS), inputs.far_apart(_LENGTHS[:1])
        return self._search(chain(*batches))

    def masked(self) -> Fault | None:
        return self._search(self._inputs.masked(_LENGTHS))

    def _search(self, batches: Iterable[np.ndarray]) -> Fault | None:
        """A fault of one row, shrunk, or else one that needs its batch."""
        trials = (self._trials.run(batch) for batch in batches)
        failing = next((each for each in trials if not each.failure and self._check(each)), None)
        if failing is None:
            return None
        return self._trials.search(failing.given[:, None], self._check) or self._check(failing)

    def _check(self, forward: Trial) -> Fault | None:
        x, masked, against = forward.x, forward.x == MASK, self._against
        v = np.resize([1.0, -0.5, 0.25, -1.0, 0.75], x.shape)
        # A masked log-probability is -inf, so nothing that is finite depends on it.
        v[masked & against.logarithms] = 0
        try:
            gradient = self._trials.subject.gradient(forward.given, v.astype(forward.given.dtype))
        except Death:
            raise
        except Failure as failure:
            return Fault(f"{failure}, when differentiated", forward.given, masked, {"upstream": v})
        gradient = gradient.astype(np.float64)
        expected = self._model.pull_back(x, v, against.logarithms)
        # Another claim has a broken row's fault.
        rows = ~(against.broken(forward) | against.may_be_masked(x))[:, None]
        wrong = np.abs(gradient - expected) > self._allowed(x, v, forward.fmt)
        wrong &= (np.abs(x) < _LARGE).all(-1, keepdims=True, where=~masked)
        if self._model.anchor:  # At a tie for the maximum there is no derivative.
            wrong &= (x == x.max(-1, keepdims=True)).sum(-1, keepdims=True) == 1
        if masked.any():
            faults = {
                "has a NaN gradient behind a mask": ~np.isfinite(gradient),
                "sends gradient to a masked entry": masked & (gradient != 0),
                "has a wrong gradient beside a mask": wrong,
            }
        else:
            detail = "has a wrong gradient"
            if self._model.order and is_ordinary_backward(gradient, forward.result, v):
                detail = "uses the ordinary softmax's backward pass on a Taylor forward pass"
            faults = {"has a NaN or infinite gradient": ~np.isfinite(gradient), detail: wrong}
        shown = {"upstream": v, "gradient": gradient, "expected": expected}
        found = (forward.fault(where & rows, text, **shown) for text, where in faults.items())
        return next(filter(None, found), None)

    def _allowed(self, x: np.ndarray, v: np.ndarray, fmt: FloatFormat) -> np.ndarray | float:
        against = self._against
        if against.is_approximate:  # The slope of an approximation is rougher than its value.
            return np.inf if against.is_gross else 2 * against.slack(x.shape[-1]) ** 0.5 + 1e-3
        # A slope is a polynomial with no larger terms, and one more sum multiplies it.
        condition, p = self._model.condition(x), np.abs(self._model(x).p)
        size = condition * p * (condition * p).sum(-1, keepdims=True)
        if against.logarithms:
            size = condition**2 + size * np.abs(v).sum(-1, keepdims=True)
        # Autograd sends the rounding errors of the whole row to the maximum that was subtracted.
        size = size + (x == x.max(-1, keepdims=True)) * size.sum(-1, keepdims=True)
        return against.allowed(fmt) * (4 * size + 0.25)

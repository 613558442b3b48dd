"""Trying an input at other places in its array than the sweep does.

A sweep's arrays are long and ascending, so it misses the tail of a loop, a fault of one vector
lane, and a special value that spoils its neighbours. What is found here counts as the sweep's own
findings do, in the figures and in the claims.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from taylorcert.audit.exp_code.sweep import Runner
from taylorcert.audit.subjects.callee import Failure
from taylorcert.audit.subjects.worker import Death
from taylorcert.claims import Claim
from taylorcert.sweeps.findings import Point
from taylorcert.sweeps.floatline import Inputs, numpy_dtype, ordinals
from taylorcert.sweeps.references import ExponentialReference
from taylorcert.sweeps.sweep import Sweep, sweep

_TAILS = (1, 7, 63)  # Few, since a compiling framework pays for each length.
_EVERY_LENGTH = range(1, 71)
_LANES = 64
_ORDINARY = 128


class Placements:
    """`specials` are the infinities and the NaN about which something is claimed."""

    def __init__(
        self, run: Runner, inputs: Inputs, reference: ExponentialReference, specials: list[float]
    ) -> None:
        self._run, self._inputs, self._reference = run, inputs, reference
        lengths = _EVERY_LENGTH if run.is_c else _TAILS * 8
        self._calls = [*self._answered(_arrays(inputs, reference, specials, lengths))]
        self._x, self._y = np.hstack(self._calls)

    def at(self, x: float, right: float) -> float:
        """The result at a special value: a wrong one, if it is wrong in any place."""
        results = np.append(self._run.at(x), self._y[_same(self._x, x)])
        return float(results[_same(results, right).argmin()])

    def joined(self, found: Sweep) -> Sweep:
        """Raises a Failure where the place costs more than twice the sweep's error and 4 ulp."""
        error = found.relative.ceiling if found.relative else math.inf
        allowed = 2 * error + 2.0 ** (3 - self._inputs.fmt.precision)
        for placed in self._extremes():
            worst = placed.relative
            if worst and worst.ceiling > allowed and (place := self._place(worst.point)):
                x, y = worst.point
                usual = found.shown(self._run.at(x))
                detail = f"gives {found.shown(y)} {place}, but {usual} in other places"
                raise Failure(detail, np.array([x], numpy_dtype(self._inputs.fmt)))
            found = found.joined(placed)
        return found

    def located(self, claim: Claim, found: Sweep) -> Claim:
        """The claim, with the place of its counterexample if that matters."""
        example = claim.counterexample or {}
        if "result" not in example or "next x" in example:
            return claim
        specials = [self._x[~np.isfinite(self._x)], self._y[~np.isfinite(self._x)]]
        for point in [*found.witnesses(), *map(Point, *(each.tolist() for each in specials))]:
            x, y = found.example(point).values()
            if example["x"].startswith(x) and example["result"] == y:
                place = self._place(point)
                return replace(claim, counterexample=example | {"place": place}) if place else claim
        return claim

    def _place(self, point: Point) -> str | None:
        for x, y in self._calls:
            at = np.flatnonzero(_same(x, point.x) & _same(y, point.y))
            if len(at) and not _same(np.float64(self._run.at(point.x)), point.y):
                others = "equal" if _same(x, point.x).all() else "mixed"
                return f"at index {at[0]} of {len(x):,} {others} values"
        return None

    def _answered(self, arrays: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
        for x in arrays:
            try:
                yield np.array([x, self._run(x)], np.float64)
            except Failure as failure:
                # Python code that needs whole blocks may say so.
                is_refusal = str(failure).startswith("raises") and len(x) in _TAILS
                if isinstance(failure, Death) or not is_refusal:
                    raise

    def _extremes(self) -> Iterator[Sweep]:
        """Sweeps of each input's least result, and of its greatest."""
        finite = np.isfinite(self._x)
        block, which = np.unique(ordinals(self._x[finite], self._inputs.fmt), return_inverse=True)
        inputs = replace(self._inputs, blocks=[block], exhaustive=False)
        for extreme, start in ((np.minimum, np.inf), (np.maximum, -np.inf)):
            y = np.full(len(block), start)
            with np.errstate(invalid="ignore"):
                extreme.at(y, which, self._y[finite])
            yield _sweep_of(y, inputs, self._reference)


def _arrays(
    inputs: Inputs, reference: ExponentialReference, specials: list[float], lengths: Sequence[int]
) -> Iterator[np.ndarray]:
    """Ordinary values at each length. Then each unusual one in the tails, and in every lane."""
    random, dtype = np.random.default_rng(0), numpy_dtype(inputs.fmt)
    normal = reference.normal_from, reference.overflow_from
    low, high = np.clip(np.multiply(normal, 0.99), inputs.low, inputs.high)
    ordinary = np.linspace(low, high, _ORDINARY).astype(dtype)
    for length in lengths:
        yield random.choice(ordinary, length)
    # Just past each end of the range, where a clamp matters, and then where an exponent wraps.
    edges = [0.0, -math.inf, math.inf, *np.outer(normal, [1, 1.02, 1.1, 2, 4, 100]).flat]
    for value in [*np.unique(np.clip(edges, inputs.low, inputs.high)), *specials]:
        yield from (np.full(length, value, dtype) for length in _TAILS)
        mixed = random.choice(ordinary, _LANES * (_LANES + 1))
        mixed[:: _LANES + 1] = value
        yield mixed


def _sweep_of(results: np.ndarray, inputs: Inputs, reference: ExponentialReference) -> Sweep:
    return sweep(lambda x: results.astype(x.dtype), inputs, reference, threads=1)


def _same(values: np.ndarray | np.float64, value: float) -> np.ndarray:
    return np.isnan(values) if math.isnan(value) else values == value

"""Running the subject: on every input, at the edges of the format, and again where it failed."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np

from taylorcert.audit.subjects.callee import Failure
from taylorcert.audit.subjects.subject import Subject
from taylorcert.exact.floats import FloatFormat
from taylorcert.progress import Progress
from taylorcert.sweeps.findings import Point
from taylorcert.sweeps.floatline import BLOCK, Inputs, decimal, floats, numpy_dtype, ordinals
from taylorcert.sweeps.references import ExponentialReference
from taylorcert.sweeps.sweep import Sweep, sweep

_PARTS = 64  # Not halves: narrowing a hang costs a wait at each level.
_WHOLE = 64  # Values: a whole number of any vectors.


class Runner:
    """Calls the subject on one format. Whatever type it returns is rounded to that format."""

    def __init__(self, subject: Subject, reference: ExponentialReference) -> None:
        self._subject, self._reference = subject, reference
        self._fmt = reference.fmt
        self.is_c = subject.c_dtype is not None

    def __call__(self, x: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self._subject(x).astype(x.dtype, copy=False)

    def at(self, x: float) -> float:
        return float(self(np.full(_WHOLE, x, numpy_dtype(self._fmt)))[0])

    def sweep(self, inputs: Inputs, threads: int, progress: Progress) -> Sweep:
        """A sweep whose findings all came back when run again."""
        self._subject.widen(threads)
        found = sweep(self, inputs, self._reference, threads, progress)
        for point in found.witnesses():
            # The whole block again: vector code can round differently from its scalar tail.
            x = floats(inputs.block_of(point.x), self._fmt)
            at = np.searchsorted(ordinals(x, self._fmt), ordinals(point.x, self._fmt))
            again = float(self(x)[at])
            if not np.array_equal(again, point.y, equal_nan=True):
                results = f"{found.shown(point.y)}, then {found.shown(again)}"
                raise Failure(f"gives {results}, for the same input", x[at : at + 1])
        return found

    def lost_nan(self) -> Point | None:
        """A NaN, with its bits for x, whose result is a number."""
        for bits in _nans(self._fmt):
            with np.errstate(all="ignore"):
                y = self(bits.view(numpy_dtype(self._fmt)))
                at = np.isnan(y).argmin()
                if not np.isnan(y[at]):
                    return Point(int(bits[at]), float(y[at]))
        return None

    def edges(self, with_nan: bool) -> tuple[dict[str, str], ...]:
        """What it gives at 0 and at the ends of the format's range, inside the interval or not."""
        reference, fmt = self._reference, self._fmt
        subnormal, normal = reference.reaches(fmt.ulp(Fraction(0))), reference.normal_from
        finite = float(floats(ordinals([reference.overflow_from], fmt) - 1, fmt)[0])
        edges = []
        for name, x, correct in [
            ("mask", -math.inf, 0.0),
            ("first subnormal", subnormal, reference.rounded(subnormal)),
            ("first normal", normal, reference.rounded(normal)),
            ("zero", 0.0, 1.0),
            ("last finite", finite, reference.rounded(finite)),
            ("first overflow", reference.overflow_from, math.inf),
            ("infinity", math.inf, math.inf),
            *[("not a number", math.nan, math.nan)] * with_nan,
        ]:
            try:
                with self._subject.impatient():
                    result = decimal(self.at(x) + 0.0, fmt)
            except Failure as failure:
                result = f"no result: it {failure}"
            shown = {"x": decimal(x, fmt), "result": result, "correct": decimal(correct, fmt)}
            edges.append({"name": name, **shown})
        return tuple(edges)

    def narrowed(self, failure: Failure) -> np.ndarray:
        """As short a part of the input as still fails in the same way."""
        x = failure.x
        while len(x) > 1:
            parts = np.array_split(x, min(_PARTS, len(x)))
            part = next((each for each in parts if self._fails(each, failure)), None)
            if part is None:
                break
            x = part
        return x

    def _fails(self, x: np.ndarray, like: Failure) -> bool:
        with suppress(Failure), self._subject.impatient():
            try:
                self(x)
            except Failure as failure:
                return str(failure).split()[0] == str(like).split()[0]
        return False


def _nans(fmt: FloatFormat) -> Iterator[np.ndarray]:
    """The bits of every NaN, the usual one first. float64 has too many, and gets a sample."""
    sign, payloads = 2 ** (fmt.bits - 1), 2 ** (fmt.precision - 1)
    infinity, quiet, unsigned = sign - payloads, payloads // 2, f"uint{fmt.bits}"
    yield np.full(_WHOLE, infinity + quiet, unsigned)
    for base in (infinity, sign + infinity):
        if fmt.bits > 32:
            powers = 2 ** np.arange(fmt.precision - 1, dtype=unsigned)
            yield base + np.concatenate([powers, powers | quiet, 2 * powers - 1])
            continue
        for start in range(0, payloads, BLOCK):
            yield base + np.arange(start, min(start + BLOCK, payloads), dtype=unsigned).clip(1)

"""The inputs that a softmax is tried on, and the record of what it did with them.

Nearly every input is one row of three entries. So counterexamples are small as they stand, a fault
across rows cannot pass for a wrong value, and a compiling framework meets few shapes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from taylorcert.audit.subjects.subject import Subject
from taylorcert.exact.floats import FLOAT16, FLOAT32, FloatFormat
from taylorcert.sweeps.floatline import decimal, numpy_dtype

Rows = list[list[float]]
MASK = -np.inf
RAMP = np.linspace(-4, 4, 257).tolist()  # The maximum comes last, after any block of a kernel.
SQUARE: Rows = [[1, 0, 2], [0, 0, 1], [3, 1, -1]]
MASKED: Rows = [[1, 0, MASK], [MASK, 2, -1], [-3, MASK, -2], [MASK, 0, MASK], [-100, -99, MASK]]


def moderate(order: int | None) -> Rows:
    """Logits up to twice the order, where the last terms count and an odd order is negative."""
    random = np.random.default_rng(0)
    reach = 2 * max(order or 0, 4)
    rows: Rows = [[2, 1, 0], [5, 1, 0], [0, 0, 0], [-3, 0, 3], [-1, -2, -4], [0.5, -0.25, 0.125]]
    rows += [[sign * t * reach / 8, 0, 1] for t in range(1, 9) for sign in (1, -1)]
    rows += [[-t * reach / 4, t * reach / 4, t * reach / 4 + 1] for t in range(1, 5)]
    return [*rows, *(random.integers(-32, 33, (24, 3)) / 8).tolist(), [1.5], RAMP]


def cancelling(order: int | None) -> Rows:
    """Logits around x_n*, where the terms of the polynomial cancel."""
    grid = np.linspace(0, -0.5 * (order or 16) - 2, 65)[1:].tolist()
    return [[x, 0, 1] for x in grid]


def large(fmt: FloatFormat) -> Rows:
    """In rising size, so that the first failure is the smallest."""
    sizes = [16, 32, 100, 300, 1000, 2e4] + ([] if fmt is FLOAT16 else [1e6, 1e10, 1e20, 1e30])
    return [row for s in sizes for row in ([s, 0, 1], [s, s, s - 1], [-s, -s - 1, -s - 2])]


@dataclass(frozen=True)
class Trial:
    """One call. `x` and `result` are 2-D and widened to float64."""

    fmt: FloatFormat
    x: np.ndarray
    result: np.ndarray

    @property
    def finite(self) -> bool:
        return bool(np.isfinite(self.result).all())

    def example(self, **arrays: np.ndarray) -> dict[str, Any]:
        """A counterexample: the input, and by default the result. The last two arrays disagree."""
        arrays = arrays or {"result": self.result}
        example = input_example(self.x, self.fmt)
        if self.x.size < len(RAMP):
            return example | {name: listed(array) for name, array in arrays.items()}
        *_, first, last = np.ones_like(self.x), *arrays.values()
        at = int(np.nan_to_num(np.abs(first / last - 1), nan=np.inf).argmax())
        return example | {f"{name}[0][{at}]": listed(a[0, at]) for name, a in arrays.items()}


def input_example(x: np.ndarray, fmt: FloatFormat) -> dict[str, Any]:
    text = listed(x, fmt) if x.size < len(RAMP) else f"[linspace(-4, 4, {len(RAMP)})]"
    return {"x": text, "dtype": fmt.name}


def listed(array: np.ndarray, fmt: FloatFormat | None = None) -> str:
    """As nested lists: to seven digits, or so that it reads back exactly in `fmt`."""
    if array.ndim:
        return f"[{', '.join(listed(each, fmt) for each in array)}]"
    return decimal(float(array), fmt) if fmt else f"{float(array) + 0.0:.7g}"


class Trials:
    """Calls the function, and keeps the first call that changed its input."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.overwritten: Trial | None = None  # Its result is what the input became.

    def batch(self, rows: Rows, fmt: FloatFormat) -> Trial:
        x = np.array(rows, np.float64).astype(numpy_dtype(fmt))
        result, argument = self.subject.watch(x)
        if argument.tobytes() != x.tobytes() and not self.overwritten:
            self.overwritten = Trial(fmt, x.astype(np.float64), argument.astype(np.float64))
        return Trial(fmt, x.astype(np.float64), result.astype(np.float64))

    def singly(self, rows: Rows, fmt: FloatFormat) -> Iterator[Trial]:
        return (self.batch([row], fmt) for row in rows)

    def gradient(self, rows: Rows, v: np.ndarray) -> Trial:
        """A trial whose result is the gradient of sum(v · probabilities), in float32."""
        x = np.array(rows, np.float32)
        gradient = self.subject.gradient(x, v.astype(np.float32))
        return Trial(FLOAT32, x.astype(np.float64), gradient.astype(np.float64))

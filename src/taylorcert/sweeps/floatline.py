"""The floats of a format in ascending order, and the blocks of them that a sweep visits.

A float's *ordinal* is its place in that order: +0 is 0, -0 is -1, and neighbours differ by 1.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import ml_dtypes
import numpy as np

from taylorcert.exact.floats import FloatFormat, short_hex

BLOCK = 2**18  # Floats per call: enough to hide Python's overhead, few enough to stay in cache.
SAMPLES = 2**16  # Of float64, which has too many values to visit.
_RUN = 4  # Samples come in runs of neighbours, because rounding errors step down between those.

Block = range | np.ndarray  # Ascending ordinals. A range keeps to one sign.


def numpy_dtype(fmt: FloatFormat) -> np.dtype:
    return np.dtype(ml_dtypes.bfloat16 if fmt.name == "bfloat16" else fmt.name)


def ordinals(values: object, fmt: FloatFormat) -> np.ndarray:
    """The ordinal of each of `values`, which the format holds exactly.

    >>> from taylorcert.exact.floats import FLOAT16
    >>> ordinals([-(2.0**-24), -0.0, 0.0, 1.0], FLOAT16).tolist()
    [-2, -1, 0, 15360]
    """
    bits = np.asarray(values, numpy_dtype(fmt)).view(f"int{fmt.bits}")
    return _flip_negatives(bits, fmt).astype(np.int64)


def floats(block: Block, fmt: FloatFormat) -> np.ndarray:
    """A new array of the floats that have these ordinals."""
    integer = f"int{fmt.bits}"
    if not isinstance(block, range):
        bits = _flip_negatives(block.astype(integer), fmt)
    elif block.start >= 0:
        bits = block.start + _counting(integer)[: len(block)]
    else:
        bits = (block.start ^ (2 ** (fmt.bits - 1) - 1)) - _counting(integer)[: len(block)]
    return bits.view(numpy_dtype(fmt))


def _flip_negatives(bits: np.ndarray, fmt: FloatFormat) -> np.ndarray:
    return np.where(bits < 0, bits ^ (2 ** (fmt.bits - 1) - 1), bits)


@cache
def _counting(integer: str) -> np.ndarray:
    return np.arange(min(BLOCK, np.iinfo(integer).max), dtype=integer)


@dataclass(frozen=True)
class Inputs:
    """The finite floats from `low` to `high`: all of them, or a fixed sample of float64."""

    fmt: FloatFormat
    low: float
    high: float
    blocks: list[Block]
    exhaustive: bool

    @classmethod
    def between(
        cls,
        fmt: FloatFormat,
        low: float,
        high: float,
        landmarks: Iterable[float] = (),
        samples: int = SAMPLES,
    ) -> "Inputs":
        """Both zeros count. A sample takes in the neighbours of every landmark."""
        low, high = max(low, -fmt.largest), min(high, fmt.largest)
        first, last = ordinals([low or -0.0, high or 0.0], fmt).tolist()
        if fmt.bits > 32 and last - first >= samples:
            sample = _sample(fmt, low, high, landmarks, samples)
            return cls(fmt, low, high, [np.unique(sample.clip(first, last))], exhaustive=False)
        starts = range(first - first % BLOCK, last + 1, BLOCK)
        blocks: list[Block] = [range(max(s, first), min(s + BLOCK, last + 1)) for s in starts]
        return cls(fmt, low, high, blocks, exhaustive=True)

    @property
    def count(self) -> int:
        return sum(map(len, self.blocks))

    def block_of(self, x: float) -> Block:
        ordinal = int(ordinals(x, self.fmt))
        return next(block for block in self.blocks if ordinal <= block[-1])


def _sample(
    fmt: FloatFormat, low: float, high: float, landmarks: Iterable[float], samples: int
) -> np.ndarray:
    generator = np.random.default_rng(0)
    share = samples // _RUN // 4
    first, last = ordinals([low, high], fmt).tolist()
    centres = [
        ordinals([low, high, *(x for x in [0.0, *landmarks] if low <= x <= high)], fmt),
        generator.integers(min(first, last), max(first, last), share, endpoint=True),
    ]
    # Evenly by value too: over all, where exp is in range, and where softmax needs it.
    for reach in (math.inf, 1100.0, 20.0):
        left, right = max(low, -reach), min(high, reach)
        t = generator.random(share if left < right else 0)
        centres.append(ordinals((1 - t) * left + t * right, fmt))
    return (np.concatenate(centres)[:, None] + np.arange(-_RUN // 2, _RUN // 2)).ravel()


def decimal(value: float, fmt: FloatFormat) -> str:
    """A short decimal that is `value`, or at least rounds back to it in the format."""
    text = f"{value:.9g}"
    if not math.isfinite(value) or Fraction(text) == value:
        return text
    dtype = numpy_dtype(fmt)
    with np.errstate(over="ignore"):
        for digits in range(5, 18):
            text = f"{value:.{digits}g}"
            if float(dtype.type(float(text))) == value:
                break
    return text


def shown(value: float, fmt: FloatFormat) -> str:
    """The decimal, followed by the exact hex form where the decimal is not exact.

    >>> from taylorcert.exact.floats import FLOAT32
    >>> shown(-3.5, FLOAT32), shown(float.fromhex("-0x1.48df2ap+3"), FLOAT32)
    ('-3.5', '-10.277242 (-0x1.48df2ap+3)')
    """
    text = decimal(value, fmt)
    if not math.isfinite(value) or Fraction(text) == value:
        return text
    return f"{text} ({short_hex(value)})"

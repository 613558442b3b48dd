"""The rows that a softmax is tried on. They come from a fixed seed, and the short ones first.

Kernels go wrong at the edges of their vectors and blocks. So each family of rows is made at every
length in LENGTHS, and moves its feature along the row: through every place in a short row, and the
start, middle and tail of a long one. All families share one shape at each length, so that a
compiling framework meets few.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from taylorcert.audit.softmax_code.reference import MASK
from taylorcert.exact.floats import FLOAT16, FloatFormat
from taylorcert.sweeps.floatline import numpy_dtype

_SHORT, _VOCABULARY = 70, 50257
_AROUND_POWERS = [2**k + step for k in range(7, 14) for step in (-1, 0, 1)]
# A kernel that is chosen by the next power of two is otherwise met only full, or half full.
_BETWEEN_POWERS = [100, 197, 384, 800, 1500, 3000, 7000]
_LONGER = sorted(_AROUND_POWERS + _BETWEEN_POWERS)
LENGTHS = (*range(1, _SHORT + 1), *_LONGER, _VOCABULARY, 2**16 + 1)
# Here a feature visits every lane of 256, and every warp of a block of 1,024 threads.
_STEPS = {256: 1, 1024: 31}
# For the other types. No row has more than 65,504 entries, whose sum float16 could not hold.
FEW_LENGTHS = (3, 8, 67, 257)
LONG_LENGTHS = (4097, _VOCABULARY)

Rows = Sequence[Sequence[float]]
Generator = np.random.Generator
_Maker = Callable[[Generator, int, int], np.ndarray]  # Given the length and the row's number.

SQUARE: Rows = [[1, 0, 2], [0, 0, 1], [3, 1, -1]]


def is_one_of_many(batch: np.ndarray) -> bool:
    """Whether this shape is among the many that a framework may compile in a quicker way."""
    rows, length = batch.shape
    return (
        batch.dtype == np.float32
        and rows > 1
        and length < _VOCABULARY
        and length not in FEW_LENGTHS
    )


class Inputs:
    """Batches of one format, for the ordinary softmax or a Taylor softmax of `order`."""

    def __init__(self, fmt: FloatFormat, order: int | None) -> None:
        self._fmt, self._order = fmt, order
        # Out to here the last terms count, and an odd order goes negative.
        self._reach = 2 * max(order or 0, 4)
        self._sizes = [16, 32, 100, 300, 1000, 2e4] + [1e6, 1e10, 1e20] * (fmt is not FLOAT16)

    def typed(self, rows: ArrayLike) -> np.ndarray:
        return np.array(rows, np.float64).astype(numpy_dtype(self._fmt))

    def singly(self, rows: Rows) -> list[np.ndarray]:
        return [self.typed([row]) for row in rows]

    def simple(self) -> list[np.ndarray]:
        """Single rows, in which a fault is easy to read and to name."""
        steps = [t * self._reach / 8 for t in range(1, 9)]
        rows: Rows = [
            *([2, 1, 0], [5, 1, 0], [0, 0, 0], [-3, 0, 3], [-1, -2, -4], [0.5, -0.25, 0.125]),
            *([sign * t, 0, 1] for t in steps for sign in (1, -1)),
            *([-t, t, t + 1] for t in steps[1::2]),
        ]
        return self.singly(rows)

    def cancelling(self) -> list[np.ndarray]:
        """Logits around x_n*, where the terms of the polynomial cancel."""
        grid = np.linspace(0, -0.5 * (self._order or 16) - 2, 65)[1:]
        return self.singly([[x, 0, 1] for x in grid])

    def moderate(self, lengths: Sequence[int]) -> Iterator[np.ndarray]:
        return self._batches(lengths, self._peaked, self._textured)

    def tall(self) -> np.ndarray:
        """More rows than any block of them."""
        return self.typed(np.random.default_rng(0).normal(0, 2, (2**12 + 3, 3)))

    def large(self, lengths: Sequence[int]) -> Iterator[np.ndarray]:
        for s in self._sizes:
            yield from self.singly(
                [[s, 0, 1], [0, s, 1], [s, s, s - 1], [-s, -s - 1, -s - 2], [0, -s, 1]]
            )
        if self._fmt is not FLOAT16:
            yield from self.singly([[1e30, 0, 1], [1e30] * 3])
        yield from self.far_apart(lengths)
        if self._order is None:
            # As attention code masks.
            yield from self.singly([[-self._fmt.largest, 0, 1], [1, -self._fmt.largest, 20]])
            yield self._ladder()

    def far_apart(self, lengths: Sequence[int]) -> Iterator[np.ndarray]:
        return self._batches(lengths, self._outlying, self._displaced)

    def masked(self, lengths: Sequence[int]) -> Iterator[np.ndarray]:
        yield from self.singly([[1, 0, MASK], [MASK, 2, -1], [-3, MASK, -2], [MASK, 0, MASK]])
        yield from self._batches([n for n in lengths if n > 1], _masked_start, _masked_blocks)

    def masked_and_low(self) -> list[np.ndarray]:
        """A finite stand-in for -inf outweighs these logits."""
        return self.singly([[-s, 1 - s, MASK] for s in self._sizes if s <= 1e10])

    def with_nan(self, lengths: Sequence[int]) -> Iterator[np.ndarray]:
        return self._batches(lengths, _with_nan, _with_hidden_nan)

    def _batches(self, lengths: Sequence[int], *makers: _Maker) -> Iterator[np.ndarray]:
        for length in lengths:
            random = np.random.default_rng(length)
            count = len(_places(length))
            rows = [make(random, length, i) for i in range(count) for make in makers]
            # Sometimes one more, so that every remainder of a tile of rows occurs.
            yield self.typed(rows + rows[:1] * (length <= _SHORT and length // 4 % 2))

    def _ladder(self) -> np.ndarray:
        """Flat rows at each level where exp or a sum leaves a format, then gaps of those sizes.

        A shortcut that skips the maximum, or an exponent that wraps, can fail in a narrow band.
        """
        sizes = np.concatenate([np.arange(1, 110), np.arange(700, 750)])[:, None]
        gaps = -sizes - np.linspace(0, 1, 128)
        gaps[:, 0] = 0
        return self.typed(np.vstack([sizes + 0 * gaps, -sizes + 0 * gaps, gaps]))

    def _peaked(self, random: Generator, length: int, i: int) -> np.ndarray:
        """The maximum holds about half the probability, so that a sum which misses it shows."""
        if i == 1 and length > _SHORT:  # A narrow sum loses this tail, even a block at a time.
            return np.append(math.log(25 * length), np.zeros(length - 1))
        row = random.normal(0, 1.5, length)
        row[_places(length)[i]] = max(row.max(), math.log(length)) + random.uniform(0, 2)
        return row

    def _textured(self, random: Generator, length: int, i: int) -> np.ndarray:
        noise, level = random.normal(size=length), random.uniform(-3, 3)
        spread = random.uniform(-self._reach, self._reach, length)
        match i % 8:
            case 0:  # Flat: every addition rounds the same way, and the sum is at its largest.
                return np.full(length, level)
            case 1:  # Low, so that padding with zeros outweighs it.
                return noise / 4 - 6
            case 2:  # Down to float32's underflow, through every entry of a table.
                return spread if self._order else random.uniform(-84, 2, length)
            case 3:  # A running maximum changes at every step.
                return np.sort(spread)
            case 4:  # Near ties.
                return level + noise * 10 ** random.uniform(-5, -1)
            case 5:  # Exact ties at the maximum.
                return np.minimum(noise, 0) * 2 + level
            case 6:
                return np.sort(spread)[::-1]
        return spread

    def _outlying(self, random: Generator, length: int, i: int) -> np.ndarray:
        """exp overflows in every type, unless the search for the maximum finds this entry."""
        row = random.normal(0, 2, length)
        row[_places(length)[i]] = random.uniform(800, 2000)
        return row

    def _displaced(self, random: Generator, length: int, i: int) -> np.ndarray:
        row = random.normal(0, 2, length)
        match i % 6:
            case 0:  # Far below a maximum that starts at 0, or that padding joins.
                return row - (30 if self._order else 900)
            case 1:
                return row + 900
            case 2:  # Each block dwarfs the one before it, or the one after it.
                return row + np.linspace(0, 3000, length)
            case 3:
                return row + np.linspace(3000, 0, length)
            case 4:  # A finite mask.
                return np.where(_block(random, length), -1e4, row)
        return np.where(_block(random, length), row + random.uniform(20, 200), row)


@cache
def _places(length: int) -> list[int]:
    """Where a feature goes in each row of this length."""
    if length <= _SHORT:
        return [i % length for i in range(max(length, 8))]
    last_power = 2 ** ((length - 1).bit_length() - 1)
    edges = [length - 1, 0, length // 2, length - 2, last_power - 1, last_power]
    if length in _STEPS:
        return [*edges, *range(1, length, _STEPS[length])]
    anywhere = np.random.default_rng(length).integers(length, size=2).tolist()
    return edges + anywhere if length < _VOCABULARY else edges[:3]


def _block(random: Generator, length: int) -> np.ndarray:
    """Some neighbouring entries, but never all."""
    size = random.integers(1, length) if length > 1 else 0
    start = random.integers(length - size + 1)
    return (np.arange(length) >= start) & (np.arange(length) < start + size)


def _masked_start(random: Generator, length: int, i: int) -> np.ndarray:
    """As left padding is. A running maximum is then still -inf after whole blocks."""
    row = random.normal(-2, 2, length)
    row[: _places(length)[i] or 1] = MASK
    return row


def _masked_blocks(random: Generator, length: int, i: int) -> np.ndarray:
    at, kept = np.arange(length), int(random.integers(length))
    masks = [
        (at > 0) & (at < length - 1),
        at > min(kept, length - 2),  # As a causal mask is.
        (random.random(length) < 0.5) & (at != kept),
        at != kept,
        _block(random, length),
        at == length - 1,
        at % 4 == kept % 4,  # One lane of a vector.
        at == kept,
    ]
    return np.where(masks[i % len(masks)], MASK, random.normal(-2, 2, length))


def _with_nan(random: Generator, length: int, i: int) -> np.ndarray:
    row = random.normal(0, 2, length)
    row[_places(length)[i]] = math.nan
    return row


def _with_hidden_nan(random: Generator, length: int, i: int) -> np.ndarray:
    """Code that skips masked or negligible blocks can skip a NaN with them."""
    row = random.normal(0, 2, length)
    if i % 3 == 0:
        row[:] = MASK
    row[random.integers(length)] = 1000 if i % 3 == 1 else 1
    row[_places(length)[i]] = -math.nan  # The sign that x86 gives to inf - inf.
    return row

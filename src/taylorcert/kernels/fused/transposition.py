"""Turning a few short rows on their side and back, so that each lane can have a row to itself.

Riffling the two halves of an array log₂(rows) times transposes it, and each vector of a riffle
comes from just two others. That is one instruction, as long as no element has to leave its *block*:
a whole vector with AVX-512, and 16 bytes without. So each block of lanes turns its own rows.
"""

from collections.abc import Callable

from taylorcert.kernels.fused import cpu
from taylorcert.kernels.fused.memory import Memory
from taylorcert.kernels.fused.simd import Value, counting, joined


def copy_turned(
    rows: Memory, start: Value, columns: Memory, lanes: int, classes: Value, back: bool
) -> None:
    """For any number of classes, an element at a time."""
    with counting(start.filled(0), classes) as k:
        for lane in range(lanes):
            row, column = (rows, start + classes * lane + k), (columns, k * lanes + lane)
            (source, here), (target, there) = (column, row) if back else (row, column)
            target.store_raw(there, source.load_raw(here, 1))


def to_columns(rows: Memory, start: Value, columns: Memory, lanes: int, classes: int) -> None:
    block = _block(rows, lanes)
    half, firsts = block * classes // 2, range(0, lanes, block)
    vectors = [
        joined([rows.load_raw(start + (first * classes + k * block), block) for first in firsts])
        for k in range(classes)
    ]
    for k, vector in enumerate(_repeatedly(vectors, block, lambda at: at // 2 + at % 2 * half)):
        columns.store_raw(start.filled(k * lanes), vector)


def to_rows(rows: Memory, start: Value, columns: Memory, lanes: int, classes: int) -> None:
    block = _block(rows, lanes)
    half = block * classes // 2
    vectors = [columns.load_raw(start.filled(k * lanes), lanes) for k in range(classes)]
    vectors = _repeatedly(vectors, block, lambda at: at % half * 2 + at // half)
    for first in range(0, lanes, block):
        for k, vector in enumerate(vectors):
            part = vector.shuffled(range(first, first + block))
            rows.store_raw(start + (first * classes + k * block), part)


def _block(rows: Memory, lanes: int) -> int:
    return lanes if cpu.has_avx512() else min(lanes, 16 // rows.itemsize)


def _repeatedly(vectors: list[Value], block: int, source: Callable[[int], int]) -> list[Value]:
    """In each block's array, move element `source(at)` to place `at`, log₂(block) times."""
    lanes = vectors[0].lanes
    for _ in range(block.bit_length() - 1):
        moved = []
        for k in range(len(vectors)):
            picks = [divmod(source(k * block + lane), block) for lane in range(block)]
            low, high = min(picks)[0], max(picks)[0]
            chosen = [lane if vector == low else lanes + lane for vector, lane in picks]
            every = [first + lane for first in range(0, lanes, block) for lane in chosen]
            moved.append(vectors[low].mixed(vectors[high], every))
        vectors = moved
    return vectors

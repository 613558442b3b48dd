"""Turning a few short rows on their side and back, so that each lane can have a row to itself.

Riffling the two halves of an array log₂(rows) times transposes it, and each vector of a riffle
comes from just two others: one instruction on most CPUs.
"""

from collections.abc import Callable

from taylorcert.kernels.fused.memory import Memory
from taylorcert.kernels.fused.simd import Value


def to_columns(rows: Memory, start: Value, columns: Memory, lanes: int, classes: int) -> None:
    half = lanes * classes // 2
    vectors = [rows.load_raw(start + k * lanes, lanes) for k in range(classes)]
    for k, vector in enumerate(_repeatedly(vectors, lambda at: at // 2 + at % 2 * half)):
        columns.store_raw(start.filled(k * lanes), vector)


def to_rows(rows: Memory, start: Value, columns: Memory, lanes: int, classes: int) -> None:
    half = lanes * classes // 2
    vectors = [columns.load_raw(start.filled(k * lanes), lanes) for k in range(classes)]
    for k, vector in enumerate(_repeatedly(vectors, lambda at: at % half * 2 + at // half)):
        rows.store_raw(start + k * lanes, vector)


def _repeatedly(vectors: list[Value], source: Callable[[int], int]) -> list[Value]:
    """Move element `source(at)` to place `at`, log₂(lanes) times."""
    lanes = vectors[0].lanes
    for _ in range(lanes.bit_length() - 1):
        moved = []
        for k in range(len(vectors)):
            picks = [divmod(source(k * lanes + lane), lanes) for lane in range(lanes)]
            low, high = min(picks)[0], max(picks)[0]
            chosen = [lane if vector == low else lanes + lane for vector, lane in picks]
            moved.append(vectors[low].mixed(vectors[high], chosen))
        vectors = moved
    return vectors

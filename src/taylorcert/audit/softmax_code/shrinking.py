"""Making a failing row short and plain, by delta debugging within a budget."""

from collections.abc import Callable, Iterator

import numpy as np

_MAX_CALLS, _MAX_ENTRIES = 400, 2**20
_MAX_LENGTHS = 16  # A compiling framework pays for each.


def shrunk(
    row: np.ndarray, fails: Callable[[np.ndarray], bool], steps: int = _MAX_CALLS
) -> np.ndarray:
    """The last row on which `fails` was true, after at most `steps` improvements."""
    calls, entries, lengths, tried = 0, 0, set[int](), {row.tobytes()}
    for _ in range(steps):
        for candidate in _simpler(row):
            is_costly = len(lengths) >= _MAX_LENGTHS and len(candidate) not in {*lengths, len(row)}
            if candidate.tobytes() in tried or is_costly:
                continue
            calls, entries = calls + 1, entries + len(candidate)
            if calls > _MAX_CALLS or entries > _MAX_ENTRIES:
                return row
            tried.add(candidate.tobytes())
            lengths.add(len(candidate))
            if fails(candidate):
                row = candidate
                break
        else:
            break
    return row


def _simpler(row: np.ndarray) -> Iterator[np.ndarray]:
    """Each is shorter, or has more zeros, fewer distinct values or fewer digits. Boldest first."""
    wide, size = row.astype(np.float64), len(row)
    finite = np.isfinite(wide)
    usual = np.round(np.median(wide[finite])) if finite.any() else 0.0
    ordinary = finite & (np.abs(wide - usual) < 16)

    def changed(where: np.ndarray, value: np.ndarray | float) -> np.ndarray:
        return (np.where(where, value, wide) + 0.0).astype(row.dtype)

    for where in (finite, ordinary, ordinary & (wide < wide[finite].max(initial=-np.inf))):
        yield changed(where, 0.0)
        yield changed(where & (wide != 0), usual)
    for part in _parts(size, 8 if size > 16 else size):
        if not part.all():
            yield row[~part]
    yield changed(finite, np.round(wide))
    for part in _parts(size, size):
        yield changed(part & finite, 0.0)
    for digits in range(1, 7):
        yield changed(finite & (np.abs(wide) < 1e9), np.round(wide, digits))


def _parts(size: int, finest: int) -> Iterator[np.ndarray]:
    """Halves, then quarters and so on, from the tail."""
    count = 1
    while count < min(finest, 128):
        count = min(2 * count, size)
        number = np.arange(size) * count // size
        yield from (number == each for each in reversed(range(count)))

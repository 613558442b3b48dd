"""Lattice points near a target in the sense of least squares: Babai's rounding, many at once."""

import numpy as np

_AROUND = np.array([0.0, -1.0, 1.0])


def near_points(
    basis: np.ndarray, centre: np.ndarray, target: np.ndarray, width: int
) -> np.ndarray:
    """Up to `width` rows of integers z for which basis·(z - centre) is near `target`."""
    count = len(centre)
    triangle = np.asarray(np.linalg.qr(np.column_stack([basis, target]), mode="r"))
    # Each row holds the integers chosen so far from the right, and the residual left of them.
    rows = (triangle[:count, count] + triangle[:count, :count] @ centre)[None, :]
    distances = np.zeros(1)
    for j in reversed(range(count)):
        length = triangle[j, j]
        real = rows[:, j] / length
        whole = np.rint(real)
        # Along a short vector the neighbours are as good as equal, and would crowd out the rest.
        if length**2 * 64 > distances[0]:
            options = whole[:, None] + _AROUND
            costs = (distances[:, None] + ((options - real[:, None]) * length) ** 2).ravel()
            kept = costs.argsort(kind="stable")[:width]
            rows, whole, distances = rows[kept // len(_AROUND)], options.ravel()[kept], costs[kept]
        rows[:, :j] -= whole[:, None] * triangle[:j, j]
        rows[:, j] = whole
    return rows[np.isfinite(rows).all(axis=1)]

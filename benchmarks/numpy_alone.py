"""`taylor_softmax` in a process without torch, where threads must be woken for each call."""

import numpy as np
from harness import SHAPES, best_times, duration, print_table, ratio

import taylorcert as tc


def row(shape):
    x = np.random.default_rng(0).normal(0, 3, shape).astype(np.float32)

    def plain():
        weights = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x / 24)))
        return weights / weights.sum(-1, keepdims=True)

    np.testing.assert_allclose(tc.taylor_softmax(x, 4), plain(), rtol=1e-4)
    times = ours, peer, copy = best_times(lambda: tc.taylor_softmax(x, 4), plain, x.copy)
    return shape, *map(duration, times), ratio(peer / ours), ratio(ours / copy)


if __name__ == "__main__":
    header = ["shape", "ours", "NumPy Horner", "copy", "Horner ÷ ours", "ours ÷ copy"]
    print_table("taylor_softmax at order 4, without torch loaded", header, map(row, SHAPES))

"""Check on every float32 that the monotone `taylor_exp` is positive and never steps down.

Usage: python scripts/sweep_monotone.py [ORDER…]     (default: every even order from 2 to 64)
"""

import sys

import numpy as np

import taylorcert as tc

CHUNK = 1 << 20
INFINITY, SIGN = 0x7F800000, 0x80000000


def ascending_chunks():
    """Every float32 from -inf to +inf, both zeros included."""
    for stop in range(INFINITY + 1, 0, -CHUNK):
        bits = np.arange(SIGN + stop - 1, SIGN + max(stop - CHUNK, 0) - 1, -1, dtype=np.uint32)
        yield bits.view(np.float32)
    for start in range(0, INFINITY + 1, CHUNK):
        yield np.arange(start, min(start + CHUNK, INFINITY + 1), dtype=np.uint32).view(np.float32)


def sweep(function, chunks):
    """The number of inputs, of steps down or NaNs, and the least result."""
    inputs, faults, least, last = 0, 0, np.inf, -np.inf
    for x in chunks:
        y = function(x)
        faults += y.size - np.count_nonzero(y[1:] >= y[:-1]) - int(y[0] >= last)
        inputs, least, last = inputs + y.size, min(least, y.min()), y[-1]
    return inputs, faults, least


def main(orders):
    holds = True
    for order in orders:
        inputs, faults, least = sweep(
            lambda x, order=order: tc.taylor_exp(x, order, monotone=True), ascending_chunks()
        )
        print(f"order {order}: {inputs:,} inputs, {faults} steps down, least {least!s}", flush=True)
        holds &= faults == 0 and least > 0
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main([int(each) for each in sys.argv[1:]] or range(2, 65, 2)))

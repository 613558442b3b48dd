"""Five designs of softmax. Each is right as it stands, and has named mutations that break it.

`design()` is the right function, and `design("name")` a mutant. None goes wrong in a way that is
special to the audit's inputs.
"""

from math import factorial

import ml_dtypes
import numpy as np

MASK = -np.inf
MUTANTS = []  # Pairs of a design and a mutation's name.


def mutations(*names):
    def register(design):
        MUTANTS.extend((design, name) for name in names)
        return design

    return register


def total(w):
    return w.sum(-1, keepdims=True)


def top(x):
    return x.max(-1, keepdims=True)


def padded(x, multiple, value):
    return np.pad(x, [(0, 0), (0, -x.shape[1] % multiple)], constant_values=value)


@mutations(
    *(
        "no shift",
        "shift by first",
        "shift by mean",
        "shift by largest size",
        "maximum starts at 0",
    ),
    *("maximum starts at -1e9", "maximum skips tail", "maximum skips a lane", "sum skips tail"),
    *("pads with 0", "pads long rows with 0", "mask is -1e4", "mask is -1e9", "epsilon in sum"),
    *("logits in bfloat16", "clips logits", "clamps gaps", "drops small weights", "narrow sum"),
    *("narrow lanes", "NaN to 0", "NaN is a mask", "NaN left out", "uniform if sum is bad"),
    *("rough reciprocal", "batch maximum", "ties counted once", "stops at 32768", "last rows"),
    *("maximum skips a far lane", "odd tile of rows", "one length class", "no shift below 85"),
    "ignores strides",
)
def vectorised(bug=None):
    def softmax(x):
        z, n = x.astype(np.float64), x.shape[1]
        z = {
            "mask is -1e4": lambda: np.where(z == MASK, -1e4, z),
            "mask is -1e9": lambda: np.where(z == MASK, -1e9, z),
            "logits in bfloat16": lambda: z.astype(ml_dtypes.bfloat16).astype(float),
            "clips logits": lambda: np.minimum(z, 80),
            "ignores strides": lambda: z.ravel("K").reshape(z.shape),
            "NaN is a mask": lambda: np.where(np.isnan(z), MASK, z),
        }.get(bug, lambda: z)()
        is_zero_padded = bug == "pads with 0" or (bug == "pads long rows with 0" and n > 1024)
        z = padded(z, 8, 0 if is_zero_padded else MASK)
        seen = np.isfinite(z)
        shift = {
            "no shift": lambda: 0,
            "shift by first": lambda: np.take_along_axis(z, seen.argmax(-1)[:, None], -1),
            "shift by mean": lambda: total(np.where(seen, z, 0)) / total(seen),
            "shift by largest size": lambda: top(np.where(seen, np.abs(z), 0)),
            "maximum starts at 0": lambda: np.maximum(top(z), 0),
            "maximum starts at -1e9": lambda: np.maximum(top(z), -1e9),
            "maximum skips tail": lambda: np.maximum(top(z[:, : n // 8 * 8 or n]), top(z) - 750),
            "maximum skips a lane": lambda: top(
                np.where(np.arange(z.shape[1]) % 16 == 13, top(z) - 750, z)
            ),
            "maximum skips a far lane": lambda: top(
                np.where(np.arange(z.shape[1]) % 256 == 95, top(z) - 750, z)
            ),
            "no shift below 85": lambda: np.where((top(z) > 0) & (top(z) < 85), 0, top(z)),
            "batch maximum": lambda: np.nanmax(z),
            "NaN left out": lambda: np.nanmax(z, -1, keepdims=True),
        }.get(bug, lambda: top(z))()
        gap = z - shift
        w = np.exp(np.where(seen, np.maximum(gap, -50), z) if bug == "clamps gaps" else gap)
        w = np.where(gap < -20, 0, w) if bug == "drops small weights" else w
        narrow = w.astype(x.dtype)
        s = {
            "sum skips tail": lambda: total(w[:, : n // 32 * 32 or n]),
            "epsilon in sum": lambda: total(w) + 1e-5,
            "narrow sum": lambda: narrow.cumsum(-1, x.dtype)[:, -1:],
            "narrow lanes": lambda: total(narrow.reshape(len(x), -1, 8).cumsum(1, x.dtype)[:, -1]),
            "NaN left out": lambda: np.nansum(w, -1, keepdims=True),
            "rough reciprocal": lambda: total(w) * (1 + 2.0**-13 * np.sin(total(w) - 1)),
            "ties counted once": lambda: 1 + total(np.where(gap == 0, 0, w)),
            "one length class": lambda: total(w[:, : 768 if 768 < n <= 1000 else n]),
            "no shift below 85": lambda: np.where(total(w) > 3.4e38, np.inf, total(w)),
            "stops at 32768": lambda: total(w[:, :32768]),
        }.get(bug, lambda: total(w))()
        p = (w / s)[:, :n]
        p = np.nan_to_num(p) if bug == "NaN to 0" else p
        p = np.where(s > 0, p, 1 / n) if bug == "uniform if sum is bad" else p
        if bug == "last rows":
            p[1024:] = 0
        if bug == "odd tile of rows" and len(p) % 8 == 5:
            p[-1] = p[-2]
        return p.astype(x.dtype)

    return softmax


@mutations(
    *("masked block", "no rescaling", "drops last block", "tail overlaps", "skips faint blocks"),
    *("sums in input type", "two levels at most", "stale padding", "maximum of first blocks"),
)
def blocked(bug=None, size=64):
    """Each block has its own maximum and sum, and these are then merged."""

    def softmax(x):
        z, n = x.astype(np.float64), x.shape[1]
        blocks = padded(z, size, MASK)
        if bug == "tail overlaps" and n > size:
            blocks[:, -size:] = z[:, -size:]
        if bug == "stale padding" and n > 8 * size:
            blocks[:, n:] = blocks[:, n - size : -size]
        blocks = blocks.reshape(len(x), -1, size)
        if bug == "drops last block" and n > size and n % size == 0:
            blocks = blocks[:, :-1]
        blocks = blocks[:, :size] if bug == "two levels at most" else blocks
        tops = np.fmax.reduce(blocks, -1, initial=MASK)
        safe = tops if bug == "masked block" else np.where(tops == MASK, 0, tops)
        sums = np.exp(blocks - safe[..., None]).sum(-1)
        peak = (
            np.maximum(top(tops[:, :32]), top(tops) - 750)
            if bug == "maximum of first blocks"
            else top(tops)
        )
        parts = sums * ((tops > MASK) if bug == "no rescaling" else np.exp(tops - peak))
        if bug == "skips faint blocks":
            parts = np.where(tops > peak - 100, parts, 0)
        s = total(parts)
        if bug == "sums in input type":
            s = parts.astype(x.dtype).cumsum(-1, x.dtype)[:, -1:]
        return (np.exp(z - peak) / s).astype(x.dtype)

    return softmax


@mutations(
    *("masked start", "forgets to rescale", "rescales the wrong way", "starts at 0"),
    *("rescales only big jumps", "total in input type", "first block sets the maximum"),
    *("resets on a masked block", "stops at a masked block", "stale weights", "starts at 1"),
)
def online(bug=None, size=128):
    """One pass keeps a running maximum and a running sum."""

    def softmax(x):
        z = x.astype(np.float64)
        peak = np.full((len(z), 1), 0 if bug == "starts at 0" else MASK)
        s, stopped, early = np.zeros_like(peak), False, []
        for start in range(0, z.shape[1], size):
            block = z[:, start : start + size]
            is_masked = top(block) == MASK
            new = np.maximum(peak, top(block))
            if bug == "first block sets the maximum":
                new = np.where(peak == MASK, new, peak)
            safe = new if bug == "masked start" else np.where(new == MASK, 0, new)
            factor = {
                "forgets to rescale": 1,
                "rescales the wrong way": np.exp(np.where(peak == MASK, 0, safe - peak)),
                "rescales only big jumps": np.where(new - peak < 0.01, 1, np.exp(peak - safe)),
                "resets on a masked block": np.exp(peak - safe) * ~is_masked,
            }.get(bug, np.exp(peak - safe))
            stopped = stopped | (is_masked & (s > 0) & (bug == "stops at a masked block"))
            early.append(np.exp(block - safe))
            s = s * factor + total(early[-1]) * ~stopped
            s = s.astype(x.dtype) if bug == "total in input type" else s
            peak = new
        w = np.hstack(early) if bug == "stale weights" else np.exp(z - peak)
        return (w / (s + np.exp(-peak) * 1e-3 if bug == "starts at 1" else s)).astype(x.dtype)

    return softmax


@mutations(
    *("no correction", "linear correction", "one bad entry", "entries in float16", "short table"),
    *("index wraps", "mask takes last entry", "NaN takes first entry", "rough ln 2"),
)
def table(bug=None):
    """e^-t is 2^-k, times an entry for the next five bits, times a cubic."""
    entries = np.exp2(-np.arange(32) / 32)
    entries[19] *= 1.0001 if bug == "one bad entry" else 1
    entries = entries.astype(np.float16).astype(float) if bug == "entries in float16" else entries

    def softmax(x):
        z = x.astype(np.float64)
        gap = (np.fmax.reduce(z, -1, keepdims=True) - z) / (
            0.69314 if bug == "rough ln 2" else np.log(2)
        )
        last = 24 if bug == "short table" else 140 if bug == "mask takes last entry" else 1100
        t = np.minimum(np.nan_to_num(gap), 1e9 if bug == "index wraps" else last)
        index = (t * 32).astype(np.int64)
        r = (index / 32 - t) * np.log(2)
        degree = {"no correction": 0, "linear correction": 1}.get(bug, 3)
        k = index // 32 % 256 if bug == "index wraps" else index // 32
        w = np.ldexp(entries[index % 32], -k) * sum(r**i / factorial(i) for i in range(degree + 1))
        w = w if bug == "mask takes last entry" else np.where(z == MASK, 0, w)
        w = w if bug == "NaN takes first entry" else np.where(np.isnan(z), np.nan, w)
        return (w / total(w)).astype(x.dtype)

    return softmax


@mutations(
    *("8 fraction bits", "16 fraction bits", "gap saturates", "gap wraps", "sum wraps"),
    *("sum saturates", "results in 16 bits", "weights in 24 bits", "NaN becomes an integer"),
)
def fixed_point(bug=None):
    """Gaps are 64-bit integers with 28 fraction bits, and so is the sum, with 40."""
    unit = 2.0 ** -{"8 fraction bits": 8, "16 fraction bits": 16}.get(bug, 28)

    def softmax(x):
        z = x.astype(np.float64)
        gap = np.nan_to_num(top(z) - z).clip(0, 32 if bug == "gap saturates" else 2**20)
        gap = np.round(gap / unit).astype(np.int64)
        gap = gap % 2**38 if bug == "gap wraps" else gap
        w = np.where(z == MASK, 0, np.exp(-gap * unit))
        w = np.round(w * 2**24) / 2**24 if bug == "weights in 24 bits" else w
        s = total(np.round(w * 2**40).astype(np.int64))
        s = {"sum wraps": s % 2**55, "sum saturates": np.minimum(s, 2**52)}.get(bug, s)
        p = w * 2**40 / s
        p = np.round(p * 2**16) / 2**16 if bug == "results in 16 bits" else p
        return np.where(np.isnan(top(z)) & (bug != "NaN becomes an integer"), np.nan, p).astype(
            x.dtype
        )

    return softmax


DESIGNS = [vectorised, blocked, online, table, fixed_point]

"""Running a fused kernel on flat NumPy arrays: the choice of layout, scratch space and threads."""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec

import numpy as np

from taylorcert.kernels.arithmetic import Form
from taylorcert.kernels.fused.threads import run_together, thread_limit
from taylorcert.kernels.fused.variant import MAX_LANES, Layout, Variant

Shape = tuple[int, int, int]  # (outer, classes, inner)
Launcher = Callable[..., bool]

# Heuristics, in elements.
_SMALL = 1 << 10  # Up to here one scalar kernel serves every shape, which saves compiling.
_GRAIN = 1 << 14  # What a thread claims at a time.
_PER_THREAD = 1 << 17  # Less than this does not repay waking a thread.
_MAX_SCRATCH = 1 << 17  # Past this, weights are computed twice instead of kept.

_ONE_PASS = ("taylor_exp", "loss_backward")


@cache
def available(dtype: str) -> bool:
    if find_spec("numba") is None:
        return False
    from taylorcert.kernels.fused.compiler import converts_float16

    return dtype != "float16" or converts_float16()


@lru_cache(maxsize=4096)
def launcher(
    kernel: str, form: Form, shape: Shape, arrays: tuple[tuple[str, str], ...]
) -> Launcher:
    """A function of the flat arrays that `arrays` names. It returns whether a row was irregular."""
    outer, classes, inner = shape
    layout = _layout(shape)
    rows_a_tile = layout.lanes if layout.kind == "across" else 1
    tiles, tile_size = outer * -(-inner // rows_a_tile), classes * rows_a_tile
    grain = max(1, _GRAIN // tile_size)
    threads = min(tiles, tiles * tile_size // _PER_THREAD)
    scratch = (
        kernel not in _ONE_PASS
        and layout.kind != "short"
        and layout.lanes > 1
        and tile_size <= _MAX_SCRATCH
    )
    compiled = _compiled(
        Variant(kernel, form, layout, arrays + (("scratch", "float64"),) * scratch)
    )

    def work(ticket: np.ndarray, data: tuple[np.ndarray, ...]) -> bool:
        own = (*data, np.empty(tile_size)) if scratch else data
        return compiled(ticket, grain, tiles, classes, inner, own)

    def launch(*data: np.ndarray) -> bool:
        ticket = np.zeros(1, np.int64)
        if threads <= 1:
            return work(ticket, data)
        return run_together(lambda: work(ticket, data), min(threads, thread_limit()))

    return launch


@cache
def _compiled(variant: Variant) -> Callable[..., bool]:
    from taylorcert.kernels.fused.compiler import compile_kernel

    return compile_kernel(variant)


def _layout(shape: Shape) -> Layout:
    outer, classes, inner = shape
    if outer * classes * inner <= _SMALL:
        return Layout("across", 1)
    if inner > 1:
        return Layout("across", min(inner, MAX_LANES))
    return Layout("short", classes) if classes <= MAX_LANES else Layout("row", MAX_LANES)

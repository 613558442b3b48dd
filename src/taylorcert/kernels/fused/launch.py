"""Running a fused kernel on dense arrays: the choice of layout, scratch space and threads."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from taylorcert.kernels.arithmetic import Form
from taylorcert.kernels.fused.threads import MIN_SHARE, run_together
from taylorcert.kernels.fused.variant import LANES, Layout, Variant

Shape = tuple[int, int, int]  # (outer, classes, inner)
Launcher = Callable[..., bool]

# Heuristics, in elements.
_SMALL = 1 << 8  # Up to here one scalar kernel serves every shape, which saves compiling.
_FLAT_TILE = 1 << 12
_GRAIN = 1 << 13  # The least that a thread claims at a time.
_MANY_ROWS = 1 << 12  # These repay compiling a kernel for their own length.

_ONE_PASS = ("taylor_exp", "loss_backward")


@cache
def available(dtype: str) -> bool:
    if find_spec("numba") is None:
        return False
    from taylorcert.kernels.fused.cpu import converts_float16

    return dtype != "float16" or converts_float16()


@lru_cache(maxsize=4096)
def launcher(
    kernel: str, form: Form, shape: Shape, arrays: tuple[tuple[str, str], ...]
) -> Launcher:
    """A function of the dense arrays that `arrays` names. It says if a row was irregular."""
    outer, classes, inner = shape
    elements = outer * classes * inner
    layout = _layout(kernel, form, shape)
    if layout.kind == "flat":
        classes, inner = min(elements, _FLAT_TILE), elements
        tiles, tile_size = -(-elements // classes), classes
    elif layout.kind == "row":
        tiles, tile_size = outer, classes
    else:
        outer, inner = (1, outer) if layout.kind == "short" else (outer, inner)
        tiles, tile_size = outer * -(-inner // layout.lanes), classes * layout.lanes
    scratch = (
        kernel not in _ONE_PASS
        and layout.kind != "short"
        and layout.lanes > 1
        and tile_size <= _max_scratch(form)
    )
    compiled = _compiled(
        Variant(kernel, form, layout, arrays + (("scratch", "float64"),) * scratch)
    )
    grain = max(1, _GRAIN // tile_size, tiles // 64)
    room = tile_size + 2 * LANES  # With room to align it, and for a last overlapping vector.
    sizes = np.array([grain, tiles, classes, inner, room], np.int64)

    def work(data: tuple[Any, ...], team: np.ndarray | None, threads: int) -> bool:
        if scratch:
            return compiled(sizes, team, *data, np.empty(threads * room))
        return compiled(sizes, team, *data)

    if elements >= 2 * MIN_SHARE:
        return lambda *data: run_together(partial(work, data), elements, tiles)
    return (lambda *data: work(data, None, 1)) if scratch else partial(compiled, sizes, None)


@cache
def _compiled(variant: Variant) -> Callable[..., bool]:
    from taylorcert.kernels.fused.compiler import compile_kernel

    return compile_kernel(variant)


def _max_scratch(form: Form) -> int:
    """The most weights that a tile keeps. Past this they are quicker to compute again."""
    from taylorcert.kernels.fused.cpu import has_avx512

    cheap_orders, most = ((2, 4), 1 << 17) if has_avx512() else ((2,), 1 << 19)
    # The cheap ones are quicker to compute than to fetch from L2.
    return 3000 if form.order in cheap_orders and not form.log else most


def _layout(kernel: str, form: Form, shape: Shape) -> Layout:
    from taylorcert.kernels.fused.cpu import has_avx512

    outer, classes, inner = shape
    elements = outer * classes * inner
    if kernel == "taylor_exp":
        return Layout("flat", LANES if elements >= LANES else 1)
    if elements <= _SMALL or (inner == 1 and max(outer, classes) < LANES):
        return Layout("across", 1)
    # These wait on memory, which likes longer runs. More work, or fewer registers, and wide loses.
    if inner >= 512 and form.order in (2, 4) and has_avx512():
        return Layout("across", 4 * LANES)
    if inner > 1:
        return Layout("across", min(inner, LANES))
    if classes <= LANES <= outer or (classes <= 40 and outer >= _MANY_ROWS):
        return Layout("short", LANES, classes)
    return Layout("row", LANES)

"""Every check on the arrays that a compiled kernel is given, made once for each kind of call."""

import struct
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from math import inf, prod
from typing import Any, NamedTuple

from taylorcert.errors import InputError
from taylorcert.kernels.fused import loading
from taylorcert.kernels.fused.variant import LANES, MOST_PARTIALS, Numbers, Variant
from taylorcert.kernels.jobs import BY_ROW, Job, dtype_name, shape_of
from taylorcert.kernels.rows import mask_threshold

Integers = tuple[int, ...]
Description = tuple[Any, Integers, Integers]  # An array's dtype, shape and strides.

_FLOATS = ("float16", "bfloat16", "float32", "float64")
_ALLOWED = {"where": ("bool",), "labels": ("int64",)}  # Every other array holds floats.
_BYTES = {"bool": 1, "float16": 2, "bfloat16": 2, "float32": 4, "float64": 8, "int64": 8}
_FLAT_TILE = 1 << 12


class Plan(NamedTuple):
    entry: Callable[[tuple[Any, ...]], int]
    numbers: bytes
    copies: tuple[tuple[str, Description], ...]  # Inputs that must first be laid out like this.
    outputs: tuple[tuple[str, Description], ...]
    launches: int
    elements: int
    workspace: int  # Its bytes, and the further bytes for each thread.
    workspace_per_thread: int
    row_shape: Integers  # The flags at the start of the workspace, as an array by row.
    row_strides: Integers


@lru_cache(maxsize=4096)
def plan(
    job: Job, float64: Any, strides_count_bytes: bool, names: tuple[str, ...], *given: Description
) -> Plan | None:
    """None if no compiled kernel can take these arrays. The first is "x"."""
    x_dtype, shape, x_strides = given[0]
    shape = tuple(shape)
    for name, (_, its_shape, _) in zip(names, given, strict=True):
        if tuple(its_shape) != (wanted := shape_of(name, shape, job.axis)):
            raise InputError(f"{name} has shape {tuple(its_shape)}, but should have {wanted}")
    compiler = loading.compiler()
    if compiler is None or 0 in shape:
        return None
    for name, (dtype, _, _) in zip(names, given, strict=True):
        if dtype_name(dtype) not in _ALLOWED.get(name, _FLOATS):
            return None
        if dtype_name(dtype) == "float16" and not compiler.cpu.converts_float16():
            return None

    # In memory order, a transposed array needs no copy.
    order = sorted(range(len(shape)), key=lambda each: -(abs(x_strides[each]) or inf))

    def dense(name: str, dtype: Any) -> Description:
        unit = _BYTES[dtype_name(dtype)] if strides_count_bytes else 1
        its_shape = shape_of(name, shape, job.axis)
        return dtype, its_shape, _dense_strides(its_shape, _order_of(name, order, job.axis), unit)

    copies = [
        (name, wanted_layout)
        for name, have in zip(names, given, strict=True)
        if not _same_strides(have, wanted_layout := dense(name, have[0]))
    ]
    produced = job.compiled_outputs()
    outputs = [(name, dense(name, x_dtype if name == "out" else float64)) for name in produced]
    described = (*zip(names, given, strict=True), *outputs)
    arrays = tuple((name, dtype_name(dtype)) for name, (dtype, _, _) in described)
    row_shape = shape_of("losses", shape, job.axis) if job.axis is not None else ()
    row_strides = _dense_strides(row_shape, _order_of("losses", order, job.axis), 1)
    try:
        with loading.LOCK:
            numbers, launches, per_thread = _prepare(job, _folded(shape, order, job.axis), arrays)
            entry = compiler.compiled_entry()
    except OSError:  # The system has no more room for code, or no longer allows it.
        return None
    words = "".join("d" if kind is float else "q" for kind in Numbers.__annotations__.values())
    return Plan(
        entry,
        struct.pack(words, *numbers),
        tuple(copies),
        tuple(outputs),
        launches,
        prod(shape),
        numbers.scratch + 64,
        per_thread,
        row_shape,
        row_strides,
    )


def _prepare(
    job: Job, folded: tuple[int, int, int], arrays: tuple[tuple[str, str], ...]
) -> tuple[Numbers, int, int]:
    """Compile the kernel. Returns its numbers, its launches and each thread's bytes of scratch."""
    layouts = import_module("taylorcert.kernels.fused.layouts")  # It needs the compiler.
    outer, classes, inner = folded
    rows, layout = outer * inner, layouts.choose_layout(job, *folded)
    segments = layouts.segments(layout, classes)
    if layout.kind == "flat":  # `inner` counts the elements.
        classes, inner = min(classes, _FLAT_TILE), classes
        tiles, tile_size = -(-inner // classes), classes
    elif layout.kind == "row":
        tiles, tile_size = outer * segments, classes // segments
    else:  # In a short layout `inner` counts the rows.
        outer, inner = (1, outer) if layout.kind == "short" else (outer, inner)
        tiles = outer * -(-inner // layout.lanes) * segments
        tile_size = classes // segments * layout.lanes
    slots = layouts.slots(job, layout, tuple(name for name, _ in arrays), tile_size)
    switches = Job(job.kernel, None, *job[2:6], 0.0, 0, bool(job.smoothing), bool(job.margin))
    kernel = loading.compiler().compiled(Variant(switches, layout, arrays, slots))  # type: ignore[union-attr]
    slot_size = (tile_size // LANES + 2) * LANES  # With room for a last, overlapping vector.
    numbers = Numbers(
        worker=kernel.address,
        tiles=tiles,
        classes=classes,
        inner=inner,
        segments=segments,
        slot_size=slot_size,
        partials=rows,
        scratch=rows + 64 + layout.split * 8 * MOST_PARTIALS * segments * rows,
        ignore_index=job.ignore_index,
        mask_below=mask_threshold(job.mask_below, arrays[0][1]),
        smoothing=job.smoothing,
        margin=job.margin,
    )
    return numbers, kernel.passes if layout.split else 1, 8 * slots * slot_size


def _folded(shape: Integers, order: list[int], axis: int | None) -> tuple[int, int, int]:
    """The array as (outer, classes, inner)."""
    if axis is None:
        return 1, prod(shape), 1
    sizes, place = [shape[each] for each in order], order.index(axis)
    return prod(sizes[:place]), sizes[place], prod(sizes[place + 1 :])


def _order_of(name: str, order: list[int], axis: int | None) -> list[int]:
    """The axes of the named array, from the slowest in memory."""
    if name in BY_ROW and axis is not None:
        return [each - (each > axis) for each in order if each != axis]
    return order


def _dense_strides(shape: Integers, order: list[int], unit: int) -> Integers:
    strides = [unit] * len(shape)
    for each in reversed(order if len(shape) > 1 else []):
        strides[each], unit = unit, unit * shape[each]
    return tuple(strides)


def _same_strides(have: Description, wanted: Description) -> bool:
    return all(n == 1 or a == b for n, a, b in zip(wanted[1], have[2], wanted[2], strict=True))

"""Walking an array a tile at a time, in each layout."""

from collections.abc import Iterator

from taylorcert.kernels.fused.memory import Memory
from taylorcert.kernels.fused.simd import INT64, Value, Variable, counting, minimum, where
from taylorcert.kernels.fused.tiles import Place, Tile
from taylorcert.kernels.fused.transposition import to_columns, to_rows
from taylorcert.kernels.fused.variant import Layout, Variant

_LIKE_X = ("x", "where", "upstream", "targets")  # The inputs that have the shape of x.


def tiles(
    variant: Variant,
    arrays: dict[str, Memory],
    shape: tuple[Value, Value],
    span: tuple[Value, Value],
    irregular: Variable,
) -> Iterator[Tile]:
    """Emit a loop over the tiles whose numbers lie in `span`. The shape is (classes, inner)."""
    (kind, lanes, _), (classes, inner) = variant.layout, shape
    if kind == "across":
        for place in _across(lanes, classes, inner, span):
            yield Tile(variant, arrays, place, irregular)
        return
    with counting(*span) as number:
        if kind == "short":  # `inner` counts the rows.
            row = minimum(number * lanes, inner - lanes)
            for turned, place in _transposed(variant.layout, arrays, row):
                yield Tile(variant, turned, place, irregular)
        else:  # In a flat array, `inner` counts the elements.
            start = number * classes
            start = minimum(start, inner - classes) if kind == "flat" else start
            yield Tile(variant, arrays, Place(start, classes, number.filled(1), number), irregular)


def _across(lanes: int, classes: Value, inner: Value, span: tuple[Value, Value]) -> Iterator[Place]:
    per_outer = (inner + (lanes - 1)) // lanes
    outer, column = Variable(span[0] // per_outer), Variable(span[0] % per_outer * lanes)
    with counting(*span):
        first, before = minimum(column.value, inner - lanes), outer.value * inner
        yield Place(before * classes + first, classes, inner, before + first)
        wraps = column.value + lanes >= inner
        outer.value += wraps.cast("zext", INT64)
        column.value = where(wraps, 0, column.value + lanes)


def _transposed(
    layout: Layout, arrays: dict[str, Memory], row: Value
) -> Iterator[tuple[dict[str, Memory], Place]]:
    """Yield once, with a transposed copy of the tile in place of each array of x's shape."""
    _, lanes, classes = layout
    dtypes = {name: arrays[name].dtype for name in (*_LIKE_X, "out") if name in arrays}
    copies = {
        name: Memory.on_stack(row.builder, dtype, lanes * classes)
        for name, dtype in (dtypes | {"scratch": "float64"}).items()
    }
    for name in _LIKE_X:
        if name in arrays:
            to_columns(arrays[name], row * classes, copies[name], lanes, classes)
    yield arrays | copies, Place(row.filled(0), row.filled(classes), row.filled(lanes), row)
    if "out" in arrays:
        to_rows(arrays["out"], row * classes, copies["out"], lanes, classes)

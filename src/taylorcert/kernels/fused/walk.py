"""Walking an array a tile at a time, in each layout."""

from collections.abc import Iterator

from taylorcert.kernels.fused.memory import Memory
from taylorcert.kernels.fused.simd import INT64, Value, Variable, counting, minimum, where
from taylorcert.kernels.fused.tiles import Place
from taylorcert.kernels.fused.transposition import copy_turned, to_columns, to_rows
from taylorcert.kernels.fused.variant import MOST_SHORT_CLASSES, Layout

_LIKE_X = ("x", "where", "upstream", "targets")  # The inputs that have the shape of x.

Arrays = dict[str, Memory]


def places(
    layout: Layout, arrays: Arrays, numbers: dict[str, Value], span: tuple[Value, Value]
) -> Iterator[tuple[Arrays, Place]]:
    """Emit a loop over the tiles whose numbers lie in `span`, with the arrays that each sees."""
    classes, inner, one = numbers["classes"], numbers["inner"], span[0].filled(1)
    if layout.kind == "across":
        for place in _across(layout.lanes, classes, inner, span):
            yield arrays, place
        return
    with counting(*span) as number:
        if layout.kind == "short":  # `inner` counts the rows.
            row = minimum(number * layout.lanes, inner - layout.lanes)
            yield from _transposed(layout, arrays, row, classes)
        elif layout.kind == "flat":  # `inner` counts the elements.
            yield arrays, Place(minimum(number * classes, inner - classes), classes, one, number)
        elif layout.split:  # The last segment takes what is left over.
            count = numbers["segments"]
            row, segment, length = number // count, number % count, classes // count
            own = where(segment == count - 1, classes - segment * length, length)
            yield arrays, Place(row * classes + segment * length, own, one, row, segment)
        else:
            yield arrays, Place(number * classes, classes, one, number)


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
    layout: Layout, arrays: Arrays, row: Value, classes: Value
) -> Iterator[tuple[Arrays, Place]]:
    """Yield once, with a transposed copy of the tile in place of each array of x's shape."""
    lanes, fixed = layout.lanes, layout.classes
    classes = row.filled(fixed) if fixed else classes
    copies = {
        name: Memory.on_stack(row.builder, arrays[name].dtype, lanes * MOST_SHORT_CLASSES)
        for name in (*_LIKE_X, "out")
        if name in arrays
    }

    def turn(name: str, back: bool) -> None:
        ends = arrays[name], row * classes, copies[name], lanes
        if fixed:
            (to_rows if back else to_columns)(*ends, fixed)
        else:
            copy_turned(*ends, classes, back)

    for name in filter(arrays.__contains__, _LIKE_X):
        turn(name, back=False)
    yield arrays | copies, Place(row.filled(0), classes, row.filled(lanes), row)
    if "out" in arrays:
        turn("out", back=True)

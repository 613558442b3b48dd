"""Turning a kernel into machine code, through a numba intrinsic.

A compiled kernel takes (ticket, grain, tiles, classes, inner, arrays). It claims `grain` tiles at a
time from the shared counter `ticket` until none is left, and returns whether a row was irregular.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from taylorcert.kernels.fused import loss, softmax
from taylorcert.kernels.fused.memory import Memory
from taylorcert.kernels.fused.simd import BOOL, Value, Variable, minimum, repeat_while
from taylorcert.kernels.fused.tiles import Tile, positions
from taylorcert.kernels.fused.variant import Variant

_KERNELS = {
    "normalise": softmax.normalise,
    "normalise_backward": softmax.normalise_backward,
    "taylor_exp": softmax.taylor_exp,
    "loss": loss.loss,
    "loss_backward": loss.loss_backward,
}


def converts_float16() -> bool:
    """Whether the CPU does. If not, LLVM calls helper routines that numba does not link."""
    triple, _, features = cpu_target.target_context.codegen().magic_tuple()
    return "+f16c" in features or triple.startswith(("aarch64", "arm64"))


def compile_kernel(variant: Variant) -> Callable[..., bool]:
    def flat(dtype: str) -> Any:
        # numba has no 16-bit floats. Its unboxing checks only the size of an element.
        return getattr(numba, "uint16" if dtype.endswith("16") else dtype.replace("bool", "bool_"))[
            ::1
        ]

    arrays = numba.types.Tuple([flat(dtype) for _, dtype in variant.arrays])
    signature = numba.bool_(flat("int64"), *[numba.int64] * 4, arrays)

    @intrinsic
    def body(
        typing: Any, ticket: Any, grain: Any, tiles: Any, classes: Any, inner: Any, arrays: Any
    ) -> Any:
        return signature, lambda *arguments: _emit(variant, *arguments)

    def kernel(ticket: Any, grain: int, tiles: int, classes: int, inner: int, arrays: Any) -> Any:
        return body(ticket, grain, tiles, classes, inner, arrays)

    # The entry point skips numba's dispatch on types, which costs more than a small softmax.
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True)(kernel)
    entry_point = dispatcher.compile(signature)
    _KEEP_ALIVE.append(dispatcher)
    return entry_point


_KEEP_ALIVE: list[Any] = []


def _emit(variant: Variant, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    def pointer(array_type: Any, array: Any) -> Any:
        return context.make_array(array_type)(context, builder, array).data

    ticket = pointer(signature.args[0], arguments[0])
    grain, tiles, classes, inner = (Value(builder, each) for each in arguments[1:5])
    if variant.layout.kind != "across":
        inner = inner.filled(1)
    if variant.layout.kind == "short":
        classes = classes.filled(variant.layout.lanes)
    arrays = {
        name: Memory(builder, pointer(kind, builder.extract_value(arguments[5], index)), dtype)
        for index, ((name, dtype), kind) in enumerate(
            zip(variant.arrays, signature.args[5], strict=True)
        )
    }
    irregular, first = Variable(grain.vector([0], BOOL)), Variable(grain)

    def claim_tiles() -> Value:
        first.value = Value(builder, builder.atomic_rmw("add", ticket, grain.scalar(), "monotonic"))
        return first.value < tiles

    with repeat_while(builder, claim_tiles):
        stop = minimum(first.value + grain, tiles)
        for position in positions(variant, first.value, stop, inner):
            _KERNELS[variant.kernel](Tile(variant, arrays, (classes, inner), position, irregular))
    return irregular.value.scalar()

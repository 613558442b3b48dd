"""Turning a kernel into a Python built-in, with numba's code generator.

The kernels emit LLVM themselves, so numba's type inference is never started. That saves more time
than a cache on disk would, and nothing can go stale.
"""

from collections.abc import Callable

from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from taylorcert.kernels.fused import entry, loss, softmax
from taylorcert.kernels.fused.memory import Memory
from taylorcert.kernels.fused.simd import BOOL, Value, Variable, minimum, repeat_while
from taylorcert.kernels.fused.variant import Variant
from taylorcert.kernels.fused.walk import tiles

_KERNELS = {
    "normalise": softmax.normalise,
    "normalise_backward": softmax.normalise_backward,
    "taylor_exp": softmax.taylor_exp,
    "loss": loss.loss,
    "loss_backward": loss.loss_backward,
}
_LIBRARIES: list[object] = []  # Each owns the machine code of a kernel.


def compile_kernel(variant: Variant) -> Callable[..., bool]:
    """A function of (sizes, team, *arrays), as `entry` describes."""
    with global_compiler_lock:
        name = f"taylorcert_{variant.kernel}_{len(_LIBRARIES)}"
        library = cpu_target.target_context.codegen().create_library(name)
        _LIBRARIES.append(library)
        module = library.create_ir_module(name)
        entry.emit(module, name, len(variant.arrays), lambda job: _emit_worker(variant, job))
        library.add_ir_module(module)
        return entry.as_builtin(library.get_pointer_to_function(name))


def _emit_worker(variant: Variant, job: entry.Job) -> None:
    """Claim `grain` tiles at a time from the shared ticket, until none is left."""
    builder = job.builder
    grain, count, classes, inner, scratch_size = (job.size(index) for index in range(5))
    arrays = {
        name: Memory(builder, job.array(index), dtype)
        for index, (name, dtype) in enumerate(variant.arrays)
    }
    if "scratch" in arrays:
        arrays["scratch"] = arrays["scratch"].aligned(job.claim_seat() * scratch_size)
    irregular, first = Variable(grain.vector([0], BOOL)), Variable(grain)

    def claim_tiles() -> Value:
        first.value = job.claim_tiles(grain)
        return first.value < count

    with repeat_while(builder, claim_tiles):
        span = first.value, minimum(first.value + grain, count)
        for tile in tiles(variant, arrays, (classes, inner), span, irregular):
            _KERNELS[variant.kernel](tile)
    job.report(irregular.value)

"""Turning a kernel into machine code, with LLVM through llvmlite.

The kernels emit vector instructions themselves, so compiling one takes a fraction of a second.
There is no cache on disk, and nothing can go stale.
"""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite import ir

from taylorcert.kernels.catalogue import KERNELS
from taylorcert.kernels.fused import cpu, entry
from taylorcert.kernels.fused.memory import Memory
from taylorcert.kernels.fused.simd import BOOL, Value, Variable, minimum, repeat_while, where
from taylorcert.kernels.fused.tiles import Shared, Tile
from taylorcert.kernels.fused.variant import Variant
from taylorcert.kernels.fused.walk import places

_ENGINES: list[object] = []  # Each owns some machine code.


class Kernel(NamedTuple):
    address: int
    passes: int


@cache
def compiled_entry() -> Callable[[tuple[Any, ...]], int]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    module = ir.Module()
    entry.emit(module, "entry")
    return entry.SIGNATURE(_machine_code(module, "entry"))


@cache
def compiled(variant: Variant) -> Kernel:
    module = ir.Module()
    worker = ir.Function(module, entry.WORKER, "worker")
    builder = ir.IRBuilder(worker.append_basic_block())
    passes = _emit_worker(variant, entry.Call(builder, worker.args[0]))
    builder.ret_void()
    return Kernel(_machine_code(module, "worker"), passes)


def _emit_worker(variant: Variant, call: entry.Call) -> int:
    """Claim a share of the tiles at a time, until none is left. Returns the passes over a tile."""
    builder, numbers = call.builder, call.numbers()
    count, shares = numbers["tiles"], call.team("shares")
    grain = (count - 1) // where(shares == 0, 1, shares) + 1
    arrays = {
        name: Memory(builder, call.array(index), dtype)
        for index, (name, dtype) in enumerate(variant.arrays)
    }
    arrays["irregular"] = workspace = Memory(builder, call.workspace(), "bool")
    arrays["partials"] = workspace.aligned(numbers["partials"], "float64")
    if variant.slots:
        own = call.claim("seats", count.filled(1)) * numbers["slot_size"] * (8 * variant.slots)
        arrays["scratch"] = workspace.aligned(numbers["scratch"] + own, "float64")
    shared = Shared(variant, numbers, call.team("pass"), Variable(grain.vector([0], BOOL)))
    first = Variable(grain)

    def claim_tiles() -> Value:
        first.value = call.claim("ticket", grain)
        return first.value < count

    with repeat_while(builder, claim_tiles):
        span = first.value, minimum(first.value + grain, count)
        for seen, place in places(variant.layout, arrays, numbers, span):
            tile = Tile(shared, seen, place)
            tile.run(KERNELS[variant.job.kernel])
    call.report(shared.irregular.value)
    return tile.passes


def _machine_code(module: ir.Module, name: str) -> int:
    processor, features = cpu.name_and_features()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    machine = target.create_target_machine(
        cpu=processor, features=features, opt=2, jit=True, reloc="pic", codemodel="small"
    )
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    parsed = llvm.parse_assembly(str(module), llvm.create_context())
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = options.loop_vectorization = options.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(parsed, passes)
    # This memory manager keeps the constants beside the code, as the small code model needs.
    engine = llvm.create_mcjit_compiler(parsed, machine, use_lmm=True)
    engine.finalize_object()
    _ENGINES.append(engine)
    return engine.get_function_address(name)


def llvm_lock() -> Any:
    """The lock that every user of llvmlite shares, numba too. It has no public name."""
    return getattr(getattr(llvm.ffi, "lib", None), "_lock", None) or nullcontext()

"""Running a job now, with no derivative: by a compiled kernel, or portably in blocks."""

import torch
from torch import Tensor

from taylorcert.kernels.fused import launch
from taylorcert.kernels.jobs import Arrays, Job, shape_of
from taylorcert.kernels.portable import blocks
from taylorcert.torch import tracing
from taylorcert.torch.tensors import TORCH, TorchRows, has_memory

# Heuristics for a device: blocks that keep it busy, and few of them.
_LEAST_DEVICE_BLOCK, _DEVICE_BLOCKS = 1 << 18, 16


def run_now(job: Job, arrays: Arrays) -> Arrays:
    x, on_cpu = arrays["x"], True
    intercepted = tracing.is_intercepted(x)
    for each in arrays.values():
        if not has_memory(each):
            return TorchRows.outputs_of(job, arrays)
        on_cpu = on_cpu and is_plain_on_cpu(each)
    on_cpu = on_cpu and not intercepted
    if on_cpu and (outputs := launch.run(TORCH, job, arrays)):
        return outputs
    size = blocks.CACHE_SIZED if on_cpu else max(_LEAST_DEVICE_BLOCK, x.numel() // _DEVICE_BLOCKS)
    if x.numel() <= size:
        return TorchRows.outputs_of(job, arrays)
    outputs = {name: empty_output(name, job, x) for name in job.outputs()}
    blocks.fill(TorchRows, job, arrays, outputs, size)
    return outputs


def empty_output(name: str, job: Job, x: Tensor) -> Tensor:
    if name == "out":
        return torch.empty_like(x)
    dtype = torch.float64 if TorchRows.working_bits(x) == 64 else torch.float32
    return x.new_empty(shape_of(name, x.shape, job.axis), dtype=dtype)


def is_plain_on_cpu(tensor: Tensor) -> bool:
    return tensor.is_cpu and type(tensor) in (Tensor, torch.nn.Parameter)

"""The one choice of how a job runs on tensors."""

from typing import Any

import torch
from torch import Tensor

from taylorcert.kernels.fused import launch
from taylorcert.kernels.jobs import Arrays, Job, shape_of
from taylorcert.kernels.portable import blocks
from taylorcert.torch import tracing
from taylorcert.torch.tensors import TORCH, TorchRows, has_memory

# Heuristics for a device: blocks that keep it busy, and few of them.
_LEAST_DEVICE_BLOCK, _DEVICE_BLOCKS = 1 << 18, 16


def wants_closed_form(arrays: Arrays) -> bool:
    """Whether a gradient may be asked for that our kernels can give: in "x" alone, by backward."""
    x, *others = arrays.values()
    if not (x.requires_grad and torch.is_grad_enabled()) or tracing.is_transformed():
        return False
    return not any(each.requires_grad for each in others)


def run(job: Job, arrays: Arrays) -> Arrays:
    """The job's outputs. They can be differentiated, if that may be asked for."""
    tensors = list(arrays.values())
    if tracing.is_transformed() or (
        torch.is_grad_enabled() and any(each.requires_grad for each in tensors)
    ):
        return TorchRows.outputs_of(job, arrays)
    if torch.compiler.is_compiling():
        if not all(_suits_operator(each) for each in tensors):
            return TorchRows.outputs_of(job, arrays)  # The compiler fuses these operations itself.
        outputs = torch.ops.taylorcert.run(tensors, " ".join(arrays), *job)
        return dict(zip(_operator_outputs(job), outputs, strict=True))
    return _run_now(job, arrays)


def _run_now(job: Job, arrays: Arrays) -> Arrays:
    x, on_cpu = arrays["x"], True
    intercepted = tracing.is_intercepted(x)
    for each in arrays.values():
        if not has_memory(each):
            return TorchRows.outputs_of(job, arrays)
        on_cpu = on_cpu and each.is_cpu
    on_cpu = on_cpu and not intercepted
    if on_cpu and (outputs := launch.run(TORCH, job, arrays)):
        return outputs
    size = blocks.CACHE_SIZED if on_cpu else max(_LEAST_DEVICE_BLOCK, x.numel() // _DEVICE_BLOCKS)
    if x.numel() <= size:
        return TorchRows.outputs_of(job, arrays)
    outputs = {name: _empty(name, job, x) for name in job.outputs()}
    blocks.fill(TorchRows, job, arrays, outputs, size)
    return outputs


def _empty(name: str, job: Job, x: Tensor) -> Tensor:
    if name == "out":
        return torch.empty_like(x)
    dtype = torch.float64 if TorchRows.working_bits(x) == 64 else torch.float32
    return x.new_empty(shape_of(name, x.shape, job.axis), dtype=dtype)


def _suits_operator(tensor: Tensor) -> bool:
    return tensor.is_cpu and type(tensor) in (Tensor, torch.nn.Parameter)


def _operator_outputs(job: Job) -> tuple[str, ...]:
    return job.outputs() + ("totals",) * (job.kernel == "loss")


def _operator(tensors: list[Tensor], names: str, *fields: Any) -> list[Tensor]:
    """What compiled code calls on the CPU. Each result has the strides that were promised."""
    job, x = Job(*fields), tensors[0]
    outputs = _run_now(job, dict(zip(names.split(), tensors, strict=True)))
    results = []
    for name in _operator_outputs(job):
        result = outputs.get(name)
        if result is None:  # The backward pass will find the totals again.
            result = _empty(name, job, x).fill_(torch.nan)
        elif name != "out":
            result = result.contiguous()
        elif result.stride() != x.stride():
            result = torch.empty_like(x).copy_(result)
        results.append(result)
    return results


def _shapes(tensors: list[Tensor], names: str, *fields: Any) -> list[Tensor]:
    job = Job(*fields)
    return [_empty(name, job, tensors[0]) for name in _operator_outputs(job)]


torch.library.define(
    "taylorcert::run",
    "(Tensor[] tensors, str names, str kernel, int? axis, int order, bool monotone, bool log, "
    "bool anchor, float mask_below, int ignore_index, float smoothing, float margin) -> Tensor[]",
)
torch.library.impl("taylorcert::run", "cpu", _operator)
torch.library.register_fake("taylorcert::run", _shapes)

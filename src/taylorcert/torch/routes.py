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
    """Whether to wrap `run` in an autograd function, whose backward runs the gradient's kernel."""
    return (
        arrays["x"].requires_grad
        and torch.is_grad_enabled()
        and not _others_need_gradients(arrays)
        and not tracing.is_transformed()
        and not _goes_to_operator(arrays)
    )


def run(job: Job, arrays: Arrays) -> Arrays:
    """The job's outputs. They can be differentiated, if that may be asked for."""
    if tracing.is_transformed():
        return TorchRows.outputs_of(job, arrays)
    if torch.is_grad_enabled() and _others_need_gradients(arrays):
        return TorchRows.outputs_of(job, arrays)
    if _goes_to_operator(arrays):
        return _by_operator(job, arrays)
    # A compiler fuses the operations itself.
    if torch.compiler.is_compiling() or (arrays["x"].requires_grad and torch.is_grad_enabled()):
        return TorchRows.outputs_of(job, arrays)
    return _run_now(job, arrays)


def _others_need_gradients(arrays: Arrays) -> bool:
    return len(arrays) > 1 and any(a.requires_grad for name, a in arrays.items() if name != "x")


def _goes_to_operator(arrays: Arrays) -> bool:
    return torch.compiler.is_dynamo_compiling() and all(map(_is_plain_on_cpu, arrays.values()))


def _run_now(job: Job, arrays: Arrays) -> Arrays:
    x, on_cpu = arrays["x"], True
    intercepted = tracing.is_intercepted(x)
    for each in arrays.values():
        if not has_memory(each):
            return TorchRows.outputs_of(job, arrays)
        on_cpu = on_cpu and _is_plain_on_cpu(each)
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


def _is_plain_on_cpu(tensor: Tensor) -> bool:
    return tensor.is_cpu and type(tensor) in (Tensor, torch.nn.Parameter)


def _operator_outputs(job: Job) -> tuple[str, ...]:
    return job.outputs() + ("totals",) * (job.kernel == "loss")


def _by_operator(job: Job, arrays: Arrays) -> Arrays:
    outputs = torch.ops.taylorcert.run(list(arrays.values()), " ".join(arrays), *job)
    return dict(zip(_operator_outputs(job), outputs, strict=True))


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


def _remember(ctx: Any, inputs: tuple[Any, ...], output: list[Tensor]) -> None:
    tensors, names, *fields = inputs
    ctx.job, ctx.names = Job(*fields), [*names.split(), *["known_totals"] * len(output[2:])]
    ctx.save_for_backward(*tensors, *output[2:])
    ctx.mark_non_differentiable(*output[1:])


def _backward(ctx: Any, upstreams: list[Tensor]) -> tuple[Any, ...]:
    arrays = dict(zip(ctx.names, ctx.saved_tensors, strict=True))
    others = [None] * (len(arrays.keys() - {"known_totals"}) - 1)
    arrays["row_upstream" if ctx.job.kernel == "loss" else "upstream"] = upstreams[0]
    route = TorchRows.outputs_of if torch.is_grad_enabled() else _by_operator
    return [route(ctx.job.gradient(), arrays)["out"], *others], None, *[None] * len(ctx.job)


torch.library.define(
    "taylorcert::run",
    "(Tensor[] tensors, str names, str kernel, int? axis, int order, bool monotone, bool log, "
    "bool anchor, float mask_below, int ignore_index, float smoothing, float margin) -> Tensor[]",
)
torch.library.impl("taylorcert::run", "cpu", _operator)
torch.library.register_fake("taylorcert::run", _shapes)
torch.library.register_autograd("taylorcert::run", _backward, setup_context=_remember)

"""Any job as one torch operator, so that torch.compile can call the compiled kernels."""

from typing import Any

import torch
from torch import Tensor

from taylorcert.kernels.jobs import Arrays, Job
from taylorcert.torch.eager import empty_output, run_now
from taylorcert.torch.tensors import TorchRows


def run_operator(job: Job, arrays: Arrays) -> Arrays:
    outputs = torch.ops.taylorcert.run(list(arrays.values()), " ".join(arrays), *job)
    return dict(zip(job.compiled_outputs(), outputs, strict=True))


def _operator(tensors: list[Tensor], names: str, *fields: Any) -> list[Tensor]:
    """What compiled code calls on the CPU. Each result has the strides that were promised."""
    job, x = Job(*fields), tensors[0]
    outputs = run_now(job, dict(zip(names.split(), tensors, strict=True)))
    results = []
    for name in job.compiled_outputs():
        result = outputs.get(name)
        if result is None:  # The backward pass will find the totals again.
            result = empty_output(name, job, x).fill_(torch.nan)
        elif name != "out":
            result = result.contiguous()
        elif result.stride() != x.stride():
            result = torch.empty_like(x).copy_(result)
        results.append(result)
    return results


def _shapes(tensors: list[Tensor], names: str, *fields: Any) -> list[Tensor]:
    job = Job(*fields)
    return [empty_output(name, job, tensors[0]) for name in job.compiled_outputs()]


def _remember(ctx: Any, inputs: tuple[Any, ...], output: list[Tensor]) -> None:
    tensors, names, *fields = inputs
    ctx.job, ctx.names = Job(*fields), [*names.split(), *["known_totals"] * len(output[2:])]
    ctx.save_for_backward(*tensors, *output[2:])
    ctx.mark_non_differentiable(*output[1:])


def _backward(ctx: Any, upstreams: list[Tensor]) -> tuple[Any, ...]:
    arrays = dict(zip(ctx.names, ctx.saved_tensors, strict=True))
    others = [None] * (len(arrays.keys() - {"known_totals"}) - 1)
    arrays["row_upstream" if ctx.job.kernel == "loss" else "upstream"] = upstreams[0]
    route = TorchRows.outputs_of if torch.is_grad_enabled() else run_operator
    return [route(ctx.job.gradient(), arrays)["out"], *others], None, *[None] * len(ctx.job)


torch.library.define(
    "taylorcert::run",
    "(Tensor[] tensors, str names, str kernel, int? axis, int order, bool monotone, bool log, "
    "bool anchor, float mask_below, int ignore_index, float smoothing, float margin) -> Tensor[]",
)
torch.library.impl("taylorcert::run", "cpu", _operator)
torch.library.register_fake("taylorcert::run", _shapes)
torch.library.register_autograd("taylorcert::run", _backward, setup_context=_remember)

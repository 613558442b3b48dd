"""The softmaxes and `taylor_exp` on tensors."""

from typing import Any

import torch
from torch import Tensor

from taylorcert.kernels.arguments import check_where, guarded_by_integer_where
from taylorcert.kernels.jobs import Array, Arrays, Job
from taylorcert.kernels.on_numpy import as_array
from taylorcert.torch.routes import run, wants_closed_form
from taylorcert.torch.tensors import as_floats, check_dense, is_autocast, is_readable, restored

xp = torch


def prepared(x: Tensor, where: Array) -> tuple[Tensor, Tensor | None]:
    """x as floats, and `where` as booleans of its shape."""
    check_dense(x, "x")
    x = as_floats(x)
    if not x.is_cpu and is_autocast(x):
        x = x.float()  # As torch.softmax does, except on the CPU.
    if where is None:
        return x, None
    if not isinstance(where, Tensor) and not torch.compiler.is_compiling():
        where = as_array(where, "where").copy()
    where = torch.as_tensor(where, device=x.device)
    check_dense(where, "where")
    check_where(not (where.is_floating_point() or where.is_complex()), where.shape, x.shape)
    if where.dtype is not torch.bool:
        x, where = guarded_by_integer_where(torch, x, where, is_readable(where)), where != 0
    return x, where.expand(x.shape)


def compute(job: Job, x: Tensor, where: Tensor | None) -> Tensor:
    if x.numel() == 0:
        return x.clone()
    arrays = _named(x, where)
    return (
        _ClosedForm.apply(x, where, job) if wants_closed_form(arrays) else run(job, arrays)["out"]
    )


def _named(x: Tensor, where: Tensor | None) -> Arrays:
    return {"x": x} if where is None else {"x": x, "where": where}


class _ClosedForm(torch.autograd.Function):
    """Keeps the input alone, whichever kernel runs, since a checkpoint may rerun another."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, where: Tensor | None, job: Job) -> Tensor:
        ctx.save_for_backward(x, where)
        ctx.job = job
        return run(job, _named(x, where))["out"]

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        arrays = {name: restored(name, each) for name, each in _named(*ctx.saved_tensors).items()}
        arrays["upstream"] = upstream
        return run(ctx.job.gradient(), arrays)["out"], None, None

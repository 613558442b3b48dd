"""The one choice of how a job runs on tensors."""

import torch

from taylorcert.kernels.jobs import Arrays, Job
from taylorcert.torch import tracing
from taylorcert.torch.eager import is_plain_on_cpu, run_now
from taylorcert.torch.operator import run_operator
from taylorcert.torch.tensors import TorchRows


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
        return run_operator(job, arrays)
    # A compiler fuses the operations itself.
    if torch.compiler.is_compiling() or (arrays["x"].requires_grad and torch.is_grad_enabled()):
        return TorchRows.outputs_of(job, arrays)
    return run_now(job, arrays)


def _others_need_gradients(arrays: Arrays) -> bool:
    return len(arrays) > 1 and any(a.requires_grad for name, a in arrays.items() if name != "x")


def _goes_to_operator(arrays: Arrays) -> bool:
    return torch.compiler.is_dynamo_compiling() and all(map(is_plain_on_cpu, arrays.values()))

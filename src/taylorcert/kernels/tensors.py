"""What the torch kernels need to know about a tensor, and its memory as a NumPy array."""

from collections.abc import Callable

import ml_dtypes
import numpy as np
import torch
from torch import Tensor
from torch.autograd import forward_ad

from taylorcert.kernels.arguments import unsupported
from taylorcert.kernels.fused.launch import available

DTYPE_NAMES = {
    torch.float16: "float16",
    torch.bfloat16: "bfloat16",
    torch.float32: "float32",
    torch.float64: "float64",
}


def result_type(x: Tensor) -> torch.dtype:
    if x.dtype in DTYPE_NAMES:
        return x.dtype
    if x.is_floating_point() or x.is_complex():
        raise unsupported(x.dtype)
    return torch.get_default_dtype()


def widened(x: Tensor) -> Tensor:
    """x in the working type: float64 on the CPU, and elsewhere float32 unless x is wider."""
    return x.to(torch.float64 if x.is_cpu or x.dtype == torch.float64 else torch.float32)


def is_traced() -> bool:
    """Whether a compiler or a transformation is watching, so that values cannot be read."""
    return (
        torch.compiler.is_compiling()
        or torch.jit.is_tracing()
        or torch._C._are_functorch_transforms_active()
        or torch._C._len_torch_dispatch_stack() > 0
    )


def may_differentiate(x: Tensor) -> bool:
    if torch.compiler.is_compiling():
        return x.requires_grad or torch._C._are_functorch_transforms_active()
    return (x.requires_grad and torch.is_grad_enabled()) or is_traced() or _in_forward_mode()


def can_fuse(x: Tensor, *others: Tensor | None) -> bool:
    """Whether the fused kernels may read these tensors' memory behind torch's back."""
    if is_traced() or _in_forward_mode():
        return False
    for each in (x, *others):
        if each is not None and not (type(each) in _PLAIN and each.is_cpu and _has_memory(each)):
            return False
    return x.dtype in DTYPE_NAMES and x.numel() > 0 and available(DTYPE_NAMES[x.dtype])


_PLAIN = (Tensor, torch.nn.Parameter)
_has_memory = torch._C._has_storage  # The batched gradients of gradcheck and jacobian have none.


def _in_forward_mode() -> bool:
    return forward_ad._current_level >= 0


def to_array(x: Tensor) -> np.ndarray:
    if x.dtype == torch.bfloat16:
        return x.detach().view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return x.numpy(force=True)


def to_tensor(array: np.ndarray) -> Tensor:
    if array.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def gradient_by_autograd(
    function: Callable[[Tensor], Tensor], x: Tensor, upstream: Tensor
) -> Tensor:
    """A fused function's gradient from its portable twin; itself differentiable if asked for."""
    differentiable = torch.is_grad_enabled()
    with torch.enable_grad():
        return torch.autograd.grad(function(x), x, upstream, create_graph=differentiable)[0]

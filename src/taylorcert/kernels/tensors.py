"""What the torch kernels need to know about a tensor, and ways to its memory."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import ml_dtypes
import numpy as np
import torch
from torch import Tensor
from torch.autograd import forward_ad

from taylorcert.kernels import arguments, huge_pages
from taylorcert.kernels.fused import arrange
from taylorcert.kernels.fused.launch import available

DTYPE_NAMES = {
    torch.float16: "float16",
    torch.bfloat16: "bfloat16",
    torch.float32: "float32",
    torch.float64: "float64",
}
_FUSED_DTYPES = {dtype for dtype, name in DTYPE_NAMES.items() if available(name)}
_PLAIN = (Tensor, torch.nn.Parameter)

# torch has no public way to ask these.
_is_transforming = torch._C._are_functorch_transforms_active
_is_jit_tracing = torch._C._is_tracing
_dispatch_modes = torch._C._len_torch_dispatch_stack
_has_storage = torch._C._has_storage

laid_out = partial(arrange.laid_out, Tensor.permute, Tensor.contiguous)


def result_type(x: Tensor) -> torch.dtype:
    if x.dtype in DTYPE_NAMES:
        return x.dtype
    if x.is_floating_point() or x.is_complex():
        raise arguments.unsupported(x.dtype)
    return torch.get_default_dtype()


def widened(x: Tensor) -> Tensor:
    """x in the working type: float64 on the CPU, and elsewhere float32 unless x is wider."""
    return x.to(torch.float64 if x.is_cpu or x.dtype == torch.float64 else torch.float32)


def is_traced() -> bool:
    """Whether a compiler or a transformation is watching, so that values cannot be read."""
    return (
        torch.compiler.is_compiling()
        or _is_jit_tracing()
        or _is_transforming()
        or _dispatch_modes() > 0
    )


def may_differentiate(x: Tensor) -> bool:
    if torch.compiler.is_compiling():
        return x.requires_grad or _is_transforming()
    return (
        (x.requires_grad and torch.is_grad_enabled())
        or is_traced()
        or forward_ad._current_level >= 0
    )


def can_fuse(x: Tensor, *others: Tensor | None) -> bool:
    """Whether the fused kernels may read these tensors' memory now, behind torch's back."""
    if is_traced() or forward_ad._current_level >= 0 or x.dtype not in _FUSED_DTYPES:
        return False
    for each in (x, *others):
        # Batched gradients have no storage, and lazy zeros and negations none that says so.
        if each is not None and not (
            type(each) in _PLAIN
            and each.is_cpu
            and _has_storage(each)
            and each.data_ptr()
            and not each.is_neg()
        ):
            return False
    return x.numel() > 0


def can_fuse_later(x: Tensor, *others: Tensor | None) -> bool:
    """Whether torch.compile may be given an operator that runs the fused kernels.

    An exported graph may not: it has to run without this package.
    """
    if not torch.compiler.is_dynamo_compiling() or torch.compiler.is_exporting():
        return False
    if _is_transforming() or forward_ad._current_level >= 0 or x.dtype not in _FUSED_DTYPES:
        return False
    return all(each is None or (type(each) in _PLAIN and each.is_cpu) for each in (x, *others))


def result_like(x: Tensor) -> Tensor:
    """An empty tensor like the dense x, for a fused kernel to fill."""
    out = torch.empty_like(x)
    if out.nbytes >= huge_pages.WORTHWHILE_BYTES:
        huge_pages.advise(out.data_ptr(), out.nbytes)
    return out


def to_array(x: Tensor) -> np.ndarray:
    if x.dtype == torch.bfloat16:
        return x.detach().view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return x.numpy(force=True)


def strided_like(x: Tensor, result: Tensor) -> Tensor:
    """`result` with the strides of `empty_like(x)`, which an operator has promised the compiler."""
    if result.stride() == x.stride():
        return result
    return torch.empty_like(x).copy_(result)


def gradient_by_autograd(
    function: Callable[[Tensor], Tensor], x: Tensor, upstream: Tensor
) -> Tensor:
    """A fused function's gradient from its portable twin; itself differentiable if asked for."""
    differentiable = torch.is_grad_enabled()
    with torch.enable_grad():
        return torch.autograd.grad(function(x), x, upstream, create_graph=differentiable)[0]


def gradient_in_operator(
    function: Callable[[Tensor], Tensor], x: Tensor, upstream: Tensor
) -> Tensor:
    """The same inside an operator, where autograd is switched off for the calling thread."""
    with ThreadPoolExecutor(1) as pool:
        leaf = x.detach().requires_grad_()
        return pool.submit(gradient_by_autograd, function, leaf, upstream).result().detach()

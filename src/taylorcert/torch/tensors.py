"""Tensors as the kernels see them: their types, their memory and their operations."""

from typing import Any

import torch
from torch import Tensor

from taylorcert.errors import InputError
from taylorcert.kernels.arguments import DtypeError, unsupported
from taylorcert.kernels.fused import launch
from taylorcert.kernels.fused.plans import Description, Integers
from taylorcert.kernels.fused.threads import Team
from taylorcert.kernels.jobs import Array
from taylorcert.kernels.portable.rows import ArrayRows
from taylorcert.torch import huge_pages, tracing
from taylorcert.torch.threads import torch_team

_FLOATS = (torch.float32, torch.float64, torch.bfloat16, torch.float16)
_PLAIN = (Tensor, torch.nn.Parameter)
_CPU = torch.device("cpu")


def check_dense(tensor: Any, name: str) -> None:
    if not isinstance(tensor, Tensor):
        raise DtypeError(f"{name} must be a torch tensor, not a {type(tensor).__name__}")
    if tensor.layout is not torch.strided or tensor.is_nested or tensor.is_quantized:
        kind = (
            "nested" if tensor.is_nested else "quantized" if tensor.is_quantized else tensor.layout
        )
        raise DtypeError(
            f"{name} is a {kind} tensor: pass a dense one, and mask what it leaves out"
        )
    if type(tensor) not in _PLAIN and isinstance(tensor, torch.masked.MaskedTensor):
        raise DtypeError(f"{name} is a MaskedTensor: pass its data, and its mask as where")


def as_floats(x: Tensor) -> Tensor:
    if x.dtype in _FLOATS:
        return x
    if x.is_floating_point() or x.is_complex():
        raise unsupported(x.dtype)
    return x.to(torch.get_default_dtype())


def is_autocast(x: Tensor) -> bool:
    """Whether this is a 16-bit tensor under autocast."""
    if x.dtype.itemsize != 2:
        return False
    device = x.device.type
    return device != "meta" and torch.is_autocast_enabled(device)


def restored(name: str, tensor: Tensor) -> Tensor:
    """A saved tensor, which a hook may have changed, in a type that the kernels take."""
    if torch.compiler.is_compiling():
        return tensor
    check_dense(tensor, f"the saved {name}")
    if torch.is_grad_enabled():
        has_memory(tensor)  # It refuses a freed storage, as `run` does on its other routes.
    if name == "labels":
        return tensor if tensor.dtype is torch.int64 else tensor.long()
    return tensor.bool() if name == "where" else as_floats(tensor)


def has_memory(x: Tensor) -> bool:
    """Whether x has its values in memory. Batched, lazy, fake and distributed tensors do not."""
    if type(x).__torch_dispatch__ is not Tensor.__torch_dispatch__ or x.is_neg():
        return False
    try:
        storage = x.untyped_storage()
        if x.is_contiguous():
            needed = x.nbytes
        else:
            reach = sum((n - 1) * step for n, step in zip(x.shape, x.stride(), strict=True))
            needed = (reach + 1) * x.itemsize
        if needed + x.storage_offset() * x.itemsize <= storage.nbytes():
            return bool(x.data_ptr())
    except RuntimeError:
        return False
    if x.numel() and not x.is_meta:  # torch's own operations would crash on it too.
        raise InputError("a tensor's storage has been freed or shrunk, and no longer holds it")
    return False


def is_readable(x: Tensor) -> bool:
    """Whether its values can be looked at now, without stalling a device or breaking a graph."""
    return (
        x.is_cpu
        and not (
            torch.compiler.is_compiling() or tracing.is_transformed() or tracing.is_intercepted(x)
        )
        and has_memory(x)
    )


class TorchRows(ArrayRows):
    xp = torch

    @staticmethod
    def working_bits(x: Tensor) -> int:
        """float64 on the CPU. Devices are slow at it, and an ONNX graph may run on one."""
        return 64 if x.dtype == torch.float64 or (x.is_cpu and not _is_for_onnx()) else 32

    def cast(self, array: Tensor, dtype: Any) -> Tensor:
        return array if array.dtype == dtype else array.to(dtype)

    def take(self, array: Tensor, indices: Tensor) -> Tensor:
        return array.gather(self.axis, indices)

    def arange(self, start: int, stop: int) -> Tensor:
        return torch.arange(start, stop, device=self.arrays["x"].device)

    def detach(self, x: Tensor) -> Tensor:
        return x.detach()

    def accurate_sum(self, terms: Array, errors: Array = None) -> Array:
        if self.bits == 64 or terms.is_mps or errors is not None:
            return super().accurate_sum(terms, errors)
        return terms.sum(self.axis, keepdim=True, dtype=torch.float64).float()


def _is_for_onnx() -> bool:
    is_traced = torch.compiler.is_exporting() or torch.jit.is_tracing()
    return is_traced and torch.onnx.is_in_onnx_export()


class _Torch(launch.Library):
    portable, float64, strides_count_bytes = TorchRows, torch.float64, False
    memory: Any = staticmethod(Tensor.data_ptr)

    def describe(self, array: Tensor) -> Description:
        return array.dtype, array.shape, array.stride()

    def empty(self, dtype: Any, shape: Integers, strides: Integers) -> Tensor:
        out = torch.empty_strided(shape, strides, dtype=dtype, device=_CPU)
        if out.nbytes >= huge_pages.WORTHWHILE_BYTES:
            huge_pages.advise(out.data_ptr(), out.nbytes)
        return out

    def team(self, elements: int) -> Team:
        return torch_team(elements)


TORCH = _Torch()

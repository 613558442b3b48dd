"""Whether torch is watching our operations. All the private names of torch that we use are here.

If one is missing or raises, the answer is the safe one: plain torch operations then serve.
"""

import torch
from torch import Tensor
from torch.autograd import forward_ad


def is_transformed() -> bool:
    """Whether derivatives or graphs will be made from the operations that we run.

    That is under torch.func, forward mode, jit.trace and export.
    """
    try:
        if torch._C._are_functorch_transforms_active() or forward_ad._current_level >= 0:
            return True
    except Exception:
        return True
    return torch.jit.is_tracing() or torch.compiler.is_exporting()


def is_intercepted(x: Tensor) -> bool:
    """Whether a mode, such as make_fx or a flop counter, may watch or change an operation."""
    try:
        if torch._C._len_torch_dispatch_stack():
            return True
        if not torch.overrides.has_torch_function_unary(x):
            return False
        from torch.utils._device import DeviceContext

        modes = torch.overrides._get_current_function_mode_stack()
        return not all(isinstance(mode, DeviceContext) for mode in modes)
    except Exception:
        return True

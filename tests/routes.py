"""Every route from a public function to a kernel, behind one NumPy-in, NumPy-out call."""

from contextlib import ExitStack, contextmanager
from unittest import mock

import jax
import jax.numpy as jnp
import ml_dtypes
import numpy as np
import torch

import taylorcert as tc
from taylorcert.kernels.fused import launch
from taylorcert.kernels.portable import blocks
from taylorcert.torch.tensors import TorchRows

_PORTABLE = launch, "run", lambda *arguments: None
_PATCHES = {
    "fused": [],
    "portable": [_PORTABLE],
    "torch": [],
    "torch-portable": [_PORTABLE],
    # The arithmetic of a GPU, run on the CPU.
    "torch-float32": [
        _PORTABLE,
        (TorchRows, "working_bits", staticmethod(lambda x: max(32, 8 * x.itemsize))),
    ],
    "jax": [],
}
ROUTES = list(_PATCHES)
_PATCHES["torch-in-parts"] = [_PORTABLE, (blocks, "CACHE_SIZED", 7)]


def has_wider_type(route, dtype):
    return dtype.endswith("16") or (dtype == "float32" and route not in ("jax", "torch-float32"))


def function_for(order, monotone=False, log=False, anchor=False, **fixed):
    """Order 0 stands for the ordinary softmax."""
    if order == 0:
        return tc.log_softmax if log else tc.softmax
    function = tc.log_taylor_softmax if log else tc.taylor_softmax
    fixed |= {"order": order, "monotone": monotone, "anchor": anchor}
    return lambda x, **options: function(x, **fixed, **options)


@contextmanager
def taking(route):
    with ExitStack() as stack:
        for patch in _PATCHES[route]:
            stack.enter_context(mock.patch.object(*patch))
        yield


def to_tensor(x):
    if x.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(x.view(np.int16).copy()).view(torch.bfloat16)
    return torch.from_numpy(x.copy())


def to_array(x):
    if x.dtype == torch.bfloat16:
        return x.view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return x.numpy()


def call(route, function, x, **options):
    with taking(route):
        if route.startswith("torch"):
            return to_array(function(to_tensor(x), **options))
        if route == "jax":
            with jax.enable_x64(x.dtype == np.float64):
                return np.asarray(function(jnp.asarray(x), **options))
        return function(x, **options)


def gradient(route, function, x, upstream):
    with taking(route):
        if route == "jax":
            with jax.enable_x64(x.dtype == np.float64):
                return np.asarray(jax.vjp(function, jnp.asarray(x))[1](jnp.asarray(upstream))[0])
        x = to_tensor(x).requires_grad_()
        return to_array(torch.autograd.grad(function(x), x, to_tensor(upstream))[0])

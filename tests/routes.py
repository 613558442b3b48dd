"""Every route from a public function to a kernel, behind one NumPy-in, NumPy-out call."""

from contextlib import ExitStack, contextmanager
from unittest import mock

import jax.numpy as jnp
import numpy as np
import torch

import taylorcert as tc
from taylorcert.audit.subjects.frameworks import Jax, Torch
from taylorcert.kernels import on_numpy, on_torch
from taylorcert.kernels.fused import arrange, launch
from taylorcert.kernels.tensors import to_array

# "torch-float32" is the arithmetic of a GPU, run on the CPU.
ROUTES = ["scalar", "vector", "portable", "torch", "torch-portable", "torch-float32", "jax"]


def has_wider_type(route, dtype):
    return dtype.endswith("16") or (dtype == "float32" and route not in ("jax", "torch-float32"))


def function_for(order, monotone=False, log=False):
    """Order 0 stands for the ordinary softmax."""
    if order == 0:
        return tc.log_softmax if log else tc.softmax
    function = tc.log_taylor_softmax if log else tc.taylor_softmax
    return lambda x, **options: function(x, order=order, monotone=monotone, **options)


def _forget_plans():
    for cached in (arrange.plan, launch.launcher, on_numpy._float_type):
        cached.cache_clear()


@contextmanager
def taking(route):
    patches = {
        "vector": [(launch, "_SMALL", 0)],
        "portable": [(on_numpy, "available", lambda dtype: False)],
        "torch-portable": [(on_torch, "can_fuse", lambda *tensors: False)],
        "torch-float32": [
            (on_torch, "can_fuse", lambda *tensors: False),
            (on_torch, "widened", lambda x: x.to(torch.promote_types(x.dtype, torch.float32))),
        ],
    }
    with ExitStack() as stack:
        for patch in patches.get(route, []):
            stack.enter_context(mock.patch.object(*patch))
        _forget_plans()
        stack.callback(_forget_plans)
        yield


def call(route, function, x, **options):
    with taking(route):
        if route.startswith("torch"):
            return to_array(function(Torch().wrap(x.copy()), **options))
        if route == "jax":
            with Jax().allowing(x.dtype):
                return np.asarray(function(jnp.asarray(x), **options))
        return function(x, **options)

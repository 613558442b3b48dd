"""NumPy, torch and JAX behind one face: arrays in, arrays out, and gradients."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import import_module
from types import ModuleType
from typing import Any

import ml_dtypes
import numpy as np

from taylorcert.errors import InputError, missing_extra

_ROUGH_COMPILATION = {
    "xla_backend_optimization_level": 0,
    "xla_cpu_use_fusion_emitters": False,
    "xla_allow_excess_precision": False,  # Keeps each rounding that the code asks for.
}


class NumPy:
    name = "numpy"
    differentiates = False

    def wrap(self, x: np.ndarray) -> Any:
        """The framework's array of `x`, sharing its memory if the framework can write to it."""
        return x

    def unwrap(self, array: Any) -> np.ndarray:
        return np.asarray(array)

    def allowing(self, dtype: np.dtype) -> AbstractContextManager[Any]:
        """The settings under which arrays keep this dtype."""
        return nullcontext()

    def for_many_shapes(self, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """The same function of 2-D float32 arrays, in a form that is quick on each new shape."""
        return function

    def pull_back(self, function: Callable[[Any], Any], x: np.ndarray, v: np.ndarray) -> np.ndarray:
        """The gradient of sum(v · function(x))."""
        raise NotImplementedError


class Torch(NumPy):
    name = "torch"
    differentiates = True

    def __init__(self) -> None:
        self._torch = import_module("torch")

    def wrap(self, x: np.ndarray) -> Any:
        if x.dtype == ml_dtypes.bfloat16:
            return self._torch.from_numpy(x.view(np.int16)).view(self._torch.bfloat16)
        return self._torch.from_numpy(x)

    def unwrap(self, array: Any) -> np.ndarray:
        if not isinstance(array, self._torch.Tensor):
            return np.asarray(array)
        if array.dtype == self._torch.bfloat16:
            return array.detach().view(self._torch.int16).numpy(force=True).view(ml_dtypes.bfloat16)
        return array.numpy(force=True)

    def pull_back(self, function: Callable[[Any], Any], x: np.ndarray, v: np.ndarray) -> np.ndarray:
        with self._torch.inference_mode(False), self._torch.enable_grad():
            leaf = self.wrap(x.copy()).requires_grad_()
            # A clone, as logits from a model are: writing to a leaf would raise.
            result = function(leaf.clone())
            (gradient,) = self._torch.autograd.grad((result * self.wrap(v).to(result)).sum(), leaf)
        return self.unwrap(gradient)


class Jax(NumPy):
    name = "jax"
    differentiates = True

    def __init__(self) -> None:
        self._jax = import_module("jax")

    def wrap(self, x: np.ndarray) -> Any:
        return self._jax.device_put(x)

    def allowing(self, dtype: np.dtype) -> AbstractContextManager[Any]:
        if dtype != np.float64:
            return nullcontext()
        home = self._jax if hasattr(self._jax, "enable_x64") else self._jax.experimental
        return home.enable_x64(True)

    def for_many_shapes(self, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """Eager JAX compiles every operation for every shape. One rough compilation is quicker."""
        short, long = (np.zeros((2, length), np.float32) for length in (3, 300))
        with suppress(Exception):  # It cannot be traced, or this XLA lacks an option.
            steps = {len(self._jax.make_jaxpr(function)(x).eqns) for x in (short, long)}
            if len(steps) == 1:  # Or it has a loop along the row, which would be unrolled.
                compiled = self._jax.jit(function, compiler_options=_ROUGH_COMPILATION)
                compiled(short)
                return compiled
        return function

    def pull_back(self, function: Callable[[Any], Any], x: np.ndarray, v: np.ndarray) -> np.ndarray:
        result, backward = self._jax.vjp(function, self.wrap(x))
        return self.unwrap(backward(self.wrap(v.astype(result.dtype)))[0])


FRAMEWORKS: dict[str, type[NumPy]] = {each.name: each for each in (NumPy, Torch, Jax)}


def framework_named(name: str) -> NumPy:
    try:
        return FRAMEWORKS[name]()
    except ImportError:
        raise InputError(missing_extra("this audit", name, name)) from None


def home_framework(thing: object) -> str | None:
    """Which of torch and JAX this array, function, class or module belongs to, if either."""
    classes = (thing if isinstance(thing, type) else type(thing)).__mro__
    names = [thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")]
    roots = {str(name).partition(".")[0] for name in [*names, *(c.__module__ for c in classes)]}
    return "torch" if "torch" in roots else "jax" if roots & {"jax", "jaxlib"} else None

"""The public float functions, and the choice of a framework for their input."""

import sys
from typing import Any

import numpy as np

from taylorcert.kernels import on_numpy
from taylorcert.kernels.arguments import Axis, checked_order
from taylorcert.kernels.arithmetic import EXP, Array, Form

_SOFTMAX, _LOG_SOFTMAX = Form(EXP), Form(EXP, log=True)


def softmax(x: Array, axis: Axis = -1, where: Array = None) -> Array:
    """exp(x) / Σ exp(x) along `axis`, without overflow.

    An entry is masked where `where` is False or where it is -inf, and gets probability 0.
    NumPy arrays, torch tensors and JAX arrays come back as such; lists come back as NumPy arrays.

    >>> softmax([0, 1, 1000, 2000000])
    array([0., 0., 0., 1.])
    """
    return _framework(x).normalise(x, axis, where, _SOFTMAX)


def log_softmax(x: Array, axis: Axis = -1, where: Array = None) -> Array:
    """The logarithm of `softmax`, finite where the probability underflows. Masked: -inf.

    >>> log_softmax([0, 1000])
    array([-1000.,     0.])
    """
    return _framework(x).normalise(x, axis, where, _LOG_SOFTMAX)


def taylor_exp(x: Array, order: int = 2, monotone: bool = False) -> Array:
    """f_n(x) = Σ xᵏ/k! for k ≤ `order`, elementwise; with `monotone`, f_n(max(x, x_n*)).

    The order is even, from 2 to 64. Nothing is masked: -inf gives +inf, or the minimum if monotone.

    >>> taylor_exp([-3, 0, 2]), taylor_exp([-3, 0, 2], monotone=True)
    (array([2.5, 1. , 5. ]), array([0.5, 1. , 5. ]))
    """
    return _framework(x).taylor_exp(x, Form(checked_order(order), bool(monotone)))


def taylor_softmax(
    x: Array, order: int = 2, axis: Axis = -1, where: Array = None, monotone: bool = False
) -> Array:
    """f_n(x) / Σ f_n(x) along `axis`. With `monotone`, a larger logit never gets less.

    An entry is masked where `where` is False, or where it is at or below finfo(dtype).min / 2.
    Any other number is a logit: -1e9 is not a mask. The maximum is never subtracted, because that
    would change the result. Reference: de Brébisson and Vincent, arXiv:1511.05042.

    >>> taylor_softmax([5, 1, 0]) * 44
    array([37.,  5.,  2.])
    """
    return _framework(x).normalise(x, axis, where, Form(checked_order(order), bool(monotone)))


def log_taylor_softmax(
    x: Array, order: int = 2, axis: Axis = -1, where: Array = None, monotone: bool = False
) -> Array:
    """The logarithm of `taylor_softmax`, finite where the probability underflows. Masked: -inf.

    >>> log_taylor_softmax([1e300, 0]).round(2)
    array([    0.  , -1380.86])
    """
    form = Form(checked_order(order), bool(monotone), True)
    return _framework(x).normalise(x, axis, where, form)


def _framework(x: Array) -> Any:
    # Whoever holds a tensor has imported its framework, so we never have to.
    if isinstance(x, np.ndarray):
        return on_numpy
    if "torch" in sys.modules and isinstance(x, sys.modules["torch"].Tensor):
        import taylorcert.kernels.on_torch as on_torch  # Quicker than `from`, on every call.

        return on_torch
    if "jax" in sys.modules and isinstance(x, sys.modules["jax"].Array):
        from taylorcert.kernels import on_jax

        return on_jax
    return on_numpy

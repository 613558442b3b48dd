"""The public float functions, and the choice of a framework for their input."""

import sys
from typing import Any

import numpy as np

from taylorcert.errors import InputError
from taylorcert.kernels import on_numpy
from taylorcert.kernels.arguments import (
    Axis,
    DtypeError,
    checked_dim,
    checked_mask_below,
    checked_order,
)
from taylorcert.kernels.axes import along_axes
from taylorcert.kernels.jobs import EXP, MASK_BELOW, Array, Job

_UNSET: Any = ...


def softmax(x: Array, axis: Axis = -1, where: Array = None, *, dim: Axis = _UNSET) -> Array:
    """exp(x) / Σ exp(x) along `axis`, without overflow. A logit of -inf is masked.

    Parameters
    ----------
    x, axis, where, dim
        As in `taylor_softmax`.

    Returns
    -------
    array
        The probabilities, with the kind, shape, float type and device of `x`.

    Examples
    --------
    >>> softmax([0, 1, 1000, 2000000])
    array([0., 0., 0., 1.])
    """
    return along_axes(_framework(x), x, _axis(axis, dim), where, (EXP, False, False))


def log_softmax(x: Array, axis: Axis = -1, where: Array = None, *, dim: Axis = _UNSET) -> Array:
    """The logarithm of `softmax`. It stays finite where the probability underflows.

    Parameters
    ----------
    x, axis, where, dim
        As in `taylor_softmax`.

    Returns
    -------
    array
        The log-probabilities, with -inf where an entry is masked.

    Examples
    --------
    >>> log_softmax([0, 1000])
    array([-1000.,     0.])
    """
    return along_axes(_framework(x), x, _axis(axis, dim), where, (EXP, False, True))


def taylor_exp(x: Array, order: int = 2, monotone: bool = False) -> Array:
    """f_n(x) = 1 + x + … + xⁿ/n! for each entry of `x`. Nothing is masked.

    Parameters
    ----------
    x : array
        A NumPy array, torch tensor, JAX array, list or number.
    order : int
        The degree n: even, from 2 to 64.
    monotone : bool
        Give f_n(max(x, x_n*)), where x_n* is the minimiser. Then -inf gives the minimum.

    Returns
    -------
    array
        The values, with the kind, shape, float type and device of `x`.

    Examples
    --------
    >>> taylor_exp([-3, 0, 2]), taylor_exp([-3, 0, 2], monotone=True)
    (array([2.5, 1. , 5. ]), array([0.5, 1. , 5. ]))
    """
    framework, job = _framework(x), Job("taylor_exp", None, checked_order(order), bool(monotone))
    return framework.compute(job, *framework.prepared(x, None))


def taylor_softmax(
    x: Array,
    order: int = 2,
    axis: Axis = -1,
    where: Array = None,
    monotone: bool = False,
    *,
    anchor: bool = False,
    mask_below: float = MASK_BELOW,
    dim: Axis = _UNSET,
) -> Array:
    """f_n(x) / Σ f_n(x) along `axis`: softmax with the Taylor polynomial in place of exp.

    By default this is the form of de Brébisson and Vincent (arXiv:1511.05042), which is not
    shift-invariant. In a model that was trained with the ordinary softmax, use `anchor=True`.

    Parameters
    ----------
    x : array
        The logits: a NumPy array, torch tensor, JAX array or list.
    order : int
        The degree n: even, from 2 to 64.
    axis : int, tuple of int, or None
        The axis to normalise over. None means all of them.
    where : array of bool, optional
        False masks an entry. It broadcasts to `x`, and may hold 0 and 1 instead.
    monotone : bool
        Clamp the logits at the minimiser x_n*, left of which f_n rises again.
    anchor : bool
        Shift each row so that its largest logit is |x_n*|·(K − 1)^(1/n), where K counts the
        unmasked entries, and clamp. The result is then close to softmax for any logits.
    mask_below : float
        A logit at or below this is masked. With -inf, no finite logit is.
    dim : int
        torch's name for `axis`.

    Returns
    -------
    array
        The probabilities, with the kind, shape, float type and device of `x`. A masked entry gets
        0, and the others are as if it had been deleted.

    Examples
    --------
    >>> taylor_softmax([5, 1, 0]) * 44
    array([37.,  5.,  2.])
    >>> taylor_softmax([-45, -49, -50], order=16, anchor=True).round(3)  # Softmax gives the same.
    array([0.976, 0.018, 0.007])
    """
    form = checked_order(order), bool(monotone), False, bool(anchor), checked_mask_below(mask_below)
    return along_axes(_framework(x), x, _axis(axis, dim), where, form)


def log_taylor_softmax(
    x: Array,
    order: int = 2,
    axis: Axis = -1,
    where: Array = None,
    monotone: bool = False,
    *,
    anchor: bool = False,
    mask_below: float = MASK_BELOW,
    dim: Axis = _UNSET,
) -> Array:
    """The logarithm of `taylor_softmax`. It stays finite where the probability underflows.

    Parameters
    ----------
    x, order, axis, where, monotone, anchor, mask_below, dim
        As in `taylor_softmax`.

    Returns
    -------
    array
        The log-probabilities, with -inf where an entry is masked.

    Examples
    --------
    >>> log_taylor_softmax([1e300, 0]).round(2)
    array([    0.  , -1380.86])
    """
    form = checked_order(order), bool(monotone), True, bool(anchor), checked_mask_below(mask_below)
    return along_axes(_framework(x), x, _axis(axis, dim), where, form)


def _axis(axis: Axis, dim: Axis) -> Axis:
    if dim is _UNSET:
        return axis
    if axis != -1 and axis != dim:
        raise InputError("dim is another name for axis: give only one of them")
    return checked_dim(dim)


def _framework(x: Array) -> Any:
    if isinstance(x, np.ndarray):
        return on_numpy
    # Whoever holds a tensor has imported its framework. Another thread may be half way through.
    if isinstance(x, getattr(sys.modules.get("torch"), "Tensor", ())):
        import taylorcert.torch.functions as on_torch  # Quicker than `from`, on every call.

        return on_torch
    if isinstance(x, getattr(sys.modules.get("jax"), "Array", ())):
        import taylorcert.jax.functions as on_jax

        return on_jax
    if hasattr(type(x), "__torch_function__"):
        raise DtypeError(
            f"cannot use a {type(x).__name__}: under torch.fx.symbolic_trace, use the modules of "
            "taylorcert.torch, or make this function a leaf with torch.fx.wrap"
        )
    return on_numpy

"""Giving a softmax a name that transformers accepts as an attention implementation."""

import inspect
from functools import partial
from uuid import uuid4

import torch
import transformers
from transformers import AttentionInterface, AttentionMaskInterface

from taylorcert.errors import InputError, quoted
from taylorcert.transformers.attention import Softmax, attend
from taylorcert.transformers.guard import guard


def register(softmax: Softmax) -> str:
    """Register attention that uses `softmax`, and return the name that selects it.

    Pass the name to a model's `set_attn_implementation`, or to `from_pretrained` as
    `attn_implementation`. Each call gives a new name, which lasts as long as the process. A model
    or an attention feature that would bypass `softmax` raises an `InputError` that names it.

    Parameters
    ----------
    softmax : callable
        It is called as `softmax(scores, where=keep)`, and returns the probabilities along the last
        axis. `scores` is a tensor of shape (batch, heads, queries, keys), in float32 unless the
        model is in float64. `keep` is a boolean tensor of that shape. The entries where it is
        False must take no part in their row; what is returned for them is ignored.

    Returns
    -------
    str
        The name of the attention implementation.

    Examples
    --------
    >>> import taylorcert as tc
    >>> from transformers import BertConfig, BertModel
    >>> model = BertModel(BertConfig(hidden_size=24, intermediate_size=24, num_hidden_layers=1))
    >>> model.set_attn_implementation(register(partial(tc.taylor_softmax, order=8, anchor=True)))
    >>> model(torch.tensor([[1, 2, 3]])).last_hidden_state.shape
    torch.Size([1, 3, 24])
    """
    _check_version()
    _check_callable(softmax)
    # With a counter, a model unpickled in another process could pick up some other softmax.
    name = f"taylorcert_{uuid4().hex}"
    AttentionInterface.register(name, partial(attend, softmax))
    # Without a mask function, attention is given no causal mask. Eager's is never left implicit.
    AttentionMaskInterface.register(name, AttentionMaskInterface()["eager"])
    guard(name)
    return name


def _check_version() -> None:
    # Before this release, GPT-2 did not tell attention its scaling, so results were silently wrong.
    if tuple(map(int, transformers.__version__.split(".")[:2])) < (5, 4):
        raise InputError(
            f"register needs transformers 5.4 or later, not {transformers.__version__}: "
            "pip install --upgrade transformers"
        )


def _check_callable(softmax: Softmax) -> None:
    if not callable(softmax):
        raise InputError(f"register needs a softmax function, not {quoted(softmax)}")
    function = softmax.forward if isinstance(softmax, torch.nn.Module) else softmax
    try:
        inspect.signature(function).bind("scores", where="keep")
    except TypeError as error:
        raise InputError(f"cannot call softmax(scores, where=keep): {error}") from None
    except ValueError:
        pass  # Compiled functions may not tell their signature.

"""transformers' eager attention, with the softmax left to the caller."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from taylorcert.errors import InputError

Softmax = Callable[..., Tensor]

# Models mask by adding finfo.min, -1e9 or -1e4. A polynomial would read those as logits.
_MASK_BELOW = -4096.0
# The Swin family adds only -100, on top of a position bias.
_SWIN_MASK_BELOW = -50.0

# Arguments that reach attention and change nothing there. Any other is refused.
_IGNORED = frozenset(
    {
        # The mask already says this.
        "is_causal",
        "sliding_window",
        # Meant for other parts of the model.
        "cache_position",
        "encoder_attention_mask",
        "encoder_hidden_states",
        "labels",
        "logits_to_keep",
        "mm_token_type_ids",
        "num_items_in_batch",
        "output_attentions",
        "output_hidden_states",
        "output_router_logits",
        "position_ids",
        "return_dict",
        "seq_idx",
        "shift_labels",
        "token_type_ids",
        "use_cache",
        # A tokenizer's other outputs, which `model(**batch)` hands on.
        "assistant_masks",
        "length",
        "num_truncated_tokens",
        "offset_mapping",
        "overflow_to_sample_mapping",
        "overflowing_tokens",
        "special_tokens_mask",
        # A setting of flash attention.
        "deterministic",
    }
)


def attend(
    softmax: Softmax,
    module: torch.nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None = None,
    dropout: float = 0.0,
    scaling: float | None = None,
    softcap: float | None = None,
    position_bias: Tensor | None = None,
    s_aux: Tensor | None = None,
    **others: Any,
) -> tuple[Tensor, Tensor]:
    """The output and the weights. `AttentionInterface` fixes the arguments after `softmax`."""
    _refuse_unimplemented(module, others, unmasked=attention_mask is None and query.shape[2] > 1)
    key, value = _for_each_head(key, query), _for_each_head(value, query)

    # Half precision could overflow in the product, and would blur the differences in a row.
    wide = torch.promote_types(query.dtype, torch.float32)
    with torch.autocast(query.device.type, enabled=False):
        scores = query.to(wide) @ key.to(wide).mT
        scores = scores * (query.shape[-1] ** -0.5 if scaling is None else scaling)
        if softcap is not None:
            scores = torch.tanh(scores / softcap) * softcap
        scores, keep = _masked(module, scores, attention_mask, position_bias)
        if s_aux is None:
            weights = _probabilities(softmax, scores, keep)
        else:
            weights = _probabilities(softmax, *_with_sinks(scores, keep, s_aux))[..., :-1]

    weights = torch.nn.functional.dropout(weights.to(value.dtype), dropout, module.training)
    return (weights @ value).transpose(1, 2).contiguous(), weights


def _refuse_unimplemented(module: torch.nn.Module, others: dict[str, Any], unmasked: bool) -> None:
    layer = type(module).__name__
    given = {name: argument for name, argument in others.items() if argument is not None}
    for name in given:
        if name not in _IGNORED:
            raise InputError(
                f"{layer} was given {name!r}, which taylorcert's attention does not implement"
            )
    # Here eager attention would look ahead and SDPA would not.
    if unmasked and given.get("is_causal", getattr(module, "is_causal", False)):
        raise InputError(f"{layer} has is_causal set but no mask: make one with create_causal_mask")


def _for_each_head(states: Tensor, query: Tensor) -> Tensor:
    """In grouped-query attention, neighbouring heads share their keys and values."""
    group = query.shape[1] // states.shape[1]
    return states.repeat_interleave(group, dim=1) if group > 1 else states


def _masked(
    module: torch.nn.Module, scores: Tensor, mask: Tensor | None, position_bias: Tensor | None
) -> tuple[Tensor, Tensor]:
    """The scores with their biases, and which of them take part."""
    keep = scores.new_ones((), dtype=torch.bool)
    mask_below = _SWIN_MASK_BELOW if "Swin" in type(module).__name__ else _MASK_BELOW
    for term in (position_bias, mask):
        if term is None:
            continue
        if not isinstance(term, Tensor) or not (
            term.dtype == torch.bool or term.is_floating_point()
        ):
            kind = term.dtype if isinstance(term, Tensor) else type(term).__name__
            raise InputError(
                f"a 4-D attention mask must be boolean (True keeps) or additive floats, not {kind}"
            )
        if term.dtype == torch.bool:
            keep = keep & term
        else:
            keep = keep & ~(term <= mask_below)  # A NaN is kept, so that it shows.
            scores = scores + term.to(scores.dtype)
    # With the masked scores erased, no softmax can let a later token change an earlier one.
    scores = torch.where(keep, scores, 0.0)
    return scores, keep.expand_as(scores)


def _with_sinks(scores: Tensor, keep: Tensor, sinks: Tensor) -> tuple[Tensor, Tensor]:
    """A sink is one more logit in each of a head's rows. It takes probability and has no value."""
    column = sinks.to(scores.dtype).reshape(-1, 1, 1).expand(*scores.shape[:-1], 1)
    return torch.cat([scores, column], -1), torch.cat([keep, keep.new_ones(column.shape)], -1)


def _probabilities(softmax: Softmax, scores: Tensor, keep: Tensor) -> Tensor:
    result = softmax(scores, where=keep)
    if not isinstance(result, Tensor) or result.shape != scores.shape:
        found = tuple(result.shape) if isinstance(result, Tensor) else type(result).__name__
        raise InputError(
            f"the softmax must return a tensor of shape {tuple(scores.shape)}, not {found}"
        )
    # Left padding masks whole rows, where many a softmax gives NaN, which would spread.
    return torch.where(keep, result, 0.0)

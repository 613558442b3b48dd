"""Refusing a model that would go on using its own softmax.

When a model cannot take an attention implementation, transformers logs a warning or says nothing,
and the user would measure the ordinary softmax believing it to be theirs. It offers no hook for
this, so we wrap the two methods through which a model takes a name, and the one through which
it drops a name unasked. A model that has none of our names passes untouched.
"""

import inspect
import re
from collections.abc import Iterator
from functools import cache, wraps
from typing import Any

from torch.nn import Module, MultiheadAttention
from transformers import PreTrainedConfig, PreTrainedModel
from transformers.models.whisper.generation_whisper import WhisperGenerationMixin

from taylorcert.errors import InputError

# The one private name that we use. Without it, only the checks of the layers' code remain.
_CHOICE = "_attn_implementation"
_OWN_SOFTMAX = re.compile(
    "softmax|scaled_dot_product_attention|multi_head_attention_forward|mra2_attention", re.I
)
_guarded: set[str] = set()


def guard(name: str) -> None:
    """From now on, a model that is given `name` must use it in all its attention."""
    _wrap_methods()
    _guarded.add(name)


@cache
def _wrap_methods() -> None:
    set_implementation = PreTrainedModel.set_attn_implementation
    finish_building = PreTrainedModel.post_init
    transcribe = WhisperGenerationMixin.generate

    @wraps(set_implementation)
    def set_attn_implementation(
        self: PreTrainedModel, attn_implementation: Any, *args: Any, **kwargs: Any
    ) -> None:
        asked = _asked(self, attn_implementation)
        _check_layers(self, asked)
        before = [(config, _choice(config)) for config in _configs(self)] if asked else []
        set_implementation(self, attn_implementation, *args, **kwargs)
        try:
            _check_taken(self, asked)
        except InputError:
            for config, choice in before:
                setattr(config, _CHOICE, choice)
            raise

    @wraps(finish_building)
    def post_init(self: PreTrainedModel) -> None:
        finish_building(self)
        _check_layers(self, _asked(self, _choices(self.config)))

    @wraps(transcribe)
    def generate(self: Any, *args: Any, **kwargs: Any) -> Any:
        if kwargs.get("return_token_timestamps") and _choice(self.config) in _guarded:
            raise InputError(
                "with return_token_timestamps, Whisper goes back to the ordinary softmax for good: "
                "ask for the timestamps of segments, with return_timestamps=True"
            )
        return transcribe(self, *args, **kwargs)

    PreTrainedModel.set_attn_implementation = set_attn_implementation  # type: ignore[method-assign]
    PreTrainedModel.post_init = post_init  # type: ignore[method-assign]
    WhisperGenerationMixin.generate = generate  # type: ignore[method-assign]


def _asked(model: PreTrainedModel, request: Any) -> dict[Module, str]:
    """The modules for which one of our names is requested."""
    if not _mentions_ours(request):
        return {}
    return {
        module: name for module, name in _requests(model, model.config, request) if name in _guarded
    }


def _mentions_ours(request: Any) -> bool:
    if isinstance(request, dict):
        return any(map(_mentions_ours, request.values()))
    return isinstance(request, str) and request in _guarded


def _requests(module: Module, config: Any, request: Any) -> Iterator[tuple[Module, Any]]:
    """A request is a name for everything, or a dict by sub-config in which "" is the rest."""
    if isinstance(request, dict):
        for key, part in _parts(config).items():
            if part is getattr(module, "config", None):
                yield from _requests(module, part, request.get(key))
                return
    yield module, request.get("") if isinstance(request, dict) else request
    for child in module.children():
        yield from _requests(child, config, request)


def _check_layers(model: PreTrainedModel, asked: dict[Module, str]) -> None:
    for layer in dict.fromkeys(map(type, asked)):
        if _has_own_softmax(layer):
            raise InputError(
                f"cannot swap the softmax of {type(model).__name__}: its {layer.__name__} "
                "does not use transformers' attention interface"
            )


def _check_taken(model: PreTrainedModel, asked: dict[Module, str]) -> None:
    kinds = set(filter(_uses_interface, set(map(type, asked))))
    layers = [module for module in asked if type(module) in kinds]
    if asked and not layers:
        raise InputError(
            f"cannot swap the softmax of {type(model).__name__}: none of its layers uses "
            "transformers' attention interface"
        )
    for layer in layers:
        if getattr(getattr(layer, "config", None), _CHOICE, asked[layer]) != asked[layer]:
            raise InputError(
                f"set_attn_implementation does not reach the {type(layer).__name__} of "
                f"{type(model).__name__}: pass attn_implementation=name when you load the model"
            )


def _has_own_softmax(layer: type[Module]) -> bool:
    """A heuristic. The class's name tells attention from other softmaxes, such as a router's."""
    if issubclass(layer, MultiheadAttention):
        return True
    return (
        re.search("Attention|Attn", layer.__name__) is not None
        and not _uses_interface(layer)
        and any(map(_OWN_SOFTMAX.search, _names_in(layer)))
    )


def _uses_interface(layer: type[Module]) -> bool:
    return not _names_in(layer).isdisjoint({"ALL_ATTENTION_FUNCTIONS", "get_interface"})


def _names_in(layer: type) -> frozenset[str]:
    """The names in a class's methods and in their module's helpers. This needs no source file."""
    bases = (base for base in layer.__mro__ if base not in PreTrainedModel.__mro__)
    waiting = [member for base in bases for member in vars(base).values()]
    names: set[str] = set()
    while waiting:
        member = waiting.pop()
        if inspect.isfunction(member) and inspect.isfunction(function := inspect.unwrap(member)):
            new = set(function.__code__.co_names) - names
            names |= new
            helpers = (function.__globals__.get(name) for name in new)
            waiting += [
                helper
                for helper in helpers
                if inspect.isfunction(helper) and helper.__module__ == function.__module__
            ]
    return frozenset(names)


def _configs(model: PreTrainedModel) -> list[PreTrainedConfig]:
    configs = (getattr(module, "config", None) for module in model.modules())
    return [config for config in configs if isinstance(config, PreTrainedConfig)]


def _parts(config: PreTrainedConfig) -> dict[str, PreTrainedConfig]:
    parts = {key: getattr(config, key, None) for key in config.sub_configs}
    return {key: part for key, part in parts.items() if isinstance(part, PreTrainedConfig)}


def _choice(config: PreTrainedConfig) -> str | None:
    return getattr(config, _CHOICE, None)


def _choices(config: PreTrainedConfig) -> dict[str, Any]:
    """What a config has chosen, in the form of a request."""
    return {"": _choice(config)} | {key: _choices(part) for key, part in _parts(config).items()}

"""Working out how to call a user's function: on which arrays, and with which options."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from itertools import combinations
from typing import Any, cast

import numpy as np

from taylorcert.audit.subjects.frameworks import FRAMEWORKS, framework_named, home_framework
from taylorcert.audit.subjects.loading import describe, load_function
from taylorcert.audit.subjects.subject import Failure, Subject, guarded
from taylorcert.errors import InputError

Function = Callable[..., Any] | str
"""A function of an array, a class whose instances are, or the MODULE:FUNCTION of either."""


def prepare(
    function: Function, framework: str | None, probe: np.ndarray, options: Mapping[str, Any]
) -> Subject:
    """The first way of calling that works on `probe`; if none does, the likeliest."""
    if framework is not None:
        framework_named(framework)  # Refused before any of the user's code runs.
    found: Any = load_function(function) if isinstance(function, str) else function
    if not callable(found):
        raise InputError(f"expected a function or 'MODULE:FUNCTION', not {type(found).__name__}")
    constructed: list[str] = []
    if inspect.isclass(found):
        constructed, arguments = _declared(found, options)
        try:
            found = cast(Any, found(**arguments))
        except Exception as error:
            raise InputError(f"cannot construct {found.__name__}: {describe(error)}") from None
    calls = [(call, constructed + given) for call, given in _calls(found, options, constructed)]
    names = [framework] if framework else [*_frameworks_used(found), *FRAMEWORKS]
    for name in dict.fromkeys(names):
        if not framework and find_spec(name) is None:
            continue
        arrays = framework_named(name)
        for call, given in calls:
            with suppress(Failure):
                with guarded(arrays, probe):
                    result = call(arrays.wrap(probe.copy()))
                # JAX functions take NumPy arrays too, so their result has to tell.
                is_jax = not framework and name == "numpy" and home_framework(result) == "jax"
                return Subject(call, framework_named("jax") if is_jax else arrays, given)
    call, given = calls[-1]
    return Subject(call, framework_named(names[0]), given)


def _parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter] | None:
    # A Module's __call__ takes anything; its forward says what is meant.
    declared = function if inspect.isclass(function) else getattr(function, "forward", function)
    try:
        return inspect.signature(declared).parameters
    except (TypeError, ValueError):  # Compiled functions, such as torch's, have no signature.
        return None


def _declared(
    function: Callable[..., Any], options: Mapping[str, Any]
) -> tuple[list[str], dict[str, Any]]:
    """The options that the function names, and those of them that it has to be passed."""
    parameters = _parameters(function) or {}
    names = [name for name in options if name in parameters]
    if "axis" in names and "dim" in names:
        names.remove("dim")
    # A default that is already right is left alone: under jax.jit, passing it would trace it.
    return names, {n: options[n] for n in names if parameters[n].default is not options[n]}


def _calls(
    function: Callable[..., Any], options: Mapping[str, Any], settled: list[str]
) -> Iterator[tuple[Callable[..., Any], list[str]]]:
    """Calls to try, most options first: only a trial shows what **kwargs or a built-in takes."""
    names, arguments = _declared(function, {n: options[n] for n in options if n not in settled})
    parameters = _parameters(function)
    is_open = parameters is None or any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    taken = {*names, *settled}
    if taken & {"axis", "dim"}:
        taken |= {"axis", "dim"}
    unknown = [name for name in options if is_open and name not in taken]
    for size in range(len(unknown), -1, -1):
        for more in combinations(unknown, size):
            yield partial(function, **arguments, **{n: options[n] for n in more}), [*names, *more]


def _frameworks_used(function: Callable[..., Any]) -> list[str]:
    """The frameworks that the function belongs to or mentions by name."""
    while isinstance(function, partial):
        function = function.func
    things: list[object] = [function, getattr(function, "__self__", None)]
    with suppress(TypeError, ValueError):
        variables = inspect.getclosurevars(inspect.unwrap(function))
        things += [*variables.globals.values(), *variables.nonlocals.values()]
    return list(filter(None, map(home_framework, things)))

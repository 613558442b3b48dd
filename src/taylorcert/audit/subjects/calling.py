"""Working out how to call a Python function: on which arrays, and with which options."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from itertools import product
from typing import Any, cast

import numpy as np

from taylorcert.audit.subjects.callee import Callee, Failure, guarded
from taylorcert.audit.subjects.frameworks import FRAMEWORKS, framework_named, home_framework
from taylorcert.audit.subjects.loading import describe, load_function
from taylorcert.audit.subjects.worker import Recipe
from taylorcert.errors import InputError, quoted

Function = Callable[..., Any] | str
"""A function of an array, a class whose instances are, or the SOURCE:FUNCTION of either."""

Options = Mapping[tuple[str, ...], Any]
"""The value of each option, under the names that a function may have for it."""


def python_recipe(
    function: Function, framework: str | None, probe: np.ndarray, options: Options
) -> Recipe:
    if framework is not None and framework not in FRAMEWORKS:
        choices = ", ".join(FRAMEWORKS)
        raise InputError(f"unknown framework {quoted(framework)}: choose from {choices}")
    if not (isinstance(function, str) or callable(function)):
        raise InputError(f"expected a function or 'MODULE:FUNCTION', not {type(function).__name__}")
    return Recipe(partial(_load, function), partial(_prepare, framework, probe, options), probe)


def _load(function: Function) -> Callable[..., Any]:
    return load_function(function) if isinstance(function, str) else function


def _prepare(framework: str | None, probe: np.ndarray, options: Options, found: Any) -> Callee:
    """The first way of calling that works on `probe`; if none does, the likeliest."""
    constructed: dict[str, Any] = {}
    if inspect.isclass(found):
        constructed, arguments = _declared(found, options)
        try:
            found = cast(Any, found(**arguments))
        except Exception as error:
            raise InputError(f"cannot construct {found.__name__}: {describe(error)}") from None
    calls = [(c, constructed | given) for c, given in _calls(found, _without(options, constructed))]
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
                return Callee(call, framework_named("jax") if is_jax else arrays, given)
    call, given = calls[-1]
    return Callee(call, framework_named(names[0]), given)


def _parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter] | None:
    # A Module's __call__ takes anything; its forward says what is meant.
    declared = function if inspect.isclass(function) else getattr(function, "forward", function)
    try:
        return inspect.signature(declared).parameters
    except (TypeError, ValueError):  # Compiled functions, such as torch's, have no signature.
        return None


def _without(options: Options, given: Mapping[str, Any]) -> Options:
    return {names: value for names, value in options.items() if given.keys().isdisjoint(names)}


def _declared(
    function: Callable[..., Any], options: Options
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that the function names, and those of them that it has to be passed."""
    parameters = _parameters(function) or {}
    offered = list(parameters)[0 if inspect.isclass(function) else 1 :]  # Not the array's name.
    given = {}
    for names, value in options.items():
        if name := next((name for name in names if name in offered), None):
            given[name] = value
    # A default that is already right is left alone: under jax.jit, passing it would trace it.
    return given, {n: value for n, value in given.items() if parameters[n].default is not value}


def _calls(
    function: Callable[..., Any], options: Options
) -> Iterator[tuple[Callable[..., Any], dict[str, Any]]]:
    """Calls to try, most options first: only a trial shows what **kwargs or a built-in takes."""
    given, arguments = _declared(function, options)
    parameters = _parameters(function)
    is_open = parameters is None or any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    unknown = _without(options, given) if is_open else {}
    for names in sorted(product(*[(*each, "") for each in unknown]), key=lambda c: c.count("")):
        more = {name: value for name, value in zip(names, unknown.values(), strict=True) if name}
        yield partial(function, **arguments, **more), given | more


def _frameworks_used(function: Callable[..., Any]) -> list[str]:
    """The frameworks that the function belongs to or mentions by name."""
    while isinstance(function, partial):
        function = function.func
    things: list[object] = [function, getattr(function, "__self__", None)]
    with suppress(TypeError, ValueError):
        variables = inspect.getclosurevars(inspect.unwrap(function))
        things += [*variables.globals.values(), *variables.nonlocals.values()]
    return list(filter(None, map(home_framework, things)))

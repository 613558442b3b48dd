"""Finding the function that MODULE:FUNCTION names."""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from taylorcert.errors import InputError, quoted

_FORM = "write MODULE:FUNCTION, as in numpy:exp, path/to/file.py:name or file.c:name"


def split_target(target: str) -> tuple[str, str]:
    """The source and the function's name."""
    source, _, name = (part.strip() for part in target.rpartition(":"))
    # pytest's file.py::name, and a trailing (), mean the same.
    source, name = source.removesuffix(":"), name.removesuffix("()")
    if not source or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"cannot read {quoted(target)}: {_FORM}")
    return source, name


def load_function(target: str) -> Callable[..., Any]:
    """Import the module, from a file, the current folder or the environment, and get the function.

    >>> load_function("os:path.join").__name__
    'join'
    """
    source, name = split_target(target)
    module = _import(source)
    try:
        function = reduce(getattr, name.split("."), module)
    except Exception as error:  # A lazy attribute can raise anything.
        reason = "" if isinstance(error, AttributeError) else f": {describe(error)}"
        raise InputError(f"{quoted(source, 80)} has no function {quoted(name)}{reason}") from None
    if not callable(function):
        raise InputError(f"{quoted(target, 80)} is a {type(function).__name__}, not a function")
    return function


def _import(source: str) -> ModuleType:
    path = Path(source).expanduser()
    is_file = path.suffix.lower() == ".py" or not all(p.isidentifier() for p in source.split("."))
    if is_file and path.suffix.lower() != ".py":
        path = Path(f"{path}.py")
    try:
        if is_file and not path.is_file():
            raise FileNotFoundError(f"there is no file {quoted(path, 80)}")
        _search_first(Path.cwd())
        return _import_file(path.resolve()) if is_file else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot import {quoted(source, 80)}: {describe(error)}") from None


def _import_file(path: Path) -> ModuleType:
    # Inside a package the file needs its dotted name, or its relative imports fail.
    root, parts = path.parent, [path.stem]
    while (root / "__init__.py").is_file() and root != root.parent:
        root, parts = root.parent, [root.name, *parts]
    _search_first(root)
    name = ".".join(parts)
    if name in sys.modules:
        name += "_audited"  # A file called numpy.py must not replace NumPy.
    loader = SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Not from cached bytecode, which misses an edit that keeps the size and the second.
    exec(loader.source_to_code(path.read_bytes(), path), module.__dict__)
    return module


def _search_first(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    importlib.invalidate_caches()


def describe(error: BaseException) -> str:
    """An exception of the user's code, in one printable line."""
    first_line = ""
    with suppress(Exception):  # There may be no message, or a __str__ that raises.
        first_line = str(error).strip().splitlines()[0]
    text = "".join(c if c.isprintable() else " " for c in first_line)
    text = text if len(text) <= 160 else text[:160] + "..."
    return f"{type(error).__name__}: {text}" if text else type(error).__name__

"""From what the user names to a running subject, in Python or in C."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from numbers import Real
from typing import NamedTuple

from taylorcert.audit.subjects.c_subject import Expectation, c_subject, is_c
from taylorcert.audit.subjects.calling import Function, Options, python_recipe
from taylorcert.audit.subjects.isolation import isolated
from taylorcert.audit.subjects.subject import Subject
from taylorcert.errors import InputError, quoted

# For one call. Python may have to compile first, as under torch.compile.
_PYTHON_SECONDS, _C_SECONDS = 30.0, 10.0
_MAX_SECONDS = 86400


class Settings(NamedTuple):
    framework: str | None
    cflags: str | Sequence[str] | None
    signature: str | None
    timeout: float | None


@contextmanager
def open_subject(
    function: Function, settings: Settings, expected: Expectation, options: Options
) -> Iterator[Subject]:
    """Raises a Failure if the function dies on the probe."""
    framework, cflags, signature, timeout = settings
    if timeout is not None and not (isinstance(timeout, Real) and 0 < timeout <= _MAX_SECONDS):
        limits = f"above 0 and at most {_MAX_SECONDS:,} seconds"
        raise InputError(f"the timeout must be {limits}, not {quoted(timeout)}")
    if isinstance(function, str) and is_c(function):
        if framework is not None:
            raise InputError("a framework is for Python functions, and this one is C")
        with c_subject(function, expected, cflags, signature, timeout or _C_SECONDS) as subject:
            yield subject
        return
    if cflags or signature:
        raise InputError("cflags and signature are for C: a .c or .h file, or a shared library")
    seconds = float(timeout or _PYTHON_SECONDS)
    start, first = isolated(python_recipe(function, framework, expected.probe, options), seconds)
    with closing(Subject(start, seconds, first)) as subject:
        yield subject

"""A C routine as a subject: from a source file, a header or a shared library."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from taylorcert.audit.subjects import c_signatures
from taylorcert.audit.subjects.c_calling import CRoutine, load_caller
from taylorcert.audit.subjects.c_compiler import Compiler
from taylorcert.audit.subjects.c_signatures import DTYPES, Signature
from taylorcert.audit.subjects.callee import Failure
from taylorcert.audit.subjects.isolation import CAN_FORK
from taylorcert.audit.subjects.loading import split_target
from taylorcert.audit.subjects.subject import Subject
from taylorcert.audit.subjects.worker import Recipe, Worker
from taylorcert.errors import InputError, quoted
from taylorcert.files import cleaning_up

_SOURCE = re.compile(r"\.(c|h|inc|inl)$", re.I)
_LIBRARY = re.compile(r"\.(so(\.\d+)*|dylib|dll)$", re.I)
_OTHER = re.compile(r"\.(cc|cpp|cxx|hh|hpp|cu|cuh|rs|o|a)$", re.I)
_CLOSE, _PLAUSIBLE = 1.1, 1.5  # As factors. A call that returns x itself is off by 1.88 or more.


class Expectation(NamedTuple):
    """Roughly what the routine may give on `probe`. It tells one signature from another."""

    probe: np.ndarray
    results: Sequence[np.ndarray]

    def misfit(self, result: np.ndarray) -> float:
        return min(self._misfit(result, each) for each in self.results)

    def _misfit(self, result: np.ndarray, expected: np.ndarray) -> float:
        with np.errstate(all="ignore"):
            got, wanted = (a.astype(self.probe.dtype).astype(float) for a in (result, expected))
            factors = np.where(got == wanted, 1, np.exp(np.abs(np.log(got / wanted))))
            return float(np.median(np.nan_to_num(factors, nan=np.inf)))


def is_c(target: str) -> bool:
    source, _ = split_target(target)
    # `package.c` could be a Python module.
    is_module = Path(source.replace(".", "/") + ".py").exists() and not Path(source).exists()
    if _OTHER.search(source) and Path(source).expanduser().exists():
        raise InputError(
            f"{quoted(source, 80)} is not C: build a shared library from it, "
            'with the function declared extern "C", and audit that'
        )
    return bool(_SOURCE.search(source) or _LIBRARY.search(source)) and not is_module


@contextmanager
def c_subject(
    target: str,
    expected: Expectation,
    cflags: str | Sequence[str] | None,
    signature: str | None,
    seconds: float,
) -> Iterator[Subject]:
    """Raises a Failure if no way of calling it gives anything like the expected result."""
    source, name = split_target(target)
    if not re.fullmatch(r"[A-Za-z_]\w*", name):
        raise InputError(f"{quoted(name)} is not the name of a C function")
    stated = None if signature is None else c_signatures.read_signature(signature)
    path, is_library = Path(source).expanduser(), bool(_LIBRARY.search(source))
    # A library without a folder may be the system's, as libm.so.6 is.
    if not path.is_file() and not (is_library and path.name == source):
        raise InputError(f"there is no file {quoted(path, 80)}")
    library = (str(path.resolve()) if path.is_file() else source) if is_library else None
    element = "double" if expected.probe.dtype == np.float64 else "float"
    folder = TemporaryDirectory(prefix="taylorcert-")
    with cleaning_up(folder.cleanup):
        compiler = Compiler(cflags, Path(folder.name))
        if library:
            signatures = [stated] if stated else c_signatures.library_signatures(element)
            shim = compiler.build("callers", c_signatures.callers(signatures, None), None, name)
        else:
            signatures = _declared(compiler, path, name, element, stated)
            shim = compiler.build("callers", c_signatures.callers(signatures, name), path, name)

        def opened(each: Signature) -> Subject:
            load = partial(load_caller, shim, signatures.index(each), library, name)
            recipe = Recipe(load, partial(CRoutine, each), expected.probe)
            return Subject(partial(Worker, recipe, "fork" if CAN_FORK else "spawn"), seconds)

        chosen = signatures[0] if len(signatures) == 1 else _best(signatures, opened, expected)
        with closing(opened(chosen)) as subject:
            built = "" if library else f", built by {compiler}"
            found = ", found by trial" * (len(signatures) > 1)
            subject.description = f"{name} as C ({chosen}{found}){built}, on arrays"
            subject.c_dtype = DTYPES[chosen.element]
            yield subject


def _declared(
    compiler: Compiler, path: Path, name: str, element: str, stated: Signature | None
) -> list[Signature]:
    """The compiler knows the prototype, so no C is parsed here."""
    binary = compiler.build("detector", c_signatures.detector(name), path, name).read_bytes()
    signatures = c_signatures.detected(binary, element)
    if stated:
        return [each for each in signatures if each[:2] == stated[:2]] or [stated]
    if not signatures:
        raise InputError(
            f"cannot call {quoted(name)}: it must take one {', '.join(DTYPES)} or SIMD vector "
            "(enabled in --cflags) and return one, or take one or two arrays and a count. "
            "Wrap it in such a function"
        )
    return signatures


def _best(
    signatures: list[Signature],
    opened: Callable[[Signature], Subject],
    expected: Expectation,
) -> Signature:
    """Each trial has a process of its own, since a wrong signature may well crash."""
    misfits, outcomes = {}, []
    for signature in signatures:
        with closing(opened(signature)) as subject, subject.impatient():
            try:
                result = subject(expected.probe)
            except Failure as failure:
                outcomes.append(str(failure))
                continue
        outcomes.append(f"gives {float(result.flat[0]):.6g} at {float(expected.probe.flat[0]):.6g}")
        misfits[signature] = expected.misfit(result)
        if misfits[signature] < _CLOSE:
            break
    if min(misfits.values(), default=np.inf) < _PLAUSIBLE:
        return min(misfits, key=misfits.__getitem__)
    raise Failure(
        f"{outcomes[0]}, when called as ({signatures[0]}), and no other signature gives "
        "plausible values either; --signature says how to call it",
        expected.probe,
    )

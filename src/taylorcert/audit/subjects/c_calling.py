"""Calling a compiled C routine on NumPy arrays, inside a worker."""

import ctypes
import os
from pathlib import Path
from typing import Any

import numpy as np

from taylorcert.audit.subjects.c_signatures import DTYPES, SCALAR, Signature
from taylorcert.audit.subjects.callee import Callee, Failure, Manner
from taylorcert.errors import InputError, quoted

_MARGIN = 256  # Bytes around an array: a whole number of the widest vectors.
# In every byte, these make a large negative and a large positive number in each float type.
_UNWRITTEN, _FOREIGN = 0xFB, 0x7B


class CRoutine(Callee):
    """An array routine is watched for results that it leaves out, or writes outside its arrays.

    What it reads outside them is so large that it spoils a maximum or a sum.
    """

    def __init__(self, signature: Signature, loaded: tuple[Any, int | None]) -> None:
        self._signature = signature
        self._caller, self._address = loaded
        self.manner = Manner("numpy", False, {})

    def watch(self, x: np.ndarray) -> list[np.ndarray]:
        """Each row of `x` is one call."""
        pairs = [self._row(row) for row in x.reshape(-1, x.shape[-1])]
        if x.ndim == 1:
            return list(pairs[0])
        return [np.stack(each) for each in zip(*pairs, strict=True)]

    skim = transposed = watch  # A row is contiguous, however the batch is stored.

    def _row(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        element, layout, _, result = self._signature
        # A vector routine's last lanes are padding, and are given a harmless 0.
        filler = 0 if layout == SCALAR else _FOREIGN
        argument, around_input = _aligned(len(x), DTYPES[element], filler)
        out, around_output = _aligned(len(x), DTYPES[result or element], filler)
        unwritten = np.full(out.itemsize, _UNWRITTEN, np.uint8).view(out.dtype)
        with np.errstate(all="ignore"):
            argument[:] = x
        if layout != SCALAR:
            out[:] = argument if "inout" in layout else unwritten
        self._caller(self._address, argument.ctypes.data, out.ctypes.data, len(x))
        if layout != SCALAR:
            if around_input.tobytes().strip(bytes([filler])):
                raise Failure(f"writes outside its array of {len(x):,} inputs", x)
            if around_output.tobytes().strip(bytes([filler])):
                raise Failure(f"writes outside its array of {len(x):,} results", x)
            if "inout" not in layout and (missing := np.count_nonzero(out == unwritten)):
                raise Failure(f"leaves {missing:,} of {len(x):,} results unwritten", x)
        return out, argument


def _aligned(count: int, dtype: str, filler: int) -> tuple[np.ndarray, np.ndarray]:
    """An array that SIMD code can load from, and a view of the two margins around it."""
    size = count * np.dtype(dtype).itemsize
    memory = np.empty(size + 3 * _MARGIN, np.uint8)
    start = -memory.ctypes.data % _MARGIN
    margins = np.ndarray((2, _MARGIN), np.uint8, memory, start, (size + _MARGIN, 1))
    margins[:] = filler
    return np.ndarray(count, dtype, memory, start + _MARGIN), margins


def load_caller(shim: Path, index: int, library: str | None, name: str) -> tuple[Any, int | None]:
    """The shim's caller of that number, and the address in `library` that it is to call."""
    try:
        caller = ctypes.CDLL(str(shim))[f"taylorcert_{index}"]
        opened = ctypes.CDLL(library) if library else None
    except OSError as error:
        raise InputError(f"cannot load the library: {error}") from None
    caller.argtypes, caller.restype = [ctypes.c_void_p] * 3 + [ctypes.c_size_t], None
    if opened is None:
        return caller, None
    try:
        address = ctypes.cast(opened[name], ctypes.c_void_p).value
    except AttributeError:
        address = None
    # A lookup also searches the library's dependencies, where it would find libm's exp.
    if not address or (os.path.isfile(str(library)) and not _lies_in(address, str(library))):
        raise InputError(
            f"{quoted(library, 80)} exports no function {quoted(name)}: "
            'it must not be static, and C++ must declare it extern "C"'
        )
    return caller, address


def _lies_in(address: int, library: str) -> bool:
    if os.name != "posix":
        return True
    info = (ctypes.c_char_p * 4)()  # A Dl_info, which starts with the file's name.
    ctypes.CDLL(None).dladdr(ctypes.c_void_p(address), info)
    return os.path.samefile(info[0] or library, library)

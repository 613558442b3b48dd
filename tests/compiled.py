"""Compiling emitted C, and calling it on arrays."""

import ctypes
import subprocess
from functools import cache

import numpy as np
from programs import require

WARNINGS = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wdouble-promotion -Wundef -Werror"
UNFUSED = "-O3 -march=native -ffp-contract=off"
FUSED = "-O3 -march=native -ffp-contract=fast -fno-trapping-math"


def compile_c(text, folder, flags, compiler="gcc", standard="c99"):
    """A shared library. Any warning fails the test."""
    library = folder / f"built{len(list(folder.glob('*.so')))}.so"
    language = "c++" if "++" in standard else "c"
    command = [require(compiler), f"-std={standard}", *WARNINGS.split(), *flags.split()]
    command += ["-I", folder, "-shared", "-fPIC", "-x", language, "-", "-o", library, "-lm"]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return ctypes.CDLL(str(library))


@cache
def has_fma():
    command = [require("gcc"), "-march=native", "-dM", "-E", "-"]
    return (
        "__FP_FAST_FMAF" in subprocess.run(command, input="", capture_output=True, text=True).stdout
    )


def on_arrays(header, dtype, flags, each=(), rows=()):
    """Python functions for the header's functions of one number, and then those of a row."""
    real = {"float32": "float", "float64": "double"}[dtype]
    bodies = [f"for (size_t i = 0; i < n; i++) y[i] = {name}(x[i]);" for name in each]
    bodies += [f"{name}(x, y, n);" for name in rows]
    text = f'#include "{header.name}"\n' + "".join(
        f"void call{k}(const {real} *x, {real} *y, size_t n) {{ {body} }}\n"
        for k, body in enumerate(bodies)
    )
    library = compile_c(text, header.parent, flags)

    def wrapped(function):
        def call(x, out=None):
            x = np.ascontiguousarray(x, dtype)
            out = np.full_like(x, -1) if out is None else out
            function(*(ctypes.c_void_p(a.ctypes.data) for a in (x, out)), ctypes.c_size_t(x.size))
            return out

        return call

    return [wrapped(library[f"call{k}"]) for k in range(len(bodies))]

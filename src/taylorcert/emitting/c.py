"""C99 that is also C++11."""

import math
import textwrap
import zlib
from collections.abc import Sequence

import numpy as np

from taylorcert.emitting import c_helpers
from taylorcert.emitting.c_helpers import C_TYPES, SUFFIXES, helper_prefix
from taylorcert.emitting.printer import Printer
from taylorcert.exact.floats import FloatFormat
from taylorcert.schemes.values import CONDITIONS, Value

ASSUMES = (
    "IEEE 754 arithmetic that rounds to nearest, with subnormals and no excess precision "
    "(FLT_EVAL_METHOD 0), and that is not reordered: no -ffast-math or -Ofast."
)


class CFunction(Printer):
    """A function whose body is being printed. Its helpers' names start with `prefix`."""

    def __init__(self, signature: str, purpose: str, prefix: str) -> None:
        super().__init__()
        self.signature, self.purpose, self._prefix = signature, purpose, prefix
        self.helpers: set[tuple[FloatFormat, str]] = set()

    @classmethod
    def returning(cls, result: Value, name: str, purpose: str, prefix: str) -> "CFunction":
        """A function of the variable x."""
        real = C_TYPES[result.fmt]
        function = cls(f"{real} {name}({real} x)", purpose, prefix)
        (expression,) = function.expressions([result])
        function.lines.append(f"return {expression};")
        return function

    def literal(self, constant: Value) -> str:
        number, fmt = constant.number, constant.fmt
        if not math.isfinite(number):
            name = "NAN" if math.isnan(number) else "INFINITY"
            return "-" * (number < 0) + f"({C_TYPES[fmt]}){name}"
        # The shortest decimal that reads back exactly: C++ had no hex floats before C++17.
        return str(np.dtype(fmt.name).type(number)) + SUFFIXES[fmt]

    def call(self, value: Value, args: list[str]) -> str:
        fmt, listed = value.fmt, ", ".join(args)
        match value.op:
            case "cast":
                return f"({C_TYPES[fmt]}){listed}"
            case "not":
                return f"!({listed})"
            case "abs":
                return f"fabs{SUFFIXES[fmt]}({listed})"
            case "pow":
                return f"pow{SUFFIXES[fmt]}({listed})"
        self.helpers.add((fmt, value.op))
        return f"{helper_prefix(self._prefix, fmt)}{value.op}({listed})"

    def definition(self, value: Value, name: str, expression: str) -> str:
        kind = "int" if value.op in (*CONDITIONS, "not") else C_TYPES[value.fmt]
        return f"const {kind} {name} = {expression};"

    def comment(self, text: str) -> str:
        return f"/* {text} */"


def c_file(banner: list[str], prefix: str, functions: Sequence[CFunction], is_header: bool) -> str:
    """A header's functions are static inline. Those of a source file can be linked to."""
    used = {helper for function in functions for helper in function.helpers}
    parts = ["\n".join(f"#include <{name}.h>" for name in ("math", "stddef", "stdint", "string"))]
    for fmt in C_TYPES:
        parts += c_helpers.definitions((name for of, name in used if of == fmt), prefix, fmt)
    if not is_header:
        opening, closing = (f"#ifdef __cplusplus\n{text}\n#endif" for text in ('extern "C" {', "}"))
        parts.append("\n".join([opening, *(f"{each.signature};" for each in functions), closing]))
    for function in functions:
        purpose = "\n   ".join(textwrap.wrap(function.purpose, 94))
        body = textwrap.indent("\n".join(function.lines), "    ")
        linkage = "static inline " * is_header
        parts.append(f"/* {purpose} */\n{linkage}{function.signature}\n{{\n{body}\n}}")
    code = "\n\n".join(parts)
    if is_header:
        # The guard depends on the code, so that another routine of this name is an error.
        guard = f"{prefix}_{zlib.crc32(code.encode()):08x}_h".upper()
        code = f"#ifndef {guard}\n#define {guard}\n\n{code}\n\n#endif"
    comment = "\n".join(f" * {line}".rstrip() for line in banner)
    return f"/*\n{comment}\n */\n{code}\n"

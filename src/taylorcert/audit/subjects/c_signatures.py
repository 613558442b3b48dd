"""The C signatures that an audit can call, and the C text that detects and calls them."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from taylorcert.errors import InputError, quoted

DTYPES = {"float": "float32", "double": "float64", "_Float16": "float16"}
SCALAR = "x"
ARRAYS = ("in,out,n", "out,in,n", "n,in,out", "n,out,in", "in,n,out", "inout,n", "n,inout")
_COUNTS = [
    f"{sign} {size}" for sign in ("signed", "unsigned") for size in ("int", "long", "long long")
]
# A vector type can be passed only if the shim itself is compiled for its registers.
_VECTOR_BYTES = {16: "1", 32: "defined __AVX__", 64: "defined __AVX512F__"}
_MARK = "taylorcert signatures "
_PROLOGUE = "#pragma GCC system_header\n"  # The user's warning flags are not meant for our text.
_EXPORT = '__attribute__((visibility("default"), used))'


class Signature(NamedTuple):
    """Written as "float x" or "double in,out,n". A SIMD routine's x has `width` bytes."""

    element: str
    layout: str
    width: int = 0
    result: str = ""  # The type returned, if it is not the element's.

    def __str__(self) -> str:
        vectors = f", in vectors of {self.width} bytes" if self.width else ""
        return f"{self.element} {self.layout}{vectors}"

    @property
    def value(self) -> str:
        """The C type of x."""
        return f"taylorcert_{self.element}{self.width}" if self.width else self.element


def read_signature(text: str) -> Signature:
    """
    >>> print(read_signature(" double (n, out, in)"))
    double n,out,in
    """
    element, *layout = re.findall(r"\w+", str(text)) or [""]
    if element not in DTYPES or ",".join(layout) not in (SCALAR, *ARRAYS):
        raise InputError(
            f"cannot read the signature {quoted(text)}: write float, double or _Float16, "
            f"and then one of {'  '.join((SCALAR, *ARRAYS))}"
        )
    return Signature(element, ",".join(layout))


def library_signatures(element: str) -> list[Signature]:
    """What a symbol without a prototype may be, the likeliest first."""
    elements = dict.fromkeys([element, "float", "double"])
    return [Signature(each, layout) for layout in (SCALAR, *ARRAYS) for each in elements]


def _prototypes() -> Iterator[tuple[str, str, Signature]]:
    """The condition under which a function pointer type exists, the type, and a way to call it."""
    for element in DTYPES:
        known = "defined __FLT16_MAX__" if element == "_Float16" else "1"
        yield known, f"{element} (*)({element})", Signature(element, SCALAR)
        results = ("void", "int", "float", "double", f"{element} *")  # A status, a sum, or `out`.
        for layout, count, result, const in product(ARRAYS, _COUNTS, results, ("const", "")):
            types = {"in": f"{const} {element} *".strip(), "n": count}
            parameters = ", ".join(types.get(each, f"{element} *") for each in layout.split(","))
            yield known, f"{result} (*)({parameters})", Signature(element, layout)
    for element, other in (("float", "double"), ("double", "float")):
        yield "1", f"{other} (*)({element})", Signature(element, SCALAR, result=other)
        for width, known in _VECTOR_BYTES.items():
            vector = Signature(element, SCALAR, width)
            yield known, f"{vector.value} (*)({vector.value})", vector


def _grouped() -> dict[tuple[str, str], list[Signature]]:
    """Without `const`, one type has two readings."""
    groups: dict[tuple[str, str], list[Signature]] = {}
    for known, pointer, signature in _prototypes():
        if signature not in (group := groups.setdefault((known, pointer), [])):
            group.append(signature)
    return groups


def _vector_types() -> str:
    return "".join(
        f"typedef {each} taylorcert_{each}{width} __attribute__((vector_size({width})));\n"
        for each, width in product(("float", "double"), _VECTOR_BYTES)
    )


def detector(name: str) -> str:
    """C that leaves a mark in the binary, which `detected` reads."""
    cases = "".join(
        f'#if {known}\n{pointer}: "{_MARK}{index}.",\n#endif\n'
        for index, (known, pointer) in enumerate(_grouped())
    )
    return (
        f"{_PROLOGUE}{_vector_types()}{_EXPORT} const char *taylorcert_mark =\n"
        f'#ifdef {name}\n"{_MARK}macro."\n#else\n'
        f'_Generic(&{name},\n{cases}default: "")\n#endif\n;\n'
    )


def detected(binary: bytes, element: str) -> list[Signature]:
    """A macro has no type, and is given a scalar `element`."""
    mark = re.search(rf"{_MARK}(\w+)\.".encode(), binary)
    if mark and mark[1] == b"macro":
        return [Signature(element, SCALAR)]
    return list(_grouped().values())[int(mark[1])] if mark else []


def callers(signatures: Sequence[Signature], name: str | None) -> str:
    """C that defines taylorcert_0, taylorcert_1, ...: each maps `n` values from `in` to `out`.

    They call the function `name`, or without one the function at `address`. `out` starts as a copy
    of `in` for an in-place routine, and both have room for a whole number of vectors.
    """
    text = _PROLOGUE + _vector_types()
    if name:  # Gives a plain `inline` function the definition that C otherwise leaves out.
        text += f"#ifndef {name}\nextern __typeof__({name}) {name};\n#endif\n"
    # Prefixed, since the user's macros and function are in scope.
    address, x, y, n, i = (f"taylorcert_{each}" for each in ("address", "in", "out", "n", "i"))
    for index, each in enumerate(signatures):
        value, result = each.value, each.result or each.value
        if each.layout == SCALAR:
            function = name or f"(({value} (*)({value})){address})"
            lanes = f"(sizeof({value}) / sizeof({each.element}))"
            body = (
                f"__SIZE_TYPE__ {i}; for ({i} = 0; {i} * {lanes} < {n}; {i}++) "
                f"(({result} *){y})[{i}] = {function}((({value} *){x})[{i}]);"
            )
        else:
            roles = each.layout.split(",")
            types = ", ".join("__SIZE_TYPE__" if role == "n" else "void *" for role in roles)
            function = name or f"((void (*)({types})){address})"
            body = f"{function}({', '.join({'in': x, 'n': n}.get(role, y) for role in roles)});"
        parameters = f"void *{address}, void *{x}, void *{y}, __SIZE_TYPE__ {n}"
        text += f"{_EXPORT} void taylorcert_{index}({parameters}) {{ {body} }}\n"
    return text

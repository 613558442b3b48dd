"""A header for C99 and C++17: a macro for each constant, an array of rows, and a look-up."""

import zlib

from taylorcert.exact.floats import float_format, short_hex
from taylorcert.tables.contents import Contents
from taylorcert.tables.writers.cells import FLOAT_NAMES, banner
from taylorcert.tables.writers.code import as_bits, constants

_HEADER = """\
/*
{banner}
 */
#ifndef {guard}
#define {guard}

#include <stddef.h>
#include <stdint.h>

{macros}

typedef struct {{
    int n;
    {c_type} {fields};
}} {prefix}_minimum;

#define {count} {rows}

static const {prefix}_minimum {prefix}_minima[{count}] = {{
{entries}
}};

/* The row of order n, or NULL if the table has none. */
static inline const {prefix}_minimum *{prefix}_find(int n)
{{
    for (size_t i = 0; i < {count}; i++) {{
        if ({prefix}_minima[i].n == n) {{
            return &{prefix}_minima[i];
        }}
    }}
    return NULL;
}}

#endif
"""


def write(table: Contents) -> str:
    dtype = float_format(table.dtype)
    prefix = f"taylorcert_{dtype.name}"
    c_type, literal = {
        16: ("uint16_t", "{bits}u"),
        32: ("float", "({hex}f)"),
        64: ("double", "({hex})"),
    }[dtype.bits]
    suffix = "_bits" if as_bits(dtype) else ""
    macros, entries = [], []
    for row in table:
        names = []
        for name, value, bits, comment in constants(row):
            names.append(f"{prefix}_{name}{suffix}_{row.n}".upper())
            text = literal.format(bits=bits, hex=short_hex(value))
            macros.append(f"#define {names[-1]} {text} /* {comment} */")
        entries.append(f"    {{{row.n}, {', '.join(names)}}},")
    # The guard names the orders, so that a second, different table is an error and not skipped.
    guard = f"{prefix}_{zlib.crc32(str(table.orders).encode()):08x}_h".upper()
    return _HEADER.format(
        banner="\n".join(f" * {line}" for line in banner(table, "c")),
        guard=guard,
        macros="\n".join(macros),
        c_type=c_type,
        fields=", ".join(name + suffix for name in FLOAT_NAMES),
        prefix=prefix,
        count=f"{prefix}_count".upper(),
        rows=len(table),
        entries="\n".join(entries),
    )

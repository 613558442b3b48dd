"""A Rust module: an array of rows, and a look-up that also works in constants."""

from taylorcert.exact.floats import float_format
from taylorcert.tables.contents import Contents
from taylorcert.tables.writers.cells import FLOAT_NAMES, banner
from taylorcert.tables.writers.code import as_bits, constants

_MODULE = """\
{banner}

#[allow(dead_code)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Minimum {{
    pub n: u32,
{fields}
}}

#[allow(dead_code, clippy::excessive_precision)]
pub const MINIMA: [Minimum; {rows}] = [
{entries}
];

/// The row of order `n`, if the table has one.
#[allow(dead_code)]
pub const fn find(n: u32) -> Option<Minimum> {{
    let rows: &[Minimum] = &MINIMA;
    let mut i = 0;
    while i < rows.len() {{
        if rows[i].n == n {{
            return Some(rows[i]);
        }}
        i += 1;
    }}
    None
}}
"""


def write(table: Contents) -> str:
    dtype = float_format(table.dtype)
    # Rust has no hexadecimal floats, but 9 and 17 digits name an f32 and an f64 exactly.
    rust_type, literal = {
        16: ("u16", "{bits}"),
        32: ("f32", "{value:.8e}"),
        64: ("f64", "{value:.16e}"),
    }[dtype.bits]
    suffix = "_bits" if as_bits(dtype) else ""
    entries = []
    for row in table:
        entries += ["    Minimum {", f"        n: {row.n},"]
        entries += [
            f"        {name}{suffix}: {literal.format(bits=bits, value=value)}, // {comment}"
            for name, value, bits, comment in constants(row)
        ]
        entries.append("    },")
    return _MODULE.format(
        banner="\n".join(f"// {line}" for line in banner(table, "rust")),
        fields="\n".join(f"    pub {name}{suffix}: {rust_type}," for name in FLOAT_NAMES),
        rows=len(table),
        entries="\n".join(entries),
    )

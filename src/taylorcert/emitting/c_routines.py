"""The C functions of a fit: one, and for a whole exponential two faster ways to its results."""

from taylorcert.emitting.c import CFunction
from taylorcert.emitting.c_helpers import C_TYPES, SUFFIXES, helper_prefix
from taylorcert.emitting.routines import Routine

_BY_BLOCKS = """\
for (size_t start = 0; start < count; start += 256) {{
    const size_t stop = count - start < 256 ? count : start + 256;
    /* Without their signs, floats are in the order of their bits, and NaN comes last. */
    {word} largest = 0;
    for (size_t i = start; i < stop; i++) {{
        const {word} size = {bits}(fabs{f}(x[i]));
        largest = size > largest ? size : largest;
    }}
    if (largest > {bits}({reach}.0{f})) {{
        for (size_t i = start; i < stop; i++) {{
            out[i] = {name}(x[i]);
        }}
    }} else {{
        for (size_t i = start; i < stop; i++) {{
            out[i] = {name}_in_range(x[i]);
        }}
    }}
}}"""


def c_functions(routine: Routine, name: str, purpose: str) -> list[CFunction]:
    whole = CFunction.returning(routine.result, name, purpose, name)
    if routine.in_range is None:
        return [whole]
    (low, high), fmt = routine.normal_range, routine.result.fmt
    purpose = f"The same result, faster, for {low} <= x <= {high}. Elsewhere it is garbage."
    in_range = CFunction.returning(routine.in_range, f"{name}_in_range", purpose, name)
    array = CFunction(
        f"void {name}_array(const {C_TYPES[fmt]} *x, {C_TYPES[fmt]} *out, size_t count)",
        f"{name} of every entry, and faster wherever a whole block is in range. "
        "`out` may be `x`, but must not overlap it otherwise.",
        name,
    )
    array.lines = _BY_BLOCKS.format(
        name=name,
        f=SUFFIXES[fmt],
        word=f"uint{fmt.bits}_t",
        bits=helper_prefix(name, fmt) + "bits",
        reach=min(-low, high),
    ).splitlines()
    array.helpers.add((fmt, "bits"))
    return [whole, in_range, array]

"""A Python module of dictionaries by order, which imports nothing."""

from collections import defaultdict

from taylorcert.exact.floats import short_hex
from taylorcert.tables.contents import Contents
from taylorcert.tables.writers.cells import all_digits, banner
from taylorcert.tables.writers.code import constants


def write(table: Contents) -> str:
    # A Python float holds every dtype's values exactly; the bits are for the types it lacks.
    columns: dict[str, list[str]] = defaultdict(list)
    for row in table:
        found = constants(row)
        literals = {each.name: f'float.fromhex("{short_hex(each.value)}")' for each in found}
        if table.dtype != "float64":
            literals |= {f"{each.name}_bits": each.bits for each in found}
        literals["x_star_decimal"] = f'"{all_digits(row.x_star)}"'
        literals["f_min_decimal"] = f'"{all_digits(row.f_min)}"'
        for name, literal in literals.items():
            columns[name].append(f"    {row.n}: {literal},\n")
    docstring = "\n".join(['"""', *banner(table, "python"), '"""'])
    dictionaries = [f"{name.upper()} = {{\n{''.join(lines)}}}\n" for name, lines in columns.items()]
    return "\n".join([docstring, "", f'DTYPE = "{table.dtype}"\n', *dictionaries])

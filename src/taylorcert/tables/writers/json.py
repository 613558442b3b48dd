"""JSON format version 1, which carries the evidence that `checker.py` needs.

docs/checking.md defines it. Files in this version must check for ever, so any change to what is
written here needs a new `format_version`.
"""

import json
from typing import Any

from taylorcert.minima.minimum import Minimum
from taylorcert.tables.contents import Contents
from taylorcert.tables.writers.cells import all_digits, floats, why_missing

FORMAT_VERSION = 1


def write(table: Contents) -> str:
    # A row to a line: it diffs well, and no second copy of the table is built as objects.
    head = {"format_version": FORMAT_VERSION, "digits": table.digits, "dtype": table.dtype}
    fields = "".join(f'  "{name}": {json.dumps(value)},\n' for name, value in head.items())
    rows = ",\n    ".join(json.dumps(_record(row)) for row in table)
    return f'{{\n{fields}  "rows": [\n    {rows}\n  ]\n}}\n'


def _record(row: Minimum) -> dict[str, Any]:
    record: dict[str, Any] = {
        "n": row.n,
        "x_star": all_digits(row.x_star),
        "f_min": all_digits(row.f_min),
    }
    reasons = {}
    for name, value in floats(row).items():
        record[f"{name}_hex"] = None if value is None else value.hex()
        if value is None:
            reasons[f"{name}_hex"] = why_missing(row, name)
    if reasons:
        record["null_reasons"] = reasons
    record["x_star_bounds"] = [all_digits(end) for end in row.x_star_bounds]
    return record

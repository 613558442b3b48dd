"""Counterexamples as text. Logits read back exactly, and a long run is written as in Python."""

from itertools import groupby
from typing import Any

import numpy as np

from taylorcert.exact.floats import FORMATS
from taylorcert.sweeps.floatline import decimal

_FEW = 8  # Up to so many results are listed. Of more, the worst is shown.
_MAX_TERMS = 80


def input_example(x: np.ndarray) -> dict[str, Any]:
    fmt = FORMATS[x.dtype.name]
    rows = [
        _runs([decimal(value, fmt) for value in row]) for row in x[:_FEW].astype(float).tolist()
    ]
    more = f", ... {len(x):,} rows in all" * (len(x) > _FEW)
    return {"x": f"[{', '.join(rows)}{more}]", "dtype": fmt.name}


def example(x: np.ndarray, wrong: np.ndarray, arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    """`wrong` marks the entries, or the rows, that show the fault."""
    shown = input_example(x)
    for name, array in arrays.items():
        if array.size <= _FEW + 1:
            shown[name] = _listed(array)
        else:
            at = np.unravel_index(wrong.argmax(), wrong.shape)[: array.ndim]
            shown[name + "".join(f"[{i}]" for i in at)] = _listed(array[at])
    return shown


def _listed(array: np.ndarray) -> str:
    if array.ndim:
        return f"[{', '.join(map(_listed, array))}]"
    return f"{float(array) + 0.0:.7g}"


def _runs(values: list[str]) -> str:
    """
    >>> _runs(["-inf"] * 64 + ["1", "0", "0"])
    '[-inf]*64 + [1, 0, 0]'
    """
    terms: list[tuple[str, int]] = []
    for value, run in groupby(values):
        count = len(list(run))
        terms += [(value, count)] if count > 4 else [(value, 1)] * count
    parts = []
    for is_run, group in groupby(terms[:_MAX_TERMS], lambda term: term[1] > 1):
        if is_run:
            parts += [f"[{value}]*{count}" for value, count in group]
        else:
            parts.append(f"[{', '.join(value for value, _ in group)}]")
    return " + ".join(parts) + f" + ... {len(values):,} values in all" * (len(terms) > _MAX_TERMS)

"""What the writers of source code share."""

from typing import NamedTuple

from taylorcert.exact.floats import FloatFormat, float_format
from taylorcert.minima.minimum import Minimum
from taylorcert.tables.writers.cells import all_digits, floats


class Constant(NamedTuple):
    name: str
    value: float
    bits: str  # The bit pattern, as a hexadecimal literal.
    comment: str


def constants(row: Minimum) -> list[Constant]:
    """The floats of a row that has them all."""
    dtype = float_format(row.dtype)
    comments = {
        "x_star": all_digits(row.x_star),
        "x_star_up": "rounded up",
        "f_min": all_digits(row.f_min),
    }
    found = []
    for name, value in floats(row).items():
        assert value is not None, "Table.render refuses such a row"
        bits = f"0x{dtype.bit_pattern(value):0{dtype.bits // 4}x}"
        found.append(Constant(name, value, bits, comments[name]))
    return found


def as_bits(dtype: FloatFormat) -> bool:
    """Whether C and Rust lack the type, so that its constants are written as bit patterns."""
    return dtype.bits == 16

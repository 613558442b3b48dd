"""The generator of kernels/constants.py."""

import sys
from collections.abc import Iterable
from fractions import Fraction
from math import factorial
from pathlib import Path

from flint import arb

from taylorcert.balls.precision import round_to_float, to_ball, working_precision
from taylorcert.exact.floats import FLOAT32, FLOAT64, FORMATS
from taylorcert.files import replace_file
from taylorcert.minima.factors import quadratic_factors
from taylorcert.minima.minimum import minimum

MAX_ORDER = 64
COMMAND = "python -m taylorcert.tables.kernel_constants src/taylorcert/kernels/constants.py"


def source() -> str:
    """The text of the module."""
    even = range(2, MAX_ORDER + 1, 2)
    high, low = _split_ln2()
    parts = [
        '"""Constants for the float code, rounded once from exact values or certified balls.'
        f'\n\nGenerated; do not edit. To regenerate:\n    {COMMAND}\n"""',
        f"_h = float.fromhex\n\nMAX_ORDER = {MAX_ORDER}",
        *(
            _mapping(
                f"x_n* rounded up to {dtype}: less than 1 ulp to its right.",
                f"X_STAR_UP_{dtype.upper()}",
                ((n, _hex(minimum(n, dtype=dtype).x_star_up_float)) for n in even),
            )
            for dtype in ("float64", "float32")
        ),
        _mapping(
            "(a, b²) for each pair of roots a ± bi of f_n, within 0.5 ulp. Factors that can be\n"
            "# small come last, so that no partial product underflows before the whole does.",
            "FACTORS: dict[int, tuple[tuple[float, float], ...]]",
            ((n, _factors(n)) for n in range(1, MAX_ORDER + 1)),
        ),
        _mapping(
            "1/n!, within 0.5 ulp.",
            "INVERSE_FACTORIAL",
            ((n, _hex(FLOAT64.round(Fraction(1, factorial(n))))) for n in range(MAX_ORDER + 1)),
        ),
        _mapping(
            "The largest finite value of each format.",
            "LARGEST",
            ((f'"{name}"', _hex(each.largest)) for name, each in FORMATS.items()),
        ),
        _mapping(
            "The bits in the significand of each format.",
            "PRECISION",
            ((f'"{name}"', str(each.precision)) for name, each in FORMATS.items()),
        ),
        "# log 2 in two parts. The first is short, so that its product with an exponent is exact.\n"
        f"LN2_HIGH = {_hex(high)}\nLN2_LOW = {_hex(low)}",
    ]
    return "\n\n".join(parts) + "\n"


def _factors(n: int) -> str:
    pairs = [f"        ({_hex(a)}, {_hex(b)}),\n" for a, b in quadratic_factors(n, FLOAT64)]
    return f"(\n{''.join(pairs)}    )" if pairs else "()"


def _split_ln2() -> tuple[float | None, float | None]:
    with working_precision(256):
        high = round_to_float(arb.const_log2(), FLOAT32)
        assert high is not None
        return high, round_to_float(arb.const_log2() - to_ball(Fraction(high)), FLOAT64)


def _mapping(comment: str, name: str, items: Iterable[tuple[object, str]]) -> str:
    body = "".join(f"    {key}: {value},\n" for key, value in items)
    return f"# {comment}\n{name} = {{\n{body}}}"


def _hex(value: float | None) -> str:
    assert value is not None, "a rounding was left undecided"
    return f'_h("{value.hex()}")'


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(f"usage: {COMMAND}")
    replace_file(Path(sys.argv[1]), source().encode())

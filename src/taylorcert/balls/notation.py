"""Writing numbers and polynomials so that they read back as they are."""

import math
from collections.abc import Sequence
from decimal import Decimal

from flint import fmpq, fmpz

from taylorcert.balls.precision import decimal_bounds, round_to_digits
from taylorcert.balls.reals import Real, accurately
from taylorcert.exact.floats import FLOAT64, short_hex

_SHORT = 12  # Characters. A decimal this short beats any other form.


def exact_text(value: fmpq) -> str:
    """A rational without loss: a short decimal, or else the briefest form that holds it.

    >>> [exact_text(v) for v in (fmpq(3585, 10**4), fmpq(-1, 6), 1 - fmpq(5, 2**23))]
    ['0.3585', '-1/6', '0x1.ffffecp-1']
    """
    forms = [str(value)]
    places = value.denominator.bit_length()
    scaled, remainder = divmod(fmpz(10) ** places * value.numerator, value.denominator)
    if remainder == 0:
        decimal = decimal_text(Decimal(f"{scaled!s}e-{places}"))
        if len(decimal) <= _SHORT:
            return decimal
        forms.insert(0, decimal)
        if value.height_bits() < 1100 and _is_double(value):
            forms.insert(0, short_hex(FLOAT64.round(value)))
    return min(forms, key=len)


def _is_double(value: fmpq) -> bool:
    nearest = FLOAT64.round(value)
    return math.isfinite(nearest) and fmpq(*nearest.as_integer_ratio()) == value


def rounded(value: Real) -> Decimal:
    """A finite number to about 9 digits, for reading."""
    # The midpoint is exact, so its rounding is open only at a tie that scaling has blurred.
    centre = accurately(value).mid()
    return round_to_digits(centre, 9) or decimal_bounds(centre, 9)[0]


def rounded_text(value: Real) -> str:
    return decimal_text(rounded(value))


def point_text(x: Real) -> str:
    """A rational or an end of an interval, without loss."""
    return str(x) if x.exact is None else exact_text(x.exact)


def value_text(value: Real) -> str:
    """A short rational as it is, and any other number rounded."""
    return exact_text(value.exact) if is_short(value) else rounded_text(value)


def is_short(value: Real) -> bool:
    return value.exact is not None and value.exact.height_bits() < 32


def equation(name: str, value: Real) -> str:
    """`name = 1/3` for a short rational, and `name ≈ 0.707106781` for any other number."""
    return f"{name} {'=' if is_short(value) else '≈'} {value_text(value)}"


def decimal_text(value: Decimal) -> str:
    """A decimal without trailing zeros, with an exponent if it is very large or small."""
    if value.is_infinite():
        return "-inf" if value < 0 else "inf"
    if value.is_zero():
        return "0"
    style = "f" if -4 <= value.adjusted() < _SHORT else "e"
    digits, mark, exponent = format(value, style).partition("e")
    if "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    return digits + mark + exponent.lstrip("+")


def polynomial_text(coefficients: Sequence[fmpq], symbol: str = "x") -> str:
    """The polynomial with these ascending coefficients.

    >>> polynomial_text([fmpq(1), fmpq(-1), fmpq(0), fmpq(1, 6)])
    '1 - x + 1/6*x^3'
    """
    text = ""
    for k, coefficient in enumerate(coefficients):
        if coefficient:
            power = symbol if k == 1 else f"{symbol}^{k}"
            factors = [exact_text(abs(coefficient))] * (k == 0 or abs(coefficient) != 1)
            signs = (" + ", " - ") if text else ("", "-")
            text += signs[coefficient < 0] + "*".join(factors + [power] * (k > 0))
    return text or "0"

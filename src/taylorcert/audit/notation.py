"""Writing numbers and polynomials so that they read back as they are."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from flint import fmpq, fmpz

from taylorcert.exact.floats import FLOAT64

_SHORT = 12  # Characters. A decimal this short beats any other form.


def exact_text(value: Fraction) -> str:
    """A rational without loss: a short decimal, or else the briefest form that holds it.

    >>> [exact_text(Fraction(v)) for v in ("0.3585", "-1/6", "1e-30", 1 - 5 / 2**23)]
    ['0.3585', '-1/6', '1e-30', '0x1.ffffecp-1']
    """
    forms = [str(fmpq(value.numerator, value.denominator))]
    places = value.denominator.bit_length()
    scaled, remainder = divmod(fmpz(10) ** places * value.numerator, value.denominator)
    if remainder == 0:
        decimal = decimal_text(Decimal(f"{scaled!s}e-{places}"))
        if len(decimal) <= _SHORT:
            return decimal
        forms.insert(0, decimal)
        if value.denominator.bit_count() == 1 and (nearest := FLOAT64.round(value)) == value:
            significand, _, exponent = nearest.hex().partition("p")
            forms.insert(0, f"{significand.rstrip('0').rstrip('.')}p{exponent}")
    return min(forms, key=len)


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


def polynomial_text(coefficients: Sequence[Fraction], symbol: str = "x") -> str:
    """The polynomial with these ascending coefficients.

    >>> polynomial_text([Fraction(1), Fraction(-1), Fraction(0), Fraction(1, 6)])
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

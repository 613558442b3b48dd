"""The true values of the kernels' constants, and a check that each was rounded correctly."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from math import factorial

from flint import arb, fmpz_poly

from taylorcert.balls.precision import round_to_float, to_ball, working_precision
from taylorcert.exact.floats import FLOAT32, FLOAT64, FORMATS
from taylorcert.exact.polynomials import scaled_taylor_coefficients
from taylorcert.kernels import constants
from taylorcert.minima.minimum import minimum

_DIGITS = 60


def true_factors(n: int) -> list[tuple[arb, arb]]:
    """(a, b²) for each pair of roots a ± bi of f_n, in descending order of a."""
    with working_precision(128):
        roots = fmpz_poly(scaled_taylor_coefficients(n)).complex_roots()
        pairs = [(root.real, root.imag * root.imag) for root, _ in roots if root.imag > 0]
    return sorted(pairs, key=lambda pair: -float(pair[0]))


def true_minimiser(n: int) -> arb:
    x_star: Decimal = minimum(n, digits=_DIGITS).x_star
    return to_ball(Fraction(x_star)) + arb(0, 10.0 ** (3 - _DIGITS))


def shipped_and_right(
    factors: dict[int, list[tuple[arb, arb]]],
) -> Iterator[tuple[str, object, object]]:
    """The name of each constant, its shipped value and its right one."""
    for n, pairs in factors.items():
        right = tuple((round_to_float(a, FLOAT64), round_to_float(b, FLOAT64)) for a, b in pairs)
        yield f"len(FACTORS[{n}])", len(constants.FACTORS[n]), n // 2
        for k, pair in enumerate(zip(constants.FACTORS[n], right, strict=True)):
            yield f"FACTORS[{n}][{k}]", *pair
    for n in range(constants.MAX_ORDER + 1):
        right_inverse = FLOAT64.round(Fraction(1, factorial(n)))
        yield f"INVERSE_FACTORIAL[{n}]", constants.INVERSE_FACTORIAL[n], right_inverse
    for dtype in ("float32", "float64"):
        name = f"X_STAR_UP_{dtype.upper()}"
        for n in range(2, constants.MAX_ORDER + 1, 2):
            yield (
                f"{name}[{n}]",
                getattr(constants, name)[n],
                minimum(n, dtype=dtype).x_star_up_float,
            )
    for name, each in FORMATS.items():
        yield f"LARGEST[{name}]", constants.LARGEST[name], each.largest
        yield f"PRECISION[{name}]", constants.PRECISION[name], each.precision
    log2 = arb.const_log2()
    yield "LN2_HIGH", constants.LN2_HIGH, round_to_float(log2, FLOAT32)
    yield "LN2_LOW", constants.LN2_LOW, round_to_float(log2 - constants.LN2_HIGH, FLOAT64)

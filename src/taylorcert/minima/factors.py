"""f_n as a product over its roots, with every constant rounded from a certified enclosure."""

from flint import fmpz_poly

from taylorcert.balls.precision import decide, round_to_float
from taylorcert.exact.floats import FloatFormat
from taylorcert.exact.polynomials import scaled_taylor_coefficients


def quadratic_factors(n: int, dtype: FloatFormat) -> list[tuple[float, float]]:
    """(a, b²) for each pair of roots a ± bi of f_n, correctly rounded, in descending order of a.

    n!·f_n is the product of the (x − a)² + b², and for odd n of one linear factor.

    >>> from taylorcert.exact.floats import FLOAT64
    >>> quadratic_factors(2, FLOAT64)
    [(-1.0, 1.0)]
    """
    polynomial = fmpz_poly(scaled_taylor_coefficients(n))

    def attempt() -> list[tuple[float, float]] | None:
        # Arb isolates every root, and gives a real one an imaginary part of exactly 0.
        upper = [root for root, _ in polynomial.complex_roots() if root.imag > 0]
        balls = [(root.real, root.imag * root.imag) for root in upper]
        rounded = [(round_to_float(a, dtype), round_to_float(b, dtype)) for a, b in balls]
        decided = [(a, b) for a, b in rounded if a is not None and b is not None]
        return sorted(decided, reverse=True) if len(decided) == n // 2 else None

    return decide(attempt, first=2 * dtype.precision, limit=None)

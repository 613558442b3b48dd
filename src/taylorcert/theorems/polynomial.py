"""f_n as a SymPy expression."""

import sympy

from taylorcert.errors import InputError
from taylorcert.exact.polynomials import scaled_taylor_coefficients
from taylorcert.orders import read_integer

MAX_ORDER = 10_000


def taylor_polynomial(n: int) -> sympy.Expr:
    """The Taylor polynomial of exp, f_n(x) = Σ_{k=0..n} x^k/k!, with exact coefficients.

    Parameters
    ----------
    n : int
        The order, from 0 to 10,000. It may be odd.

    Returns
    -------
    sympy.Expr
        The polynomial in `sympy.Symbol("x")`.

    Examples
    --------
    >>> taylor_polynomial(4)
    x**4/24 + x**3/6 + x**2/2 + x + 1
    """
    return taylor_poly(n).as_expr()


def taylor_poly(n: int) -> sympy.Poly:
    """The same polynomial as a `Poly` over the rationals, which is far quicker to compute with."""
    n = read_integer(n, "an order")
    if not 0 <= n <= MAX_ORDER:
        raise InputError(f"order out of range: it must be from 0 to {MAX_ORDER:,}")
    scaled = scaled_taylor_coefficients(n)
    return sympy.Poly(scaled[::-1], sympy.Symbol("x"), domain=sympy.QQ).quo_ground(scaled[0])

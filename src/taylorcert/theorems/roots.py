"""Exact counting and isolation of real roots, on SymPy polynomials over the rationals."""

from itertools import pairwise

from sympy import Poly, Rational

from taylorcert.exact.polynomials import horner


def count_real_roots(polynomial: Poly) -> int:
    """The number of distinct real roots, by Sturm's theorem.

    `Poly.count_roots` does the same on Python lists. SymPy's dense polynomials divide in FLINT.

    >>> from sympy.abc import x
    >>> count_real_roots(Poly((x - 1) ** 2 * (x + 3) * (x**2 + 1), x, domain="QQ"))
    2
    """
    right, left = [], []  # Whether each polynomial of the chain is positive at +∞ and at −∞.
    current, following = polynomial.rep, polynomial.diff().rep
    while not current.is_zero:
        rising = current.LC() > 0
        right.append(rising)
        left.append(rising == (current.degree() % 2 == 0))
        if following.is_zero:
            break
        # A positive factor changes no sign, and this one keeps the coefficients small.
        following = following.quo_ground(abs(following.LC()))
        current, following = following, -current.rem(following)
    return sum(a != b for a, b in pairwise(left)) - sum(a != b for a, b in pairwise(right))


def bracket_root(polynomial: Poly, scale: int) -> tuple[Rational, Rational]:
    """Multiples of 1/scale around a root, where a rising polynomial is negative and then positive.

    The polynomial has odd degree and a positive leading coefficient. Where it has one real root,
    the ends are neighbours, or the two neighbours of the root if that is itself a multiple.
    """
    integers = polynomial.clear_denoms(convert=True)[1].rep.to_list()
    scaled = [int(each) * scale**power for power, each in enumerate(integers)][::-1]

    def value(point: int) -> int:
        """A positive multiple of the value at point/scale."""
        return horner(scaled, point)

    low, high = -scale, scale
    while value(low) >= 0:
        low *= 2
    while value(high) <= 0:
        high *= 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if value(middle) < 0 else (low, middle)
    while value(high) <= 0:
        high += 1
    return Rational(low, scale), Rational(high, scale)

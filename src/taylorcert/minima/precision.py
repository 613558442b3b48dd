"""The border of ball arithmetic: its precision, and exact ways into and out of a ball.

python-flint's own exits are not exact: `float(ball)` drops the radius, `lower()` rounds at the
current precision, and `str` is not correctly rounded. Nothing here depends on the caller's
precision or decimal context, and the cost stays close to linear in the digits.
"""

import os
import threading
from decimal import Decimal
from fractions import Fraction

from flint import arb, ctx, fmpq, fmpz

from taylorcert.exact.floats import FloatFormat
from taylorcert.exact.rounding import Direction, round_ratio

_LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    # Otherwise a child forked while another thread computes would wait for the lock for ever.
    os.register_at_fork(
        before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release
    )


class working_precision:
    """Compute with `bits` bits inside the block. Blocks nest, and threads take turns.

    All threads share python-flint's precision, hence the lock.

    >>> with working_precision(200):
    ...     ctx.prec
    200
    """

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        _LOCK.acquire()
        try:
            self._before, ctx.prec = ctx.prec, self._bits
        except BaseException:
            _LOCK.release()
            raise

    def __exit__(self, *exception: object) -> None:
        ctx.prec = self._before
        _LOCK.release()


def bits_for(digits: int) -> int:
    """Enough bits to hold `digits` decimal digits."""
    return digits * 3322 // 1000 + 1


def to_ball(value: Fraction | int) -> arb:
    """A ball around a rational, at the current precision."""
    return arb(fmpq(value.numerator, value.denominator))


def endpoints(ball: arb) -> tuple[Fraction, Fraction]:
    """The exact ends of a finite ball. They are as long as its exponent is large.

    >>> endpoints(arb(-0.75))
    (Fraction(-3, 4), Fraction(-3, 4))
    """
    low, high, exponent = _dyadic_ends(ball)
    unit = Fraction(2) ** exponent
    return int(low) * unit, int(high) * unit


def round_to_float(ball: arb, dtype: FloatFormat, direction: Direction = "nearest") -> float | None:
    """The float that every point of the ball rounds to, or None if they differ."""
    if not ball.is_finite():
        return None
    low, high, exponent = _dyadic_ends(ball)
    first, last = (dtype.round(_stand_in(end, exponent), direction) for end in (low, high))
    return first if first == last else None


def round_to_digits(ball: arb, digits: int) -> Decimal | None:
    """The nearest decimal of `digits` significant digits to every point of the ball, or None.

    Ties go to even. None means that the points round differently.

    >>> round_to_digits(arb(0.125), 2), round_to_digits(arb(0.125, 0.001), 2)
    (Decimal('0.12'), None)
    """
    if not (ball > 0 or ball < 0) or not ball.is_finite():
        return Decimal(0) if ball.is_zero() else None
    with working_precision(64):
        least = ball.abs_lower()
    place = _leading_place(least) - digits + 1
    while True:
        low, high, denominator = _in_units(ball, place, digits)
        rounded = round_ratio(low, denominator)
        if rounded != round_ratio(high, denominator):
            return None
        text = str(rounded)
        if len(text.lstrip("-")) <= digits:
            return Decimal(f"{text}E{place}")
        place += 1  # The value is at a power of ten, or rounds up to one.


def decimal_bounds(ball: arb, digits: int) -> tuple[Decimal, Decimal]:
    """The ends of a finite ball, rounded outward at the `digits`-th digit of the larger one.

    >>> decimal_bounds(arb(-0.125), 2)
    (Decimal('-0.13'), Decimal('-0.12'))
    """
    if ball.is_zero():
        return Decimal(0), Decimal(0)
    with working_precision(64):
        greatest = ball.abs_upper()
    place = _leading_place(greatest) - digits + 1
    low, high, denominator = _in_units(ball, place, digits)
    lower, upper = round_ratio(low, denominator, "down"), round_ratio(high, denominator, "up")
    return Decimal(f"{lower!s}E{place}"), Decimal(f"{upper!s}E{place}")


def _dyadic_ends(ball: arb) -> tuple[fmpz, fmpz, int]:
    """(low, high, e) such that the ball is exactly [low·2^e, high·2^e]."""
    middle, middle_exponent = ball.mid().man_exp()
    radius, radius_exponent = ball.rad().man_exp()
    if radius == 0:
        return middle, middle, int(middle_exponent)
    exponent = min(middle_exponent, radius_exponent)
    middle <<= int(middle_exponent - exponent)
    radius <<= int(radius_exponent - exponent)
    return middle - radius, middle + radius, int(exponent)


def _stand_in(mantissa: fmpz, exponent: int) -> Fraction:
    """A short fraction that rounds as mantissa·2^exponent does, in every format and direction."""
    magnitude = abs(mantissa)
    dropped = max(magnitude.bit_length() - 64, 0)
    kept = magnitude >> dropped
    # Rounding to odd: the last bit remembers whether anything was dropped.
    odd = int(kept) | (kept << dropped != magnitude)
    # Beyond 2^±1200 every format has long since overflowed or underflowed.
    scale = Fraction(2) ** min(max(exponent + dropped, -1200), 1200)
    return (odd if mantissa > 0 else -odd) * scale


def _leading_place(magnitude: arb) -> int:
    """floor(log10) of an exact positive number; just above a power of ten, perhaps one less."""
    with working_precision(128):
        low, _, exponent = _dyadic_ends(magnitude.log_base(10))
    return int(low) >> -exponent if exponent < 0 else int(low) << exponent


def _in_units(ball: arb, place: int, digits: int) -> tuple[fmpz, fmpz, fmpz]:
    """(low, high, d) such that ball/10^place lies in [low/d, high/d]."""
    with working_precision(max(ball.bits(), bits_for(digits)) + 32):
        power = arb(10) ** abs(place)
        low, high, exponent = _dyadic_ends(ball / power if place > 0 else ball * power)
    if exponent >= 0:
        return low << exponent, high << exponent, fmpz(1)
    return low, high, fmpz(1) << -exponent

"""The border of ball arithmetic: its precision, and exact ways into and out of a ball.

python-flint's own exits are not exact: `float(ball)` drops the radius, `lower()` rounds at the
current precision, and `str` is not correctly rounded. Nothing here depends on the caller's
precision or decimal context, and the cost stays close to linear in the digits.
"""

import os
import threading
from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeVar

from flint import arb, ctx, fmpq, fmpz

from taylorcert.balls.effort import USUAL_BITS, Undecided, most_bits
from taylorcert.exact.floats import FloatFormat, Ratio
from taylorcert.exact.rounding import Direction, round_ratio

FIRST_BITS = 128

_Answer = TypeVar("_Answer")
_Unreduced = tuple[fmpz, fmpz]  # A numerator and a denominator, whose gcd would be costly.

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


def refine(
    attempt: Callable[[int], _Answer | None],
    first: int = FIRST_BITS,
    limit: int | None = USUAL_BITS,
) -> _Answer:
    """The first answer that `attempt(bits)` gives as the bits double. None is no answer.

    This is the one loop that raises precision. Without a limit, the caller knows that it ends.

    >>> refine(lambda bits: bits if bits > 1000 else None)
    1024
    """
    bits = first
    while (answer := attempt(bits)) is None:
        if limit is not None and bits >= most_bits(limit):
            raise Undecided(f"{bits:,} bits of precision were not enough")
        bits *= 2
    return answer


def decide(
    attempt: Callable[[], _Answer | None], first: int = FIRST_BITS, limit: int | None = USUAL_BITS
) -> _Answer:
    """`refine`, for an attempt that computes at the working precision."""

    def at(bits: int) -> _Answer | None:
        with working_precision(bits):
            return attempt()

    return refine(at, first, limit)


class Digits(Decimal):
    """The Decimal of our results. mpmath accepts it, and rounds it once to its own precision.

    mpmath 1.3's `mpf` refuses a plain Decimal, and the way round through `float` loses digits.

    >>> import mpmath
    >>> with mpmath.workdps(25):
    ...     print(mpmath.mpf(Digits("0.1234567890123456789012345")))
    0.1234567890123456789012345
    """

    __slots__ = ()

    def _mpmath_(self, prec: int, rounding: str) -> Any:
        return to_mpf(self._ball, prec, rounding)

    def _ball(self) -> arb:
        sign, digits, place = self.as_tuple()
        if not isinstance(place, int):
            return arb(float(self))
        # Not as a fraction: the exponent can have 18 digits.
        whole, power = arb(fmpz("-" * sign + "".join(map(str, digits)))), arb(10) ** abs(place)
        return whole * power if place > 0 else whole / power


def to_mpf(ball: Callable[[], arb], prec: int, rounding: str) -> Any:
    """The correctly rounded `mpmath.mpf` of a number, as the protocol `_mpmath_` asks for it.

    `ball` encloses the number at the working precision, and in the end exactly if it is dyadic.
    """
    import mpmath

    def attempt() -> Any:
        if not (value := ball()).is_finite():
            return mpmath.mpf(float(value))
        ends = (tuple(map(int, end.man_exp())) for end in _outer_ends(value))
        low, high = (mpmath.mpf(end, prec=prec, rounding=rounding) for end in ends)
        return low if low == high else None

    return decide(attempt, first=prec + 32, limit=None)


def bits_for(digits: int) -> int:
    """Enough bits to hold `digits` decimal digits."""
    return digits * 3322 // 1000 + 1


def to_ball(value: Ratio) -> arb:
    """A ball around a rational, at the current precision."""
    return arb(fmpq(value.numerator, value.denominator))


def endpoints(ball: arb) -> tuple[fmpq, fmpq]:
    """The exact ends of a finite ball. They are as long as its exponent is large.

    >>> endpoints(arb(-0.75))
    (-3/4, -3/4)
    """
    middle, radius = (
        mantissa * fmpq(2) ** int(exponent)
        for mantissa, exponent in (ball.mid().man_exp(), ball.rad().man_exp())
    )
    return middle - radius, middle + radius


def round_to_float(ball: arb, dtype: FloatFormat, direction: Direction = "nearest") -> float | None:
    """The float that every point of the ball rounds to, or None if they differ."""
    if not ball.is_finite():
        return None
    first, last = (dtype.round(_stand_in(end), direction) for end in _outer_ends(ball))
    return first if first == last else None


def round_to_digits(ball: arb, digits: int) -> Decimal | None:
    """The nearest decimal of `digits` significant digits to every point of the ball, or None.

    Ties go to even. None means that the points round differently.

    >>> round_to_digits(arb(0.125), 2), round_to_digits(arb(0.125, 0.001), 2)
    (Decimal('0.12'), None)
    """
    if not (ball > 0 or ball < 0) or not ball.is_finite():
        return Digits(0) if ball.is_zero() else None
    with working_precision(64):
        least = ball.abs_lower()
    place = _leading_place(least) - digits + 1
    while True:
        low, high = _in_units(ball, place, digits)
        rounded = round_ratio(*low)
        if rounded != round_ratio(*high):
            return None
        text = str(rounded)
        if len(text.lstrip("-")) <= digits:
            return Digits(f"{text}E{place}")
        place += 1  # The value is at a power of ten, or rounds up to one.


def decimal_bounds(ball: arb, digits: int) -> tuple[Decimal, Decimal]:
    """The ends of a finite ball, rounded outward at the `digits`-th digit of the larger one.

    >>> decimal_bounds(arb(-0.125), 2)
    (Decimal('-0.13'), Decimal('-0.12'))
    """
    if ball.is_zero():
        return Digits(0), Digits(0)
    with working_precision(64):
        greatest = ball.abs_upper()
    place = _leading_place(greatest) - digits + 1
    low, high = _in_units(ball, place, digits)
    lower, upper = round_ratio(*low, "down"), round_ratio(*high, "up")
    return Digits(f"{lower!s}E{place}"), Digits(f"{upper!s}E{place}")


def _outer_ends(ball: arb) -> tuple[arb, arb]:
    """Exact points at the ends of the ball, or outside them by far less than its last bit."""
    with working_precision(ball.bits() + 128):
        return ball.lower(), ball.upper()


def _stand_in(point: arb) -> fmpq:
    """A short fraction that rounds as the exact point does, in every format and direction."""
    mantissa, exponent = point.man_exp()
    # The mantissa is odd, so if any bits are dropped, a last bit of 1 remembers that some were set.
    dropped = max(mantissa.bit_length() - 64, 0)
    short = int(mantissa >> dropped) | (dropped > 0)
    # Beyond 2^±1200 every format has long since overflowed or underflowed.
    return short * fmpq(2) ** min(max(int(exponent) + dropped, -1200), 1200)


def _leading_place(magnitude: arb) -> int:
    """floor(log10) of an exact positive number; just above a power of ten, perhaps one less."""
    with working_precision(128):
        return int(magnitude.log_base(10).lower().floor().unique_fmpz())


def _in_units(ball: arb, place: int, digits: int) -> tuple[_Unreduced, _Unreduced]:
    """Bounds on ball/10^place, a number of about `digits` digits before the point."""
    with working_precision(max(ball.bits(), bits_for(digits)) + 32):
        power = arb(10) ** abs(place)
        low, high = _outer_ends(ball / power if place > 0 else ball * power)
    return _ratio(low), _ratio(high)


def _ratio(point: arb) -> _Unreduced:
    mantissa, exponent = point.man_exp()
    return mantissa << max(int(exponent), 0), fmpz(1) << max(-int(exponent), 0)

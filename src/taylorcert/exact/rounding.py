"""The one rounding routine. Every decimal and float that we certify is rounded here."""

from typing import Literal

Direction = Literal["nearest", "up", "down"]


def round_ratio(numerator: int, denominator: int, direction: Direction = "nearest") -> int:
    """Round numerator/denominator to an integer: nearest (ties to even), up or down.

    The denominator is positive. Up and down are toward +infinity and -infinity.

    >>> round_ratio(5, 2), round_ratio(7, 2), round_ratio(-5, 2, "up")
    (2, 4, -2)
    """
    floor, remainder = divmod(numerator, denominator)
    if remainder == 0 or direction == "down":
        return floor
    if direction == "up":
        return floor + 1
    twice = 2 * remainder
    return floor + 1 if twice > denominator or (twice == denominator and floor % 2) else floor

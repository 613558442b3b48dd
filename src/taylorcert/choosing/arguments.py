"""Reading a tolerance, a number of classes and a range of logits, within their limits."""

import re
from typing import Any

from flint import fmpq

from taylorcert.balls.intervals import Interval
from taylorcert.balls.reals import Rational, compare
from taylorcert.errors import InputError, quoted
from taylorcert.parsing.constants import read_constant, read_limit
from taylorcert.parsing.interval import read_pair

MIN_TOLERANCE = fmpq(1, 2**1022)  # The least normal float64, since JSON readers round to that.
MAX_CLASSES = 10**100
MAX_LOGIT = 10**6

_THOUSANDS = re.compile(r"\s*[1-9]\d{0,2}([,.'\s])\d{3}(?:\1\d{3})*\s*")


def read_tolerance(value: Any) -> fmpq:
    tolerance = read_limit(value, "the tolerance")
    if not 0 < tolerance < 1:
        raise InputError("the tolerance must be above 0 and below 1, as 1e-3 or 0.1% is")
    if tolerance < MIN_TOLERANCE:
        raise InputError("the tolerance is too small: the limit is 2^-1022, about 2.2e-308")
    return tolerance


def read_classes(value: Any) -> int:
    if isinstance(value, str) and (grouped := _THOUSANDS.fullmatch(value)):
        if grouped[1] == ".":
            raise InputError(f"{quoted(value)} classes is ambiguous: write it without the point")
        value = value.replace(grouped[1], "")
    try:
        classes = read_constant(value)
    except InputError as error:
        raise InputError(f"in the number of classes: {error}") from None
    if classes.q != 1 or not 1 <= classes <= MAX_CLASSES:
        raise InputError("the number of classes must be a whole number from 1 to 10^100")
    return int(classes.p)


def read_logits(on: Any) -> Interval:
    logits = read_pair(on)
    for end in (logits.low, logits.high):
        if (
            end.infinite
            or compare(end, Rational(-MAX_LOGIT)) < 0
            or compare(end, Rational(MAX_LOGIT)) > 0
        ):
            raise InputError(
                f"the logit {quoted(end)} is past the limit of ±{MAX_LOGIT:,}: "
                "for any logits, use the anchored form and give the number of classes"
            )
    return logits

"""An evaluation, recorded as a graph of operations that each round once.

Ordinary arithmetic on a `Value` records it. `emulation` runs the record, `bounds` bounds its
rounding error, and `emitting` prints it. This module also serves the kernels as their `xp`.
"""

import math
from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from taylorcert.exact.floats import FloatFormat

CONDITIONS = ("<", "<=", ">", "==")


def _operator(op: str, reflected: bool = False) -> Callable[["Value", "Operand"], "Value"]:
    def method(self: "Value", other: "Operand") -> "Value":
        return apply(op, other, self) if reflected else apply(op, self, other)

    return method


@dataclass(eq=False, repr=False)
class Value:
    """The result of `op` on `args`, rounded to `fmt`. A condition has the format it compares."""

    op: str
    args: tuple["Value", ...]
    fmt: FloatFormat
    number: float = 0.0  # Of a constant, or the exponent of a power.
    name: str = ""  # Of a variable, or the name to print a result under.
    note: str = ""  # A comment to print above it.

    __add__, __radd__ = _operator("+"), _operator("+", reflected=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", reflected=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", reflected=True)
    __lt__, __le__, __gt__ = _operator("<"), _operator("<="), _operator(">")
    __hash__ = object.__hash__

    def __eq__(self, other: Any) -> Any:
        return apply("==", self, other)

    def __neg__(self) -> "Value":
        return apply("neg", self)

    def __invert__(self) -> "Value":
        return apply("not", self)

    def __abs__(self) -> "Value":
        return apply("abs", self)

    def __bool__(self) -> bool:
        raise TypeError("a recorded value is not known yet: use where")

    def named(self, name: str, note: str = "") -> "Value":
        self.name, self.note = name, note
        return self


Operand = Value | float


def variable(name: str, fmt: FloatFormat) -> Value:
    return Value("variable", (), fmt, name=name)


def constant(number: float, fmt: FloatFormat) -> Value:
    """The number rounded to the format, as a compiler rounds a literal."""
    rounded = fmt.round(Fraction(number)) if math.isfinite(number) else number
    return Value("constant", (), fmt, rounded)


def apply(op: str, *operands: Operand) -> Value:
    (fmt,) = {each.fmt for each in operands if isinstance(each, Value)}
    args = (each if isinstance(each, Value) else constant(each, fmt) for each in operands)
    return Value(op, tuple(args), fmt)


def cast(x: Value, fmt: FloatFormat) -> Value:
    return x if x.fmt == fmt else Value("cast", (x,), fmt)


def where(condition: Value, a: Operand, b: Operand) -> Value:
    return apply("where", condition, a, b)


def maximum(a: Value, b: Operand) -> Value:
    """NaN if `a` is NaN, and `a` if `b` is."""
    return where(a < b, b, a)


def minimum(a: Value, b: Operand) -> Value:
    return where(a > b, b, a)


def fma(a: Operand, b: Operand, c: Operand) -> Value:
    return apply("fma", a, b, c)


def power(x: Value, exponent: int) -> Value:
    """As a correctly rounded pow gives it."""
    return Value("power", (x,), x.fmt, exponent)


def floor(x: Value) -> Value:
    """For |x| < 2²²."""
    return apply("floor", x)


def nearest(x: Value) -> Value:
    """The nearest whole number, and at a tie the even one. For |x| < 2²²."""
    return apply("nearest", x)


def scale(x: Value, k: Value) -> Value:
    """x·2ᵏ, for a whole k at which 2ᵏ is a normal number."""
    return apply("scale", x, k)


def ldexp(x: Value, k: Value) -> Value:
    """x·2ᵏ, for a whole k at which 2^(k/2) and x·2^(k/2) are normal numbers."""
    return apply("ldexp", x, k)


def steps(results: Sequence[Value], known: Container[Value] = ()) -> list[Value]:
    """The values that lead from `known` ones to the results, each after its arguments."""
    ordered: dict[Value, None] = {}
    pending = [(each, False) for each in reversed(results)]  # Horner's form is too deep to recurse.
    while pending:
        value, is_ready = pending.pop()
        if is_ready:
            ordered[value] = None
        elif value not in ordered and value not in known:
            pending += [(value, True), *((each, False) for each in reversed(value.args))]
    return list(ordered)


def uses(values: Sequence[Value]) -> Counter[Value]:
    return Counter(arg for value in values for arg in value.args)


def fusible(value: Value, used: Counter[Value]) -> Value | None:
    """The product that a compiler may fuse into this sum, so that the two round only once."""
    terms = value.args if value.op in ("+", "-") else ()
    return next((each for each in terms if each.op == "*" and used[each] == 1), None)

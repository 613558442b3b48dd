"""SIMD values: Python operators that emit LLVM instructions.

A kernel is ordinary Python that runs once, at compile time. So constants fold, loops over factors
unroll, and `arithmetic` runs here unchanged. LLVM maps the vectors onto whatever the CPU has.
"""

import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir

DOUBLE, FLOAT, BOOL = ir.DoubleType(), ir.FloatType(), ir.IntType(1)
INT8, INT16, INT32, INT64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))

Operand = Any  # A Value, or a Python number.


def _arithmetic(on_floats: str, on_integers: str, reflected: bool = False) -> Any:
    def operate(self: "Value", other: Operand) -> "Value":
        a, b = align(other, self.widened()) if reflected else align(self.widened(), other)
        if a.element != DOUBLE:
            return a.like(getattr(a.builder, on_integers)(a.ir, b.ir))
        if isinstance(self, Strict) or isinstance(other, Strict):
            return Strict(a.builder, getattr(a.builder, on_floats)(a.ir, b.ir))
        # Fusing a multiply with an add is the only liberty that the compiler may take.
        return a.like(getattr(a.builder, on_floats)(a.ir, b.ir, flags=("contract",)))

    return operate


def _comparison(symbol: str) -> Any:
    def compare(self: "Value", other: Operand) -> "Value":
        a, b = align(self, other)
        emit = a.builder.fcmp_ordered if a.element in (DOUBLE, FLOAT) else a.builder.icmp_signed
        return a.like(emit(symbol, a.ir, b.ir))

    return compare


class Value:
    """A vector of floats, integers or booleans. One lane broadcasts against many.

    Arithmetic on floats is always in float64. Until then a float32 stays narrow, so that it is
    compared and selected twice as fast.
    """

    def __init__(self, builder: ir.IRBuilder, value: ir.Value) -> None:
        if not isinstance(value.type, ir.VectorType):
            value = builder.insert_element(ir.VectorType(value.type, 1)(None), value, INT32(0))
        self.builder, self.ir = builder, value
        self.element, self.lanes = value.type.element, value.type.count

    __add__ = __radd__ = _arithmetic("fadd", "add")
    __mul__ = __rmul__ = _arithmetic("fmul", "mul")
    __sub__, __rsub__ = _arithmetic("fsub", "sub"), _arithmetic("fsub", "sub", True)
    __truediv__, __rtruediv__ = _arithmetic("fdiv", ""), _arithmetic("fdiv", "", True)
    __floordiv__, __mod__ = _arithmetic("", "udiv"), _arithmetic("", "urem")
    __and__, __or__ = _arithmetic("", "and_"), _arithmetic("", "or_")
    __lshift__, __rshift__ = _arithmetic("", "shl"), _arithmetic("", "lshr")
    # Each is false for NaN.
    __lt__, __le__, __gt__, __ge__, __eq__ = map(_comparison, ("<", "<=", ">", ">=", "=="))

    def __neg__(self) -> "Value":
        return self.like(self.builder.fneg(self.ir))

    def __invert__(self) -> "Value":
        return self.like(self.builder.xor(self.ir, self.filled(1).ir))

    def __bool__(self) -> bool:
        raise TypeError("a SIMD value is not known at compile time: use where() or when()")

    def widened(self) -> "Value":
        return self.cast("fpext", DOUBLE) if self.element == FLOAT else self

    def like(self, value: ir.Value) -> "Value":
        return Value(self.builder, value)

    def vector(self, numbers: Sequence[float], element: ir.Type) -> "Value":
        return self.like(ir.VectorType(element, len(numbers))([element(n) for n in numbers]))

    def filled(self, number: float) -> "Value":
        return self.vector([number] * self.lanes, self.element)

    def scalar(self, lane: int = 0) -> ir.Value:
        return self.builder.extract_element(self.ir, INT32(lane))

    def cast(self, instruction: str, element: ir.Type) -> "Value":
        target = ir.VectorType(element, self.lanes)
        return self.like(getattr(self.builder, instruction)(self.ir, target))

    def shuffled(self, lanes: Sequence[int], padding: float = 0) -> "Value":
        """The given lanes; those past the last hold `padding`."""
        return self.mixed(self.filled(padding), [min(lane, self.lanes) for lane in lanes])

    def mixed(self, other: "Value", lanes: Sequence[int]) -> "Value":
        """The given lanes of this vector followed by the other."""
        return self.like(
            self.builder.shuffle_vector(self.ir, other.ir, self.vector(lanes, INT32).ir)
        )

    def halves(self, padding: float) -> tuple["Value", "Value"]:
        half = 1 << ((self.lanes - 1).bit_length() - 1)
        return self.shuffled(range(half)), self.shuffled(range(half, 2 * half), padding)

    def fold(self, combine: Callable[["Value", "Value"], "Value"], neutral: float) -> "Value":
        """Combine all lanes into one, as a balanced tree."""
        if self.lanes == 1:
            return self
        return combine(*self.halves(neutral)).fold(combine, neutral)

    def any(self) -> "Value":
        return ~(self.like(self.builder.bitcast(self.ir, ir.IntType(self.lanes))) == 0)


class Strict(Value):
    """A value on which every operation is rounded, as a compensated sum needs."""


def align(*operands: Operand, lanes: int = 1) -> list[Value]:
    """The operands as Values of one width and type."""
    if not all(map(_fits_float32, operands)):
        operands = tuple(each.widened() if isinstance(each, Value) else each for each in operands)
    values = [each for each in operands if isinstance(each, Value)]
    lanes = max(lanes, *(value.lanes for value in values))
    return [
        (each if each.lanes == lanes else each.shuffled([0] * lanes))
        if isinstance(each, Value)
        else values[0].vector([each] * lanes, values[0].element)
        for each in operands
    ]


def _fits_float32(operand: Operand) -> bool:
    if isinstance(operand, Value):
        return operand.element == FLOAT
    return operand == struct.unpack("f", struct.pack("f", operand))[0]


def of_lanes(builder: ir.IRBuilder, scalars: list[ir.Value]) -> Value:
    vector = ir.VectorType(scalars[0].type, len(scalars))(None)
    for lane, scalar in enumerate(scalars):
        vector = builder.insert_element(vector, scalar, INT32(lane))
    return Value(builder, vector)


def joined(parts: list[Value]) -> Value:
    """The lanes of 2ᵏ vectors of one width, end to end."""
    if len(parts) == 1:
        return parts[0]
    low, high = joined(parts[: len(parts) // 2]), joined(parts[len(parts) // 2 :])
    return low.mixed(high, range(2 * low.lanes))


def where(condition: Value, if_true: Operand, if_false: Operand) -> Value:
    if not isinstance(if_true, Value) and not isinstance(if_false, Value):
        if_true = condition.vector([if_true], DOUBLE)
    a, b = align(if_true, if_false, lanes=condition.lanes)
    (condition,) = align(condition, lanes=a.lanes)
    return a.like(a.builder.select(condition.ir, a.ir, b.ir))


def maximum(a: Value, b: Value) -> Value:
    return where(a > b, a, b)


def minimum(a: Value, b: Value) -> Value:
    return where(a < b, a, b)


class Variable:
    """A value that a loop or a branch may change. A `lasting` one is a constant set only once."""

    def __init__(self, initial: Value, lasting: bool = False) -> None:
        self._initial = initial
        with initial.builder.goto_entry_block():
            self._slot = initial.builder.alloca(initial.ir.type)
            if lasting:
                self.value = initial
        if not lasting:
            self.value = initial

    @property
    def value(self) -> Value:
        return self._initial.like(self._initial.builder.load(self._slot))

    @value.setter
    def value(self, new: Value) -> None:
        new.builder.store(new.ir, self._slot)


@contextmanager
def when(condition: Value) -> Iterator[None]:
    with condition.builder.if_then(condition.scalar()):
        yield


@contextmanager
def repeat_while(builder: ir.IRBuilder, condition: Callable[[], Value]) -> Iterator[None]:
    test, body, end = (builder.append_basic_block(name) for name in ("test", "body", "end"))
    builder.branch(test)
    builder.position_at_end(test)
    builder.cbranch(condition().scalar(), body, end)
    builder.position_at_end(body)
    yield
    builder.branch(test)
    builder.position_at_end(end)


@contextmanager
def counting(start: Value, stop: Value, step: int = 1) -> Iterator[Value]:
    index = Variable(start)
    with repeat_while(start.builder, lambda: index.value < stop):
        yield index.value
        index.value += step

"""Loading SIMD values from flat arrays, and storing them. Every float is a double in between."""

from llvmlite import ir

from taylorcert.kernels.fused.simd import (
    DOUBLE,
    FLOAT,
    INT8,
    INT16,
    INT32,
    INT64,
    Value,
    where,
)

_ELEMENTS = {
    "float16": ir.HalfType(),
    "bfloat16": INT16,
    "float32": FLOAT,
    "float64": DOUBLE,
    "int64": INT64,
    "bool": INT8,
}


class Memory:
    def __init__(self, builder: ir.IRBuilder, pointer: ir.Value, dtype: str) -> None:
        self.builder, self.dtype, self.element = builder, dtype, _ELEMENTS[dtype]
        self.pointer = builder.bitcast(pointer, self.element.as_pointer())

    def load(self, offset: Value, lanes: int) -> Value:
        raw = offset.like(self.builder.load(self._address(offset, lanes), align=1))
        if self.dtype == "bool":
            return ~raw.equals(0)
        if self.dtype == "bfloat16":
            raw = (raw.cast("zext", INT32) << 16).cast("bitcast", FLOAT)
        return raw if self.dtype == "int64" else raw.cast("fpext", DOUBLE)

    def store(self, offset: Value, value: Value) -> None:
        # Through float32, 16-bit results are within 0.5002 ulp, and rounding stays monotone.
        if self.dtype != "float64":
            value = value.cast("fptrunc", FLOAT)
        if self.dtype == "float16":
            value = value.cast("fptrunc", self.element)
        if self.dtype == "bfloat16":
            bits = value.cast("bitcast", INT32)
            to_even = (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16
            value = where(value.equals(value), to_even, 0x7FC0).cast("trunc", INT16)
        self.builder.store(value.ir, self._address(offset, value.lanes), align=1)

    def _address(self, offset: Value, lanes: int) -> ir.Value:
        address = self.builder.gep(self.pointer, [offset.scalar()])
        return self.builder.bitcast(address, ir.VectorType(self.element, lanes).as_pointer())

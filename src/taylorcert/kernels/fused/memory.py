"""Loading SIMD values from flat arrays, and storing them. A 16-bit float loads as a float32."""

from llvmlite import ir

from taylorcert.kernels.fused.simd import (
    DOUBLE,
    FLOAT,
    INT8,
    INT16,
    INT32,
    INT64,
    Value,
    of_lanes,
    where,
)

_CACHE_LINE = 64
_ELEMENTS = {  # Each dtype's LLVM type, and its bytes.
    "float16": (ir.HalfType(), 2),
    "bfloat16": (INT16, 2),
    "float32": (FLOAT, 4),
    "float64": (DOUBLE, 8),
    "int64": (INT64, 8),
    "bool": (INT8, 1),
}


class Memory:
    def __init__(self, builder: ir.IRBuilder, pointer: ir.Value, dtype: str) -> None:
        self.builder, self.dtype = builder, dtype
        self.element, self.itemsize = _ELEMENTS[dtype]
        self.pointer = builder.bitcast(pointer, self.element.as_pointer())

    @classmethod
    def on_stack(cls, builder: ir.IRBuilder, dtype: str, count: int) -> "Memory":
        with builder.goto_entry_block():
            space = builder.alloca(ir.ArrayType(_ELEMENTS[dtype][0], count))
        space.align = _CACHE_LINE
        return cls(builder, space, dtype)

    def aligned(self, offset: Value, dtype: str) -> "Memory":
        """The memory from the first whole cache line after `offset`, as another type."""
        address = offset.like(self.builder.ptrtoint(self._address(offset, 1), INT64))
        line = (address + (_CACHE_LINE - 1)) & -_CACHE_LINE
        return Memory(self.builder, self.builder.inttoptr(line.scalar(), self.pointer.type), dtype)

    def load_raw(self, offset: Value, lanes: int) -> Value:
        return offset.like(self.builder.load(self._address(offset, lanes), align=1))

    def store_raw(self, offset: Value, value: Value) -> None:
        self.builder.store(value.ir, self._address(offset, value.lanes), align=1)

    def load(self, offset: Value, lanes: int) -> Value:
        return self._decoded(self.load_raw(offset, lanes))

    def gather_raw(self, offsets: Value) -> Value:
        addresses = (self._element_at(offsets.scalar(lane)) for lane in range(offsets.lanes))
        return of_lanes(self.builder, [self.builder.load(each, align=1) for each in addresses])

    def gather(self, offsets: Value) -> Value:
        return self._decoded(self.gather_raw(offsets))

    def _decoded(self, raw: Value) -> Value:
        if self.dtype == "bool":
            return ~(raw == 0)
        if self.dtype == "bfloat16":
            return (raw.cast("zext", INT32) << 16).cast("bitcast", FLOAT)
        return raw.cast("fpext", FLOAT) if self.dtype == "float16" else raw

    def store(self, offset: Value, value: Value) -> None:
        # Through float32, 16-bit results are within 0.5002 ulp, and rounding stays monotone.
        if self.dtype == "bool":
            value = value.cast("zext", INT8)
        elif self.dtype == "float64":
            value = value.widened()
        else:
            value = value.cast("fptrunc", FLOAT)
        if self.dtype == "float16":
            value = value.cast("fptrunc", self.element)
        if self.dtype == "bfloat16":
            bits = value.cast("bitcast", INT32)
            to_even = (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16
            value = where(value == value, to_even, 0x7FC0).cast("trunc", INT16)
        self.store_raw(offset, value)

    def prefetch(self, offset: Value, to_write: bool) -> None:
        """A hint, which is harmless past the end of the array."""
        address = self.builder.bitcast(self._address(offset, 1), INT8.as_pointer())
        signature = ir.FunctionType(ir.VoidType(), [address.type, INT32, INT32, INT32])
        hint = self.builder.module.declare_intrinsic("llvm.prefetch", [address.type], signature)
        self.builder.call(hint, [address, INT32(int(to_write)), INT32(3), INT32(1)])

    def _element_at(self, offset: ir.Value) -> ir.Value:
        return self.builder.gep(self.pointer, [offset])

    def _address(self, offset: Value, lanes: int) -> ir.Value:
        vector = ir.VectorType(self.element, lanes)
        return self.builder.bitcast(self._element_at(offset.scalar()), vector.as_pointer())

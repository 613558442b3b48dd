"""The way from Python into a kernel, which has to cost less than a small softmax does.

A compiled kernel is a built-in function of (sizes, team, *arrays), and returns whether a row was
irregular. Each argument is a dense NumPy array or torch tensor, and nothing is checked here.
`sizes` holds the int64s that `Job.size` reads. `team` holds three more: a ticket that starts at 0,
a number of threads, and the address of `GOMP_parallel` if that number is above 1. A team of None
means this thread alone. The kernel runs without the GIL.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir

from taylorcert.kernels.fused.simd import INT8, INT32, INT64, Value

_POINTER, _VOID = INT8.as_pointer(), ir.VoidType()
_WORDS = INT64.as_pointer()
_WORKER = ir.FunctionType(_VOID, [_WORDS])
_PARALLEL = ir.FunctionType(_VOID, [_WORKER.as_pointer(), _WORDS, INT32, INT32])

# A job is a row of 64-bit words. The addresses of the arguments come last.
_IRREGULAR, _SEATS, _OWN_TEAM, _SIZES, _TEAM, _ARRAYS = 0, 1, 2, 5, 6, 7
_DATA_PTR = "data_ptr"


class Job:
    """What a worker thread sees of a call."""

    def __init__(self, builder: ir.IRBuilder, words: ir.Value) -> None:
        self.builder, self._words = builder, words

    def word(self, index: int) -> ir.Value:
        return self.builder.gep(self._words, [INT64(index)])

    def array(self, index: int) -> ir.Value:
        return self._pointer(_ARRAYS + index)

    def size(self, index: int) -> Value:
        return Value(self.builder, self.field(_SIZES, index))

    def field(self, argument: int, index: int) -> ir.Value:
        return self.builder.load(self.builder.gep(self._pointer(argument), [INT64(index)]))

    def claim_tiles(self, count: Value) -> Value:
        return self._add(self._pointer(_TEAM), count.scalar())

    def claim_seat(self) -> Value:
        """A number from 0 that no other thread of this call has."""
        return self._add(self.word(_SEATS), INT64(1))

    def report(self, irregular: Value) -> None:
        self._add(self.word(_IRREGULAR), irregular.cast("zext", INT64).scalar())

    def _pointer(self, index: int) -> ir.Value:
        return self.builder.inttoptr(self.builder.load(self.word(index)), _WORDS)

    def _add(self, counter: ir.Value, amount: ir.Value) -> Value:
        return Value(self.builder, self.builder.atomic_rmw("add", counter, amount, "monotonic"))


def emit(module: ir.Module, name: str, arrays: int, emit_worker: Callable[[Job], None]) -> None:
    """Emit the worker, and under `name` the METH_FASTCALL function that runs it."""
    worker = ir.Function(module, _WORKER, f"{name}_worker")
    worker.attributes.add("noinline")
    builder = ir.IRBuilder(worker.append_basic_block())
    emit_worker(Job(builder, worker.args[0]))
    builder.ret_void()

    function = ir.Function(module, ir.FunctionType(INT64, [INT64, _WORDS, INT64]), name)
    builder = ir.IRBuilder(function.append_basic_block())
    job = Job(builder, builder.alloca(INT64, _ARRAYS + arrays))
    for index in range(_SIZES):
        builder.store(INT64(0), job.word(index))
    for index in range(2 + arrays):
        _store_address(job, builder.gep(function.args[1], [INT64(index)]), _SIZES + index)

    thread_state = _call(builder, "PyEval_SaveThread")
    threads = builder.trunc(job.field(_TEAM, 1), INT32)
    with builder.if_else(builder.icmp_signed(">", threads, INT32(1))) as (together, alone):
        with together:
            parallel = builder.inttoptr(job.field(_TEAM, 2), _PARALLEL.as_pointer())
            builder.call(parallel, [worker, job.word(0), threads, INT32(0)])
        with alone:
            builder.call(worker, [job.word(0)])
    _call(builder, "PyEval_RestoreThread", thread_state)
    builder.ret(_call(builder, "PyBool_FromLong", builder.load(job.word(_IRREGULAR))))


def _store_address(job: Job, argument: ir.Value, index: int) -> None:
    builder = job.builder
    thing = builder.load(argument)

    def member(offset: int) -> ir.Value:
        return builder.load(builder.inttoptr(builder.add(thing, INT64(offset)), _WORDS))

    # An object's header ends with its type, and in a NumPy array the data's address comes next.
    header = object.__basicsize__
    is_array = builder.icmp_unsigned("==", member(header - 8), INT64(id(np.ndarray)))
    with builder.if_else(is_array) as (array, other):
        with array:
            builder.store(member(header), job.word(index))
        with other:
            if index == _TEAM:
                builder.store(builder.ptrtoint(job.word(_OWN_TEAM), INT64), job.word(index))
            else:
                builder.store(_tensor_address(builder, argument), job.word(index))


def _tensor_address(builder: ir.IRBuilder, argument: ir.Value) -> ir.Value:
    name, arguments = INT64(id(_DATA_PTR)), builder.ptrtoint(argument, INT64)
    number = _call(builder, "PyObject_VectorcallMethod", name, arguments, INT64(1), INT64(0))
    with builder.if_then(builder.icmp_unsigned("==", number, INT64(0)), likely=False):
        builder.ret(number)  # It raised.
    address = _call(builder, "PyLong_AsVoidPtr", number)
    _call(builder, "Py_DecRef", number)
    return address


def _call(builder: ir.IRBuilder, name: str, *arguments: ir.Value) -> ir.Value:
    """Call Python's C API. Every argument and result here is one word."""
    address = ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value
    signature = ir.FunctionType(INT64, [INT64] * len(arguments))
    return builder.call(builder.inttoptr(INT64(address), signature.as_pointer()), arguments)


class _MethodDefinition(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def as_builtin(address: int) -> Callable[..., Any]:
    definition = _MethodDefinition(b"kernel", address, 0x80, None)  # METH_FASTCALL
    signature = ctypes.PYFUNCTYPE(
        ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
    )
    # As the function's `self`, the definition lives as long as the function does.
    return signature(("PyCFunction_NewEx", ctypes.pythonapi))(
        ctypes.byref(definition), definition, None
    )

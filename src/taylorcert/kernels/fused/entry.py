"""The way from Python into a compiled kernel, which has to cost less than a small softmax does.

The entry takes one tuple: (numbers, team, workspace, *arrays). Each item is an address, or a dense
array whose address Python's buffer protocol gives. A team of 0 means this thread alone. The kernel
runs without the GIL, and the entry returns whether a row was irregular. `plans` makes the checks.
"""

import ctypes

from llvmlite import ir

from taylorcert.kernels.fused.simd import DOUBLE, INT8, INT32, INT64, Value, counting
from taylorcert.kernels.fused.threads import TEAM_WORDS
from taylorcert.kernels.fused.variant import Numbers

WORDS = INT64.as_pointer()
WORKER = ir.FunctionType(ir.VoidType(), [WORDS])
SIGNATURE = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.py_object)
_PARALLEL = ir.FunctionType(ir.VoidType(), [WORKER.as_pointer(), WORDS, INT32, INT32])

# A worker is handed a row of words: a count of irregular rows, then an address for each item.
_IRREGULAR, _NUMBERS, _TEAM, _WORKSPACE, _ARRAYS, _MOST_WORDS = 0, 1, 2, 3, 4, 16
_BUFFER_WORDS, _WITH_STRIDES = 16, 0x18  # Room for a Py_buffer, and PyBUF_STRIDES.


class Call:
    """What a worker thread sees of a call."""

    def __init__(self, builder: ir.IRBuilder, words: ir.Value) -> None:
        self.builder, self._words = builder, words

    def array(self, index: int) -> ir.Value:
        return self._item(_ARRAYS + index)

    def workspace(self) -> ir.Value:
        return self.builder.bitcast(self._item(_WORKSPACE), INT8.as_pointer())

    def numbers(self) -> dict[str, Value]:
        found = {}
        for index, (name, kind) in enumerate(Numbers.__annotations__.items()):
            word = Value(self.builder, self.builder.load(self._word(self._item(_NUMBERS), index)))
            found[name] = word.cast("bitcast", DOUBLE) if kind is float else word
        return found

    def team(self, name: str) -> Value:
        return Value(self.builder, self.builder.load(self._team_word(name)))

    def claim(self, name: str, count: Value) -> Value:
        """The first of `count` numbers from a counter that the team shares."""
        return self._add(self._team_word(name), count)

    def report(self, irregular: Value) -> None:
        self._add(self._word(self._words, _IRREGULAR), irregular.cast("zext", INT64))

    def _team_word(self, name: str) -> ir.Value:
        return self._word(self._item(_TEAM), TEAM_WORDS.index(name))

    def _word(self, words: ir.Value, index: int) -> ir.Value:
        return self.builder.gep(words, [INT64(index)])

    def _item(self, index: int) -> ir.Value:
        return self.builder.inttoptr(self.builder.load(self._word(self._words, index)), WORDS)

    def _add(self, counter: ir.Value, amount: Value) -> Value:
        return amount.like(self.builder.atomic_rmw("add", counter, amount.scalar(), "monotonic"))


def emit(module: ir.Module, name: str) -> None:
    function = ir.Function(module, ir.FunctionType(INT64, [INT64]), name)
    builder = ir.IRBuilder(function.append_basic_block())
    words, view, alone = (
        builder.alloca(INT64, size) for size in (_MOST_WORDS, _BUFFER_WORDS, len(TEAM_WORDS))
    )
    builder.store(INT64(0), words)
    count = Value(builder, _python(builder, "PyTuple_Size", INT64, function.args[0]))
    with counting(count.filled(0), count) as index:
        item = _python(builder, "PyTuple_GetItem", INT64, function.args[0], index.scalar())
        _store_address(builder, item, view, builder.gep(words, [(index + _NUMBERS).scalar()]))
    team = builder.gep(words, [INT64(_TEAM)])
    with builder.if_then(builder.icmp_unsigned("==", builder.load(team), INT64(0))):
        for place in range(len(TEAM_WORDS)):
            builder.store(INT64(0), builder.gep(alone, [INT64(place)]))
        builder.store(builder.ptrtoint(alone, INT64), team)

    call = Call(builder, words)
    worker = builder.inttoptr(call.numbers()["worker"].scalar(), WORKER.as_pointer())
    openmp, threads = call.team("openmp"), call.team("threads").cast("trunc", INT32)
    thread_state = _python(builder, "PyEval_SaveThread", INT64)
    with builder.if_else((openmp == 0).scalar()) as (here, together):
        with here:
            builder.call(worker, [words])
        with together:
            parallel = builder.inttoptr(openmp.scalar(), _PARALLEL.as_pointer())
            builder.call(parallel, [worker, words, threads.scalar(), INT32(0)])
    _python(builder, "PyEval_RestoreThread", ir.VoidType(), thread_state)
    builder.ret(builder.load(words))


def _store_address(builder: ir.IRBuilder, item: ir.Value, view: ir.Value, word: ir.Value) -> None:
    is_array = _python(builder, "PyObject_CheckBuffer", INT32, item)
    with builder.if_else(builder.icmp_signed("!=", is_array, INT32(0))) as (array, number):
        with array:
            failed = _python(builder, "PyObject_GetBuffer", INT32, item, view, INT32(_WITH_STRIDES))
            with builder.if_then(builder.icmp_signed("!=", failed, INT32(0)), likely=False):
                builder.ret(INT64(0))  # ctypes raises the exception that is set.
            builder.store(builder.load(view), word)  # The tuple keeps the array alive.
            _python(builder, "PyBuffer_Release", ir.VoidType(), view)
        with number:
            builder.store(_python(builder, "PyLong_AsVoidPtr", INT64, item), word)


def _python(builder: ir.IRBuilder, name: str, result: ir.Type, *arguments: ir.Value) -> ir.Value:
    """Call a function of Python's stable C API."""
    address = ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value
    signature = ir.FunctionType(result, [each.type for each in arguments])
    return builder.call(builder.inttoptr(INT64(address), signature.as_pointer()), arguments)

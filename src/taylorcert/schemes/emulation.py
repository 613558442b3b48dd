"""Running a recorded evaluation on arrays, bit for bit."""

from collections.abc import Callable

import numpy as np

from taylorcert.schemes import rounded_once
from taylorcert.schemes.values import Value, fma, fusible, steps, uses
from taylorcert.sweeps.floatline import numpy_dtype

CONTRACTIONS = (False, True)  # What a claim about both must try.

# NumPy does these on 16-bit floats in float32 and rounds again. That is harmless, because float32
# has at least 2p + 2 bits.
_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}


def _ldexp(x: np.ndarray, k: np.ndarray) -> np.ndarray:
    return np.ldexp(x, np.nan_to_num(k).astype(np.int32))


_OTHERS: dict[str, Callable[..., np.ndarray]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    "==": np.equal,
    "not": np.logical_not,
    "neg": np.negative,
    "abs": np.abs,
    "where": np.where,
    "floor": np.floor,
    "nearest": np.rint,
    "scale": _ldexp,
    "ldexp": _ldexp,
    "fma": rounded_once.fma,
}


class Emulation:
    """`result` as a function of its one variable, on one-dimensional arrays of that format.

    With `contract`, every a·b + c rounds once, as a compiler that fuses them would have it.

    >>> from taylorcert.exact.floats import FLOAT16
    >>> from taylorcert.schemes.values import variable
    >>> x, inputs = variable("x", FLOAT16), np.array([2, 256], np.float16)
    >>> Emulation(x * x - 1024)(inputs).tolist(), Emulation(x * x - 1024, True)(inputs).tolist()
    ([-1020.0, inf], [-1020.0, 64512.0])
    """

    def __init__(self, result: Value, contract: bool = False) -> None:
        self._result = _contracted(result) if contract else result
        self._steps = steps([self._result])
        self._last_user = {arg: value for value in self._steps for arg in value.args}

    def __call__(self, x: np.ndarray) -> np.ndarray:
        arrays: dict[Value, np.ndarray] = {}
        with np.errstate(all="ignore"):
            for value in self._steps:
                args = [arrays[each] for each in value.args]
                spent = [arrays.pop(e) for e in set(value.args) if self._last_user[e] is value]
                arrays[value] = _step(value, args, x, spent)
        result = arrays[self._result]
        is_new = result is not x and result.shape == x.shape
        return result if is_new else np.broadcast_to(result, x.shape).copy()


def _step(
    value: Value, args: list[np.ndarray], x: np.ndarray, spent: list[np.ndarray]
) -> np.ndarray:
    """The result may take the place of a `spent` argument, which keeps a sweep in the cache."""
    if value.op in _ARITHMETIC:
        out = next((each for each in spent if each is not x and each.shape == x.shape), None)
        return _ARITHMETIC[value.op](args[0], args[1], out=out)
    match value.op:
        case "variable":
            return x
        case "constant":
            return np.array([value.number], numpy_dtype(value.fmt))
        case "cast":
            return args[0].astype(numpy_dtype(value.fmt))
        case "power":
            return rounded_once.power(args[0], int(value.number))
    return _OTHERS[value.op](*args)


def _contracted(result: Value) -> Value:
    values = steps([result])
    used, new = uses(values), dict[Value, Value]()
    for value in values:
        product = fusible(value, used)
        if product is None:
            new[value] = Value(value.op, tuple(map(new.__getitem__, value.args)), value.fmt)
            new[value].number = value.number
            continue
        (a, b), is_first = new[product].args, product is value.args[0]
        other = new[value.args[is_first]]
        if value.op == "-":
            a, other = (a, -other) if is_first else (-a, other)
        new[value] = fma(a, b, other)
    return new[result]

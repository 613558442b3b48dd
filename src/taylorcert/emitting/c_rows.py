"""One row as a C array, so that running a kernel prints it: each pass becomes a loop."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from taylorcert.emitting.c import CFunction
from taylorcert.exact.floats import FLOAT64, FloatFormat
from taylorcert.kernels.arithmetic import two_sum
from taylorcert.kernels.jobs import Job
from taylorcert.kernels.rows import ACCURATE_SUM, MAX, Entries, Pass, Rows, mask_threshold
from taylorcert.schemes import values
from taylorcert.schemes.values import Value, cast, constant, maximum, steps, variable, where

# A compiler may not reorder a sum. With a sum for each lane it has no need to, and vectorises.
# `float-error` covers this sum: no term passes through more additions than the row has entries, and
# in float64 every rounding error is kept and added plainly, as its compensated sum assumes.
_LANES = 32


class RecordedRows(Rows):
    """What the softmax and `taylor_exp` need of their rows, recorded in double."""

    xp, bits, regular = values, 64, False

    def __init__(self, job: Job, fmt: FloatFormat, entry: str) -> None:
        super().__init__(job)
        self.fmt, self.spare, self.entry = fmt, fmt != FLOAT64, variable(entry, fmt)

    def has(self, name: str) -> bool:
        return name == "x"

    def load(self, name: str, step: Entries) -> Value:
        return cast(self.entry, FLOAT64)

    def option(self, name: str) -> float:
        return {"mask_below": mask_threshold(self.job.mask_below, self.fmt.name)}[name]

    def checked_total(self, total: Value) -> Value:
        return where(total < math.inf, total, math.nan)

    def as_number(self, condition: Value) -> Value:
        return where(condition, 1.0, 0.0)

    def root(self, count: Value, order: int) -> Value:
        return values.apply("pow", count, 1 / order)

    def store(self, result: Pass) -> None:
        self.result = cast(result(object()), self.fmt)

    def _not_printed(self, *args: Any, **keywords: Any) -> NoReturn:
        raise NotImplementedError("only taylor_exp and the softmax are printed as C")

    reduce: Any = _not_printed
    load_by_row = store_by_row = step_at = is_class = exp = log = _not_printed


class Loops(RecordedRows):
    """Prints into a function that has the parameters x, out and count."""

    def __init__(self, job: Job, fmt: FloatFormat, function: CFunction) -> None:
        super().__init__(job, fmt, "x[i]")
        self._function = function
        self._declared: list[str] = []

    def reduce(self, terms: Callable[[Entries], Sequence[Value]], *ways: str) -> list[Value]:
        by_lane: dict[Value, Value] = {}
        across: dict[Value, Value] = {}
        results = []
        for term, way in zip(terms(object()), ways, strict=True):
            is_max = way == MAX
            lane, whole = self._running(*(("largest", -math.inf) if is_max else ("sum", 0.0)))
            if is_max:  # A NaN is passed over here, and spoils the sum later.
                by_lane[lane], across[whole] = maximum(lane, term), maximum(whole, lane)
            elif way == ACCURATE_SUM and not self.spare:
                lane_lost, lost = self._running("lost", 0.0)
                rounded, error = two_sum(lane, term)
                by_lane[lane_lost], by_lane[lane] = lane_lost + error, rounded
                rounded, error = two_sum(whole, lane)
                across[lost], across[whole] = lost + (error + lane_lost), rounded
                whole = whole + lost
            else:
                by_lane[lane], across[whole] = lane + term, whole + lane
            results.append(whole)
        entries = _loop(
            "j = 0; j < size; j++", ["const size_t i = start + j;", *self._body(by_lane)]
        )
        size = f"const size_t size = count - start < {_LANES} ? count - start : {_LANES};"
        lines = self._function.lines
        lines += _loop(f"start = 0; start < count; start += {_LANES}", [size, *entries])
        lines += _loop(f"j = 0; j < {_LANES} && j < count; j++", self._body(across))
        return results

    def store(self, result: Pass) -> None:
        super().store(result)
        body = self._body({variable("out[i]", self.fmt): self.result})
        self._function.lines += _loop("i = 0; i < count; i++", body)

    def _running(self, name: str, start: float) -> tuple[Value, Value]:
        """A running result for each lane, and one for the row."""
        self._declared.append(name)
        name += str(self._declared.count(name)) * (self._declared.count(name) > 1)
        lane, first = f"{name}_in_lane", self._function.literal(constant(start, FLOAT64))
        self._function.lines += [
            f"double {name} = {first}, {lane}[{_LANES}];",
            *_loop(f"j = 0; j < {_LANES}; j++", [f"{lane}[j] = {name};"]),
        ]
        return variable(f"{lane}[j]", FLOAT64), variable(name, FLOAT64)

    def _body(self, updates: dict[Value, Value]) -> list[str]:
        """The statements of a loop. What is the same on every turn is printed now, before it."""
        function, results = self._function, list(updates.values())
        needed = steps(results, function.names)
        varying = {*updates, *(each for each in needed if each.name.endswith("]"))}
        for value in needed:
            if not varying.isdisjoint(value.args):
                varying.add(value)
        for fixed in (arg for value in needed if value in varying for arg in value.args):
            if fixed.args and fixed not in varying and fixed not in function.names:
                function.define(fixed, *function.expressions([fixed]))
        outside, start = dict(function.names), len(function.lines)
        expressions = function.expressions(results)
        body, function.lines[start:], function.names = function.lines[start:], [], outside
        return body + [
            f"{to.name} = {text};" for to, text in zip(updates, expressions, strict=True)
        ]


def _loop(header: str, body: list[str]) -> list[str]:
    return [f"for (size_t {header}) {{", *(f"    {line}" for line in body), "}"]

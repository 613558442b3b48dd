"""Running sums and maxima of SIMD values."""

import math

from taylorcert.kernels.arithmetic import two_sum
from taylorcert.kernels.fused.simd import Strict, Value, Variable, maximum, where
from taylorcert.kernels.rows import ACCURATE_SUM, MAX


class Reduction:
    """One of the ways in `rows`. It starts with the first term, whose type it takes."""

    def __init__(self, way: str, like: Value) -> None:
        self._way = way
        # Adding -0 changes nothing, so the compiler can drop it.
        self._neutral = -math.inf if way == MAX else -0.0
        self._value = Variable(like.filled(self._neutral))
        self._error = Variable(like.filled(-0.0)) if way == ACCURATE_SUM else None

    def add(self, term: Value, fresh: Value | None = None) -> None:
        """`fresh` marks the lanes that have not been added before."""
        if self._way == MAX:
            self._value.value = maximum(term, self._value.value)  # A NaN is passed over.
            return
        term = term if fresh is None else where(fresh, term, 0.0)
        if self._error is None:
            self._value.value += term
        else:
            self._value.value, error = two_sum(self._value.value, Strict(term.builder, term.ir))
            self._error.value += error

    def result(self, along_lanes: bool) -> Value:
        value = self._value.value
        if self._error is None:
            combine = maximum if self._way == MAX else Value.__add__
            return value.fold(combine, self._neutral) if along_lanes else value
        error = self._error.value
        while along_lanes and value.lanes > 1:
            value, new_error = two_sum(*value.halves(-0.0))
            low, high = error.halves(-0.0)
            error = low + high + new_error
        return value + error

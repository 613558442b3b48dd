"""The user's function as its worker process sees it: whatever it does wrong becomes a Failure."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np

from taylorcert.audit.subjects.frameworks import NumPy
from taylorcert.audit.subjects.loading import describe


class Failure(Exception):
    """The function raised, or returned something unusable, on the input `x`."""

    def __init__(self, what: str, x: np.ndarray) -> None:
        super().__init__(what)
        self.x = x


class Manner(NamedTuple):
    """How the function turned out to be called."""

    framework: str
    differentiates: bool
    given: dict[str, Any]  # The options that it is passed, under its own names.


class Callee:
    """Takes and returns NumPy arrays, whatever the framework. Each request gives a list of them."""

    def __init__(
        self, function: Callable[..., Any], framework: NumPy, given: Mapping[str, Any]
    ) -> None:
        self._function = function
        self._framework = framework
        self.manner = Manner(framework.name, framework.differentiates, dict(given))

    def call(self, x: np.ndarray) -> list[np.ndarray]:
        return self.watch(x)[:1]

    def watch(self, x: np.ndarray) -> list[np.ndarray]:
        """The result on a copy of `x`, and what became of that copy."""
        return self._watch(self._function, x, x.copy())

    def skim(self, x: np.ndarray) -> list[np.ndarray]:
        """`watch`, for one of many shapes."""
        return self._watch(self._skimming, x, x.copy())

    def transposed(self, x: np.ndarray) -> list[np.ndarray]:
        """`watch`, on a copy that is stored column by column."""
        return self._watch(self._function, x, x.copy("F"))

    @cached_property
    def _skimming(self) -> Callable[..., Any]:
        return self._framework.for_many_shapes(self._function)

    def _watch(
        self, function: Callable[..., Any], x: np.ndarray, argument: np.ndarray
    ) -> list[np.ndarray]:
        with guarded(self._framework, x):
            returned = function(self._framework.wrap(argument))
            result = self._framework.unwrap(returned)
        if result.dtype.kind != "f" and result.dtype != ml_dtypes.bfloat16:
            kind = result.dtype if hasattr(returned, "dtype") else type(returned).__name__
            raise Failure(f"returns {kind}, not an array of floats", x)
        if result.shape != x.shape:
            raise Failure(f"returns shape {result.shape} for shape {x.shape}", x)
        return [result.astype(np.float64) if result.itemsize > 8 else result, argument]

    def gradient(self, x: np.ndarray, v: np.ndarray) -> list[np.ndarray]:
        """The gradient of sum(v · result)."""
        with guarded(self._framework, x):
            return [self._framework.pull_back(self._function, x.copy(), v.copy())]


@contextmanager
def guarded(framework: NumPy, x: np.ndarray) -> Iterator[None]:
    """Run the user's code on `x`, turning what it raises into a Failure."""
    try:
        with np.errstate(all="ignore"), framework.allowing(x.dtype):
            yield
    except BaseException as error:  # sys.exit and pytest.fail are not Exceptions.
        raise Failure(f"raises {describe(error)}", x) from error

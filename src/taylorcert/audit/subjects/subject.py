"""The user's function, called so that whatever it does wrong becomes a finding."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ml_dtypes
import numpy as np

from taylorcert.audit.subjects.frameworks import NumPy
from taylorcert.audit.subjects.loading import describe


class Failure(Exception):
    """The function raised, or returned something unusable, on the input `x`."""

    def __init__(self, what: str, x: np.ndarray) -> None:
        super().__init__(what)
        self.x = x


class Subject:
    """A function under audit. It takes and returns NumPy arrays here, whatever its framework."""

    def __init__(self, function: Callable[..., Any], framework: NumPy, given: list[str]) -> None:
        self._function = function
        self.given = given  # The names of the options that it takes.
        self.framework = framework

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """The result on a copy of `x`: floats of the same shape."""
        return self.on(x.copy(), x)

    def on(self, argument: np.ndarray, x: np.ndarray) -> np.ndarray:
        """The result on `argument`, a copy of `x` that the function may write to."""
        with guarded(self.framework, x):
            returned = self._function(self.framework.wrap(argument))
            result = self.framework.unwrap(returned)
        if result.dtype.kind != "f" and result.dtype != ml_dtypes.bfloat16:
            kind = result.dtype if hasattr(returned, "dtype") else type(returned).__name__
            raise Failure(f"returns {kind}, not an array of floats", x)
        if result.shape != x.shape:
            raise Failure(f"returns shape {result.shape} for shape {x.shape}", x)
        return result

    def gradient(self, x: np.ndarray, v: np.ndarray) -> np.ndarray:
        """The gradient of sum(v · result)."""
        with guarded(self.framework, x):
            return self.framework.pull_back(self._function, x, v)


@contextmanager
def guarded(framework: NumPy, x: np.ndarray) -> Iterator[None]:
    """Run the user's code on `x`, turning what it raises into a Failure."""
    try:
        with np.errstate(all="ignore"), framework.allowing(x.dtype):
            yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit and pytest.fail are not Exceptions.
        raise Failure(f"raises {describe(error)}", x) from error

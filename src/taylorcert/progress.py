"""How long computations report progress without knowing about terminals."""

from collections.abc import Callable

Progress = Callable[[float, float], None]
"""Called with the work done so far and the total, in any one unit."""


def silent(done: float, total: float) -> None:
    """The default `Progress`: reports to nobody."""

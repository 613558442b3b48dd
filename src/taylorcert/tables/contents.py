"""What a table holds. The writers need this alone, and the table needs the writers."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from taylorcert.minima.minimum import Minimum


@dataclass(frozen=True, repr=False)
class Contents:
    """One `Minimum` for each order, ascending."""

    digits: int
    dtype: str | None
    rows: tuple[Minimum, ...]

    @property
    def orders(self) -> list[int]:
        return [row.n for row in self.rows]

    def command(self, format: str) -> str:
        """The command line that writes this table again."""
        dtype = f" --dtype {self.dtype}" if self.dtype else ""
        orders = _as_ranges(self.orders)
        return f"taylorcert table --orders {orders} --digits {self.digits}{dtype} --format {format}"

    def __getitem__(self, n: int) -> Minimum:
        index = bisect_left(self.rows, n, key=lambda row: row.n)
        if index == len(self.rows) or self.rows[index].n != n:
            raise KeyError(f"the table has no row of order {n}")
        return self.rows[index]

    def __iter__(self) -> Iterator[Minimum]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def _as_ranges(orders: list[int]) -> str:
    """Ascending even orders in the shortest form that `--orders` reads.

    >>> _as_ranges([2, 4, 6, 10, 12])
    '2..6,10,12'
    """
    parts = []
    for _, group in groupby(enumerate(orders), key=lambda pair: pair[1] - 2 * pair[0]):
        run = [str(n) for _, n in group]
        parts += run if len(run) < 3 else [f"{run[0]}..{run[-1]}"]
    return ",".join(parts)

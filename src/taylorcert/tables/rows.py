"""A table of certified minima: its limits, its rows, and the way to each format."""

from bisect import bisect_left
from dataclasses import dataclass

from taylorcert.errors import InputError
from taylorcert.exact.floats import float_format
from taylorcert.minima.minimum import MAX_ORDER, minimum, read_digits, read_even_order
from taylorcert.orders import Orders, read_orders
from taylorcert.progress import Progress, silent
from taylorcert.tables.contents import Contents
from taylorcert.tables.formats import table_format
from taylorcert.tables.writers.cells import refuse_missing_floats

MAX_ROWS = 100_000
MAX_TOTAL_DIGITS = 10**7  # Rows times digits, which bounds the memory.
MAX_WORK = 5 * 10**11  # The sum of `_work` over the rows, which bounds the time.

_CODE_DTYPE = "float64"  # Source code needs a float type even when none was asked for.


@dataclass(frozen=True, repr=False)
class Table(Contents):
    """Certified minima for several orders. `table[8]` is the row of order 8.

    Iterating gives the rows, and printing gives the text format.

    Attributes
    ----------
    rows : tuple of Minimum
        One for each order, ascending.
    orders : list of int
        Their orders.
    digits : int
        The number of significant digits in each value.
    dtype : str or None
        The float format, if one was asked for.
    """

    def render(self, format: str = "text") -> str:
        """The whole file, exactly as `taylorcert table --format` writes it.

        Parameters
        ----------
        format : str
            "text", "json", "csv", "markdown", "latex", "c", "rust" or "python". Source code is in
            float64 if the table has no `dtype`.

        Returns
        -------
        str
            The file's text.
        """
        chosen = table_format(format)
        if chosen.is_code and self.dtype is None:
            return export(self.orders, self.digits, None, format)
        if chosen.is_code:
            for row in self.rows:
                refuse_missing_floats(row, chosen.name)
        return chosen.write(self)

    def __repr__(self) -> str:
        return self.render("text").rstrip("\n")

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def table(
    orders: Orders = "2..32",
    digits: int = 50,
    dtype: str | None = None,
    *,
    progress: Progress = silent,
) -> Table:
    """A table of certified minima, to read or to write in one of eight formats.

    Parameters
    ----------
    orders : int, iterable of int, or str
        Even orders up to 10^18. Text is as on the command line: "8", "2,4,8" or "2..64".
    digits : int
        The number of significant digits, from 1 to 100,000. Every one is correctly rounded.
    dtype : str, optional
        Also round to "float16", "bfloat16", "float32" or "float64".
    progress : callable, optional
        Called as `progress(done, total)` while the work goes on.

    Returns
    -------
    Table
        One `Minimum` for each order.

    Examples
    --------
    >>> print(table("2..6", digits=5).render("csv"), end="")
    n,x_star,f_min
    2,-1.0000,0.50000
    4,-1.5961,0.27039
    6,-2.1806,0.14932
    """
    digits = read_digits(digits)
    dtype = None if dtype is None else float_format(dtype).name
    evens = _read_within_limits(orders, digits)
    total = sum(_work(n, digits) for n in evens)
    done = 0

    def within_row(terms_done: float, terms: float) -> None:
        progress(done + _work(n, digits) * terms_done / terms, total)

    rows = []
    for n in evens:
        rows.append(minimum(n, digits, dtype, progress=silent if digits < 1000 else within_row))
        done += _work(n, digits)
        progress(done, total)
    return Table(digits, dtype, tuple(rows))


def export(
    orders: Orders, digits: int, dtype: str | None, format: str, progress: Progress = silent
) -> str:
    """`table(...).render(format)`, but whatever would be refused is refused before the work."""
    chosen = table_format(format)
    if chosen.is_code:
        dtype = dtype or _CODE_DTYPE
        orders = _read_within_limits(orders, read_digits(digits))
        # The minimum falls as n grows, and it underflows long before x_n* overflows.
        first = bisect_left(orders, True, key=lambda n: minimum(n, 1, dtype).f_min_float is None)
        if first < len(orders):
            refuse_missing_floats(minimum(orders[first], 1, dtype), chosen.name)
    return table(orders, digits, dtype, progress=progress).render(format)


def _read_within_limits(orders: Orders, digits: int) -> list[int]:
    named = read_orders(orders, max_order=MAX_ORDER, max_count=MAX_ROWS)
    evens = [read_even_order(n) for n in named]
    size = f"{len(evens):,} rows of {digits:,} digits"
    if len(evens) * digits > MAX_TOTAL_DIGITS:
        raise InputError(f"{size} are too many: the limit is {MAX_TOTAL_DIGITS:,} digits in all")
    excess = sum(_work(n, digits) for n in evens) / MAX_WORK
    if excess > 1:
        raise InputError(
            f"{size} at these orders cost {excess:.3g} times the limit: "
            "split the table, or ask for fewer digits"
        )
    return evens


def _work(n: int, digits: int) -> int:
    """Terms times digits: the polynomial has n terms, and the series about two for each digit."""
    return min(n, 2 * digits) * digits

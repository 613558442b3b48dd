"""`taylorcert.fit`."""

from typing import Any

from taylorcert.errors import InputError
from taylorcert.fitting.degrees import Fitter
from taylorcert.fitting.report import FitReport
from taylorcert.fitting.request import read_degree, read_max_error, read_request
from taylorcert.progress import Progress, silent


def fit(
    on: Any,
    degree: int | None = None,
    *,
    max_error: Any = None,
    approximates: str = "exp",
    dtype: Any = "float32",
    reduced: bool = False,
    absolute: bool = False,
    require: Any = "positive,monotone",
    progress: Progress = silent,
) -> FitReport:
    """Find the polynomial of least error whose coefficients are floats, and prove its claims.

    The claims and the error are those of the polynomial itself, evaluated exactly.

    Parameters
    ----------
    on : pair of numbers or str
        The interval. An end may be a multiple of a logarithm, such as "-log(2)/2".
    degree : int, optional
        The highest power, from 0 to 40. Give either this or `max_error`.
    max_error : number or str, optional
        Use the least degree at which a fit with at most this error is found.
    approximates : {"exp", "exp2"}
        The function: e^x or 2^x.
    dtype : str or dtype
        The format of the coefficients: float16, bfloat16, float32 or float64.
    reduced : bool
        The polynomial will be used as 2^k·p(r), which must not step down between pieces. The
        interval must then be log(2) wide, or 1 wide for exp2.
    absolute : bool
        Minimise |p - f| and not |p/f - 1|. It also applies to `max_error`.
    require : str or sequence of str
        Any of "positive", "monotone", "exact-at-zero" and "positive-everywhere", or "none".
    progress : callable, optional
        Called with the work done and the total.

    Returns
    -------
    FitReport
        The audit's report on the polynomial, with its `coefficients`, its `error`, and a
        certified `lower_bound` on the error of every real polynomial of that degree.

    Raises
    ------
    InputError
        If the request cannot be met. The message names what is in the way.

    Examples
    --------
    >>> result = fit(on=(0, 1), degree=3, approximates="exp2", reduced=True)
    >>> result.summary(), f"{result.error.upper:.3e}", f"{result.lower_bound:.3e}"
    ('3 proved', '7.479e-5', '7.478e-5')
    """
    request = read_request(on, approximates, dtype, reduced, absolute, require)
    if (degree is None) == (max_error is None):
        raise InputError("give either a degree or a maximum error")
    fitter = Fitter(request, progress)
    if degree is None:
        return fitter.within(read_max_error(max_error))
    return fitter.at_degree(read_degree(degree, request))

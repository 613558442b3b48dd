"""`audit.polynomial`: every check on a user's polynomial."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from flint import fmpq, fmpq_poly

from taylorcert.audit.poly.approximation import Approximation
from taylorcert.audit.poly.bound import Bound
from taylorcert.audit.poly.readings import Reading, check_reading, chosen_reading
from taylorcert.audit.poly.refutation import Ledger
from taylorcert.audit.poly.report import PolynomialReport
from taylorcert.audit.poly.rounding import ship
from taylorcert.audit.poly.seams import refute_seams
from taylorcert.audit.poly.shape import Shape
from taylorcert.balls.intervals import Interval
from taylorcert.balls.notation import exact_text
from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import float_format
from taylorcert.parsing.coefficients import read_given
from taylorcert.parsing.constants import read_max_error
from taylorcert.parsing.interval import read_pair
from taylorcert.progress import Progress, silent
from taylorcert.signs.extrema import Extremum
from taylorcert.signs.functions import Exponential, exponential

_FLOAT_CLAIMS = ("float-positive", "float-finite", "float-monotone")


def polynomial(
    poly: Any,
    on: Any,
    *,
    approximates: str | None = None,
    reduced: bool = False,
    max_error: Any = None,
    dtype: Any = None,
    scheme: str | None = None,
    max_descent: int = 0,
    descending: bool = False,
    basis: str = "monomial",
    domain: Any = None,
    insist: bool = False,
    require: str | Iterable[str] | None = None,
    progress: Progress = silent,
) -> PolynomialReport:
    """Prove or refute that a polynomial is positive and monotone, and bound its error.

    Parameters
    ----------
    poly : str, sequence of numbers, or a polynomial of NumPy or SymPy
        An expression, or coefficients with the constant term first.
    on : pair
        The ends of the interval: numbers, or text such as "-log(2)/2" and "inf".
    approximates : {"exp", "exp2"}, optional
        Adds error bounds against that function.
    reduced : bool
        Claim that 2^k·p(r) does not step down between pieces.
    max_error : number or str, optional
        Claim a relative error of at most this.
    dtype : str or dtype, optional
        Round the constants to this format before anything is judged, and sweep the evaluation.
    scheme : {"as-written", "horner", "horner-fma", "power-sum"}, optional
        How the sweep evaluates p. The default is as written for an expression, and else Horner.
    max_descent : int
        The ulps by which the swept results may step down.
    descending : bool
        The list starts with the highest power.
    basis : {"monomial", "chebyshev"}
        What the list's entries multiply.
    domain : pair, optional
        The interval that a Chebyshev series maps to [-1, 1]. The default is `on`.
    insist : bool
        Take the list as stated, even if it fits `approximates` far better in another reading.
    require : str or iterable of str, optional
        The names of the claims that must hold for the report to be true. The default is all.
    progress : callable
        Called during a sweep with the work done and the total.

    Returns
    -------
    PolynomialReport

    Examples
    --------
    >>> report = polynomial("1 + x + x^2/2", on=(-1, 0), approximates="exp", max_error=0.36)
    >>> report.summary(), report.relative_error.upper
    ('3 proved', Decimal('0.359140914230'))
    """
    read, entries, tree = read_given(poly)
    interval = read_pair(on)
    target = None if approximates is None else exponential(approximates)
    if max_error is not None and target is None:
        raise InputError("a maximum error needs to know what p approximates: exp or exp2")
    limit = None if max_error is None else read_max_error(max_error)
    fmt = None if dtype is None else float_format(dtype)
    if fmt is None and (scheme is not None or max_descent):
        what = "a maximum descent" if scheme is None else "a scheme"
        raise InputError(f"{what} needs a dtype to evaluate in, such as float32")
    made = ["positive", "monotone", *["seams"] * reduced, *["max-error"] * (limit is not None)]
    required = _read_required(require, [*made, *(_FLOAT_CLAIMS if fmt else ())])

    found: dict[str, Any] = {}
    mapped = None if domain is None else read_pair(domain)
    reading = chosen_reading(descending, basis, mapped, interval)
    if reading != Reading():
        if entries is None:
            raise InputError("an order or a basis is for a list: this polynomial states its own")
        read, found["reading"] = reading.polynomial(entries), str(reading)
    if entries and target and not insist:
        found["hint"] = check_reading(entries, reading, target, interval)

    shipped = fmt and ship(read, tree, fmt, scheme)
    p = shipped.polynomial if shipped else read
    ledger = Ledger()
    found |= _judge(ledger, p, interval, target, reduced, limit)
    if fmt and shipped:
        # Only a sweep needs NumPy.
        from taylorcert.schemes.sweeping import sweep_polynomial
        from taylorcert.sweeps.sweep import read_max_descent

        max_descent = read_max_descent(max_descent)
        how = shipped.tree or shipped.scheme
        sweep = sweep_polynomial(read.coeffs(), fmt, how, interval, approximates, progress)
        monotone = sweep.claim_monotone("float-monotone", f"evaluated in {fmt.name},", max_descent)
        ledger.claims += [*sweep.claims(), monotone]
        found |= {"sweep": sweep, "scheme": shipped.scheme, "evaluation": shipped.description()}
        found["_as_read"] = None if p == read else _coefficients(read)
    claims = tuple(ledger.claims)
    return PolynomialReport(
        claims, _coefficients(p), interval, approximates, required=required, **found
    )


def _judge(
    ledger: Ledger,
    p: fmpq_poly,
    interval: Interval,
    target: Exponential | None,
    reduced: bool,
    limit: fmpq | None,
) -> dict[str, Any]:
    """Settle the claims over the real numbers, and return the bounds."""
    approximation = target and Approximation(p, target, interval)
    seams = Ledger()  # Listed after the shape's claims, but settled first: it may refuse.
    if reduced:
        ends = f"p({interval.high}) ≤ 2·p({interval.low})"
        statement = f"2^k·p(r) does not step down between pieces: {ends}"
        seams.settle("seams", statement, lambda: refute_seams(p, interval, target))
    shape = Shape(p, interval)
    ledger.settle("positive", f"p(x) > 0 on {interval}", shape.refute_positive)
    ledger.settle("monotone", f"p never decreases on {interval}", shape.refute_monotone)
    ledger.claims += seams.claims
    extrema = {"minimum": shape.minimum}
    if target and approximation:
        if limit is not None:
            statement = f"|p(x)/{target.formula} - 1| ≤ {exact_text(limit)} on {interval}"
            ledger.settle("max-error", statement, lambda: approximation.refute_max_error(limit))
        extrema["relative_error"] = approximation.relative_error
        extrema["absolute_error"] = approximation.absolute_error
    bounds: dict[str, Any] = {}
    for name, extremum in extrema.items():
        bounds[name] = ledger.measure(name.replace("_", "-"), partial(_bound, extremum))
    if approximation and bounds["relative_error"]:
        bounds["softmax_error"] = ledger.measure("softmax-error", approximation.softmax_error)
    return bounds


def _bound(extremum: Callable[[], Extremum]) -> Bound:
    return Bound.of(extremum())


def _coefficients(p: fmpq_poly) -> tuple[fmpq, ...]:
    return tuple(p.coeffs() or [fmpq(0)])


def _read_required(require: str | Iterable[str] | None, made: list[str]) -> tuple[str, ...] | None:
    if require is None:
        return None
    words = require.replace(",", " ").split() if isinstance(require, str) else require
    if not isinstance(words, Iterable):
        raise InputError("the required claims are a list of names, such as 'positive,max-error'")
    names = tuple(str(word).strip().lower() for word in words)
    if not names:
        raise InputError("no claim is named as required: write none if that is meant")
    for name in () if names == ("none",) else names:
        if name not in made:
            raise InputError(
                f"cannot require {quoted(name)}: the claims here are {', '.join(made)}"
            )
    return tuple(name for name in made if name in names)

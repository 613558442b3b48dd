"""The choice among degrees: a lower one may do better, and a maximum error asks for the least."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

from flint import arb, fmpq

from taylorcert.balls.notation import exact_text
from taylorcert.errors import InputError
from taylorcert.fitting.candidates import Candidate
from taylorcert.fitting.lower_bound import lower_bound
from taylorcert.fitting.proof import prove
from taylorcert.fitting.report import FitReport
from taylorcert.fitting.request import EVERYWHERE, MAX_DEGREE, Request
from taylorcert.fitting.search import Search
from taylorcert.progress import Progress

_PATIENCE = 5  # How many degrees in a row may pass without halving the error.
_REAL_GAIN = 0.5


class Fitter:
    """The fits of one request. Each degree is searched at most once."""

    def __init__(self, request: Request, progress: Progress) -> None:
        self._request, self._progress = request, progress
        self._searches: dict[int, Search] = {}
        self._degrees = range(0, MAX_DEGREE + 1, 2 if EVERYWHERE in request.constraints else 1)

    def at_degree(self, degree: int) -> FitReport:
        for candidate in self._candidates(degree):
            if report := prove(self._search(degree), candidate.coefficients):
                return report
        raise InputError("no polynomial could be proved to meet the constraints")

    def within(self, limit: fmpq) -> FitReport:
        """The fit of the least degree at which one with an error of at most `limit` is found."""
        degrees = self._degrees
        first = bisect_left(degrees, True, key=lambda d: self._search(d).constrained.error <= limit)
        if first == len(degrees):
            raise self._beyond_real_coefficients(limit)
        errors = []
        for degree in degrees[first:]:
            search = self._search(degree)
            for candidate in reversed(search.record.found):
                if candidate.error > limit:
                    break
                if report := prove(search, candidate.coefficients, limit):
                    return report
            self._progress(degree, MAX_DEGREE)
            errors.append(_least_error(search))
            has_stalled = len(errors) > _PATIENCE and (
                min(errors[-_PATIENCE:]) > _REAL_GAIN * min(errors[:-_PATIENCE])
            )
            if has_stalled and _least_error(self._search(MAX_DEGREE)) > limit:
                break
        least = min(*errors, _least_error(self._search(MAX_DEGREE)))
        raise self._beyond_the_format(limit, degree, least)

    def _search(self, degree: int) -> Search:
        if degree not in self._searches:
            self._searches[degree] = Search(self._request, degree)
        return self._searches[degree]

    def _candidates(self, degree: int) -> list[Candidate]:
        """The best first. Lower degrees are searched too, for as long as they might do better."""
        record = self._search(degree).record
        found = list(record.found)
        for lower in reversed(self._degrees[: self._degrees.index(degree)]):
            self._progress(degree - lower, degree)
            least = min(each.error for each in found)
            if record.is_complete or not self._search(lower).constrained.error < least:
                break
            record = self._search(lower).record
            found += record.found
        return sorted(found, key=lambda each: each.error)

    def _beyond_real_coefficients(self, limit: fmpq) -> InputError:
        search = self._search(MAX_DEGREE)
        if search.free.error > limit:
            bound = lower_bound(search.problem, search.free.rows)
            return InputError(
                f"the degree is in the way of an error of {exact_text(limit)}: at the limit of "
                f"{MAX_DEGREE}, every polynomial has about {bound:.2e} or more. Narrow the interval"
            )
        names = self._in_the_way(lambda fewer: Search(fewer, MAX_DEGREE).constrained.error <= limit)
        return InputError(
            f"{names or f'the range of {self._request.format.name} is'} in the way of an error of "
            f"{exact_text(limit)}: even degree {MAX_DEGREE} with unrounded coefficients has "
            f"{search.constrained.error.str(3, radius=False)}"
        )

    def _beyond_the_format(self, limit: fmpq, degree: int, least: arb) -> InputError:
        dtype = self._request.format.name
        names = self._in_the_way(lambda fewer: _least_error(Search(fewer, degree)) <= limit)
        skipped = f"; degrees between {degree} and {MAX_DEGREE} were not tried"
        return InputError(
            f"{names or f'the rounding to {dtype} is'} in the way of an error of "
            f"{exact_text(limit)}: the least found with {dtype} coefficients is "
            f"{least.str(3, radius=False)}{skipped * (degree < self._degrees[-2])}"
        )

    def _in_the_way(self, is_reached: Callable[[Request], bool]) -> str:
        """The constraints without which the error is reached, as the start of a sentence."""
        request = self._request
        needed = request.constraints
        if not needed or not is_reached(replace(request, constraints=())):
            return ""
        # Put back every constraint that does no harm.
        kept: tuple[str, ...] = ()
        for name in needed:
            trial = (*kept, name)
            if len(trial) < len(needed) and is_reached(replace(request, constraints=trial)):
                kept = trial
        names = [name for name in needed if name not in kept]
        return f"{' and '.join(names)} {'is' if len(names) == 1 else 'are'}"


def _least_error(search: Search) -> arb:
    return search.record.found[-1].error

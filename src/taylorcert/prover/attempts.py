"""Which method a claim gets, and in what order."""

import time
from collections.abc import Generator, Iterable, Iterator
from itertools import islice, takewhile

from taylorcert.balls.effort import Undecided
from taylorcert.claims import Verdict
from taylorcert.errors import InputError
from taylorcert.parsing.expansion import TooLarge
from taylorcert.parsing.problem import Problem
from taylorcert.prover.one_order import hull
from taylorcert.prover.orders import NOTHING_MEETS, Orders, allowed_orders
from taylorcert.prover.outcome import Outcome, paragraph
from taylorcert.prover.verdicts import decide_order

# Heuristics, which affect how soon a verdict comes and never which it is.
_GLANCE_SECONDS = 0.1  # Most false claims fail at a low order, so those come before the search.
_SEARCH_SHARE = 0.7  # Of the time that is left.
_ORDERS_IN_TURN = 128
_PROOFS_SHOWN = 4
_RUNS_SHOWN = 8


def attempts(problem: Problem, seconds: float, explain: bool) -> Iterator[Outcome]:
    """Ever better outcomes. Whenever the time runs out, the last one stands.

    Writing the proof of a claim without n takes as long as finding it, so that is on request.
    """
    try:
        yield from _attempts(problem, time.monotonic() + seconds, explain)
    except Undecided as reason:
        yield Outcome(Verdict.UNDECIDED, str(reason))


def _attempts(problem: Problem, deadline: float, explain: bool) -> Iterator[Outcome]:
    if "n" not in problem.variables:
        outcome = decide_order(problem, proof=explain)
        if outcome is None:
            raise InputError(NOTHING_MEETS)
        yield outcome
        return
    orders = allowed_orders(problem)
    about_x = [*problem.claim, *(each for each in problem.conditions if "x" in each.variables)]
    if not any("n" in each.variables for each in about_x):  # Then one order stands for all.
        outcome = decide_order(problem, next(n for n in orders if hull(problem.conditions, n)))
        assert outcome
        yield outcome
        return
    yield from _with_n(problem, orders, deadline)


def _with_n(problem: Problem, orders: Orders, deadline: float) -> Iterator[Outcome]:
    singly = _OneByOne(problem, orders)
    glance_ends = time.monotonic() + _GLANCE_SECONDS
    in_turn = _ORDERS_IN_TURN if orders.last is None else None
    glance = takewhile(lambda _: time.monotonic() < glance_ends, singly.rest(_ORDERS_IN_TURN))
    if (yield from singly.check(glance)):
        return

    # Only a claim with n needs SymPy and z3.
    from taylorcert.prover.every_order.search import prove_every_order

    now = time.monotonic()
    found = prove_every_order(problem, orders, now + _SEARCH_SHARE * (deadline - now))
    if found and found.verdict is not Verdict.UNDECIDED:
        yield found
        return
    singly.remark = found.detail if found else ""
    yield singly.so_far()
    if not (yield from singly.check(singly.rest(in_turn))):
        yield from singly.check(orders.spread(singly.next))


class _OneByOne:
    """Single orders. They refute a claim, and prove one only if it has no other orders."""

    def __init__(self, problem: Problem, orders: Orders) -> None:
        self._problem, self._orders = problem, orders
        self.next = orders.first  # All the orders before this are settled.
        self._proved: list[int] = []
        self.remark = self._obstacle = ""

    def rest(self, most: int | None) -> Iterator[int]:
        return islice(Orders(self.next, self._orders.stride, self._orders.last), most)

    def check(self, orders: Iterable[int]) -> Generator[Outcome, None, bool]:
        """Yield the outcome after each order, and return whether it is final."""
        for n in orders:
            try:
                outcome = decide_order(self._problem, n, proof=False)
            except TooLarge as limit:
                outcome = Outcome(Verdict.UNDECIDED, str(limit))
            if outcome and outcome.verdict is Verdict.UNDECIDED:
                if n == self._orders.first:  # Nothing else would say why no order is listed.
                    self._obstacle = f"the first order was not decided: {outcome.detail}"
                    yield self.so_far()
                break
            if outcome and outcome.verdict is Verdict.REFUTED:
                yield outcome
                return True
            self._proved += [n] if outcome else []
            self.next += self._orders.stride * (n == self.next)
            if self._orders.last is not None and self.next > self._orders.last:
                yield from self._exhausted()
                return True
            yield self.so_far()
        return False

    def so_far(self) -> Outcome:
        singly = f"proved one by one for n = {self._listed()}" if self._proved else ""
        neither = "found neither a proof for every n nor a counterexample"
        parts = [neither, self.remark, self._obstacle, singly]
        return Outcome(Verdict.UNDECIDED, "; ".join(filter(None, parts)))

    def _exhausted(self) -> Iterator[Outcome]:
        detail = f"the conditions allow only n = {self._listed()}, and each is proved by itself"
        proof = [paragraph(f"{detail[0].upper()}{detail[1:]}.")]
        yield Outcome(Verdict.PROVED, detail, proof=tuple(proof))
        for n in self._proved[:_PROOFS_SHOWN]:
            outcome = decide_order(self._problem, n)
            assert outcome
            proof += [paragraph(f"Order {n}."), *outcome.proof]
        if len(self._proved) > _PROOFS_SHOWN:
            proof.append(paragraph("The other orders go the same way: state one to see its proof."))
        yield Outcome(Verdict.PROVED, detail, proof=tuple(proof))

    def _listed(self) -> str:
        runs: list[list[int]] = []
        for n in self._proved:
            if runs and runs[-1][-1] + self._orders.stride == n:
                runs[-1].append(n)
            else:
                runs.append([n])
        shown = (
            run if len(run) < 5 else [run[0], run[1], "…", run[-1]] for run in runs[:_RUNS_SHOWN]
        )
        text = ", ".join(str(n) for run in shown for n in run)
        more = sum(map(len, runs[_RUNS_SHOWN:]))
        return f"{text} and {more} more up to {runs[-1][-1]}" if more else text

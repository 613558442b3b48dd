"""The search for a proof that covers every order."""

from taylorcert.parsing.problem import Problem
from taylorcert.prover.orders import Orders
from taylorcert.prover.outcome import Outcome


def prove_every_order(problem: Problem, orders: Orders, deadline: float) -> Outcome | None:
    """A verdict on all the orders by `deadline`, a time.monotonic(), or None if none is found."""
    return None

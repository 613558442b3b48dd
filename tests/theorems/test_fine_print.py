"""The trusted code at its edges: each case is one that a slip of one character would get wrong."""

import pytest
from sympy import Abs, Derivative, S, Tuple, exp, factorial, oo

from taylorcert.theorems import rules
from taylorcert.theorems.core import solver
from taylorcert.theorems.core.statements import LEADS, ProofError, Statement, eq, ge, gt, le, lt
from taylorcert.theorems.core.steps import Basis, Step, algebra
from taylorcert.theorems.core.terms import even0, f, n0, n1, odd, orders_from, s, t, x

n2 = orders_from(2)
LAST = x**n2 / factorial(n2)


def assumed(statement):
    return Step(statement, Basis.DEFINITION, "assumed")


@pytest.mark.parametrize(
    ("function", "end", "leading"),
    [
        (exp(x) - f(n2, x) - LAST * x / (n2 + 1), 0, LAST * x**2 / (n2 + 1) / (n2 + 2)),
        (f(odd, -x) + x**odd / factorial(odd), oo, odd * x**odd / factorial(odd) / x),
        (f(n2, x) - LAST * (1 + n2 / x), oo, n2 * (n2 - 1) * LAST / x**2),
        ((1 + x) ** n2 - 1 - n2 * x, 0, n2 * (n2 - 1) * x**2 / 2),
        (exp(x) - 1 - x - x**2 / 2 + x**3, 0, 7 * x**3 / 6),
        (exp(x / 2) * x**9 - exp(x), oo, -exp(x)),
    ],
)
def test_a_leading_term_is_exact(function, end, leading):
    coefficient, scale, _ = rules.series(function=function, end=end).statement.right
    assert algebra(eq(coefficient * scale, leading).when(gt(x, 0)))


@pytest.mark.parametrize(
    "function",
    [
        x**2 - 2 * x**n2,  # The two tie at n = 2.
        1 / (t**2 + x),  # At t = 0 the divisor starts with x.
    ],
)
def test_a_leading_term_must_lead_at_every_order_and_point(function):
    with pytest.raises(ProofError):
        rules.series(function=function, end=0)


@pytest.mark.parametrize(
    "goal",
    [
        eq((-1 - x) ** odd, -((1 + x) ** odd)),
        eq(factorial(n2 - 2) * n2 * (n2 - 1), factorial(n2)),
        eq((1 + exp(x / 2)) ** 2, 1 + 2 * exp(x / 2) + exp(x)),
    ],
)
def test_algebra_knows_an_identity(goal):
    assert algebra(goal)


@pytest.mark.parametrize(
    "goal",
    [
        le(x**n1, t**n1).when(le(x, t)),
        lt(x**n0, t**n0).when(gt(x, 0), lt(x, t)),
        ge(n0 * (n0 - 2), 0),
        ge(x**n0, 0),
    ],
)
def test_algebra_refuses_what_fails_in_one_corner(goal):
    with pytest.raises(ProofError):
        algebra(goal)


def test_a_question_that_z3_leaves_open_proves_nothing(monkeypatch):
    ask = solver._ask.__wrapped__
    monkeypatch.setattr(solver, "_ask", lambda question, work: ask(question, 1))
    with pytest.raises(ProofError, match="limit on work"):
        algebra(gt(x**3 * t, s**2 + 1).when(gt(x * s, 2), lt(t**2 + s**4, 3)))


@pytest.mark.parametrize(
    ("g", "rate"),
    [
        (1 + x, -Abs(x - 1)),
        (1 + Abs(x - 1), S.Zero),
    ],
)
def test_gronwall_needs_smooth_functions(g, rate):
    start = Statement(g, LEADS, Tuple(1, 1, 0))
    slope = ge(Derivative(g, x), rate * g).when(gt(x, 0))
    with pytest.raises(ProofError):
        rules.gronwall(*map(assumed, (start, gt(1, 0), slope)), rate=rate)


def test_gronwall_needs_a_rate_that_has_a_value():
    g = x - 1
    start, slope = Statement(g, LEADS, Tuple(1, x, oo)), le(Derivative(g, x), 1).when(gt(x, 0))
    with pytest.raises(ProofError, match="no value"):
        rules.gronwall(assumed(start), algebra(gt(1, 0)), algebra(slope), rate=1 / g)


def test_a_parity_may_not_hide_a_zero_divisor():
    goal = ge(1 / (1 + 1 / (1 + (-1) ** n0)), 0)
    halves = (assumed(goal.at({n0: each})) for each in (even0, odd))
    with pytest.raises(ProofError):
        rules.even_and_odd(*halves, goal=goal)

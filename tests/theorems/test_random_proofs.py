"""Random proofs from every rule. Whatever the core accepts is tried on numbers."""

import random
from collections import Counter
from contextlib import suppress

import pytest
from flint import arb, fmpq
from sympy import Abs, Add, Derivative, Integer, exp, factorial, log, oo

from taylorcert.balls.precision import working_precision
from taylorcert.theorems import rules
from taylorcert.theorems.catalogue import THEOREMS
from taylorcert.theorems.core.evaluate import counterexample, grid
from taylorcert.theorems.core.point import Point
from taylorcert.theorems.definitions import FIRST, RECURRENCE
from taylorcert.theorems.statements import (
    IS_C1,
    LEADS,
    SIGNS,
    TENDS,
    ProofError,
    compare,
    eq,
    ge,
    gt,
    le,
    lt,
)
from taylorcert.theorems.steps import algebra
from taylorcert.theorems.terms import (
    c,
    even0,
    even2,
    f,
    i,
    j,
    k,
    larger,
    logit,
    n0,
    n1,
    odd,
    orders_from,
    partial,
    s,
    t,
    total,
    x,
)


class Prover:
    """Each move tries to make a step. Most are refused."""

    def __init__(self, seed):
        self.pick = random.Random(seed).choice
        self.n = self.pick([n0, n1, even0, even2, odd])
        self.steps = [FIRST, RECURRENCE, THEOREMS["derivative"].step, THEOREMS["positivity"].step]

    def term(self, depth=2, leaves=(x, x, t, s)):
        if depth == 0:
            return self.pick([*leaves, *leaves, Integer(self.pick([0, 1, -1, 2]))])
        a, b = (self.term(self.pick(range(depth)), leaves) for _ in range(2))
        shapes = [
            lambda: a + b,
            lambda: a - b,
            lambda: a * b,
            lambda: a * b,
            lambda: a / b,
            lambda: a**2,
            lambda: a ** (self.n + self.pick([-1, 0, 1])),
            lambda: a / factorial(self.n + self.pick([0, 1])),
            lambda: self.pick([exp, exp, log, Abs])(a),
            lambda: larger(a, b),
            lambda: f(self.n, a),
            lambda: Derivative(a * b, self.pick([x, t, s])),
            lambda: total(a * logit(k)),
        ]
        return self.pick(shapes)()

    def nested(self):
        """A product of t and s, under derivatives and sums."""
        term = self.pick([t * s, t * s**2, exp(t) * s, t * logit(i)])
        for _ in range(self.pick([1, 2, 3])):
            inner = term * self.pick([1, x, t, s])
            wrappers = Derivative(inner, self.pick([x, t, s])), total(inner), partial(inner, i)
            term = self.pick([wrappers[0], *wrappers])
        return term

    def conditions(self):
        return [
            compare(self.term(self.pick([0, 0, 1])), self.pick(list(SIGNS)), self.term(0))
            for _ in range(self.pick([0, 0, 1, 2]))
        ]

    def strongest(self, left, right, *conditions, premises=()):
        for relation in "=<>≤≥":
            with suppress(ProofError):
                return algebra(compare(left, relation, right).when(*conditions), *premises)
        raise ProofError

    def algebra(self):
        premises = [self.pick(self.steps) for _ in range(self.pick([0, 1, 2]))]
        left = self.pick([self.term(), *(each.statement.left for each in premises)])
        return self.strongest(
            left, self.term(self.pick([0, 1])), *self.conditions(), premises=premises
        )

    def substitution(self):
        """The tempting mistake: what holds at one point is written in everywhere."""
        term = self.pick([self.term, self.nested, self.nested])()
        old, new = self.pick([(t, s), (t, x), (t, logit(i)), (t, Integer(0)), (logit(i), s)])
        with suppress(ValueError):  # SymPy will not differentiate by a number.
            return algebra(eq(term, term.xreplace({old: new})).when(eq(old, new)))
        raise ProofError

    def instance(self):
        step = self.pick(self.steps)
        variable = self.pick(sorted(step.statement.variables, key=str) or [x])
        return step.at({variable: self.pick([self.term(1), self.n, self.n + 1, self.n - 1, 0, j])})

    def induction(self):
        n = self.n
        goal = compare(
            self.pick([f(n, 0), f(n, 1), x**n, self.term()]), self.pick("=>≥"), self.term(0)
        )
        known = [FIRST.at({x: point}) for point in (0, 1)]
        first = [RECURRENCE.at({n1: m + 1, x: point}) for point in (0, 1) for m in range(n.first)]
        later = [RECURRENCE.at({n1: n + m + 1, x: point}) for point in (0, 1) for m in range(2)]
        base = algebra(goal.at({n: n.first}), *known, *first)
        step = algebra(goal.at({n: n + n.stride}).when(goal), *later)
        return rules.induction(base, step, goal=goal)

    def even_and_odd(self):
        goal = ge(self.pick([x, Abs(x), x**2, -1 + 0 * x]) ** n0 + self.term(0), self.term(0))
        halves = (algebra(goal.at({n0: orders_from(self.pick([0, 0, 2]) + m, 2)})) for m in (0, 1))
        return rules.even_and_odd(*halves, goal=goal)

    def cases(self):
        one = self.strongest(self.term(), 0, compare(x, self.pick("<≥="), self.term(0)))
        split = one.statement.given[0].negated()
        other = self.pick([split, split, compare(x, ">", split.right)])
        return rules.cases(one, algebra(one.statement.conclusion.when(other)))

    def contraposition(self):
        return rules.contraposition(self.pick(self.steps))

    def differentiation(self):
        term = self.term()
        return rules.differentiation(
            self.pick([algebra(eq(term, term.expand())), *self.steps[-3:]])
        )

    def ends(self):
        ends = (rules.leading_term(FIRST, RECURRENCE, n=self.n, end=end) for end in (-oo, oo))
        return list(ends)

    def leading_term(self):
        return self.pick(self.ends())

    def extreme_value(self):
        return rules.extreme_value(*self.ends(), n=self.n)

    def intermediate_value(self):
        return rules.intermediate_value(*self.ends(), n=self.n)

    def fermat(self):
        point, function = self.term(0), self.pick([x**2, (x - t) ** 2, Abs(x), self.term()])
        with suppress(ValueError):
            least = algebra(ge(function, function.xreplace({x: point})))
            return rules.fermat(least, point=point)
        raise ProofError

    def mean_value(self):
        function, variable = self.pick([self.term(), x * self.nested()]), self.pick([x, x, t])
        slope = self.strongest(Derivative(function, variable), 0, *self.conditions())
        span = self.pick([lt, le])(self.term(0), self.term(0))
        return rules.mean_value(slope, function=function, variable=variable, span=span)

    def gluing(self):
        power, point = self.pick([1, 2, 3]), self.pick([c, Integer(0)])
        function, piece = larger(x - point, 0) ** power, (x - point) ** power
        left = algebra(eq(function, 0).when(le(x, point)))
        right = algebra(eq(function, piece).when(ge(x, point)))
        return rules.gluing(left, right, algebra(eq(0, 0)), point=point)

    def half_line(self):
        """The leading term of a random g at one end, its sign, and some conditions on x."""
        n = self.n
        parts = [exp(x), exp(-x), exp(x / 2), f(n, x), f(n, -x), x**n / factorial(n), (1 + x) ** n]
        factors = [1, 1, -1, -1, 2, x, -x, n, n + 1 - x]
        g = sum(self.pick(parts) * self.pick(factors) for _ in range(self.pick([1, 2])))
        g += self.pick([0, 0, 1, -1, -x, -1 - x])
        start = rules.series(function=g, end=self.pick([0, oo]))
        bounds = self.pick([[], [], [lt(x, 2)], [gt(x, 2)], [compare(x, "≠", 1)]])
        return start, algebra(gt(start.statement.right[0], 0)), [gt(x, 0), *bounds]

    def series(self):
        return self.half_line()[0]

    def first_crossing(self):
        start, sign, conditions = self.half_line()
        g, known = start.statement.left, self.slopes()
        slope = compare(Derivative(g, x), self.pick("<>"), 0).when(*conditions, eq(g, 0))
        return rules.first_crossing(start, sign, algebra(slope, *known))

    def gronwall(self):
        start, sign, conditions = self.half_line()
        g, rate = start.statement.left, Integer(0) + self.pick([0, 1, -1, self.n / x, 1 / (x - 1)])
        slope = compare(Derivative(g, x), self.pick("≤≥"), rate * g).when(*conditions)
        return rules.gronwall(start, sign, algebra(slope, *self.slopes()), rate=rate)

    def slopes(self):
        difference = THEOREMS["critical-point"]["difference"]
        return [difference.at({n0: self.n, x: each}) for each in (x, -x)]

    def each_class(self):
        term = self.term(leaves=(logit(i), logit(i), logit(j), x))
        condition = self.pick([[], [], [gt(logit(i), 0)], [gt(x, 0)], [gt(logit(j), 0)]])
        return self.strongest(term, self.pick([0, 0, term + 1]), *condition)

    def termwise_sum(self):
        return rules.termwise_sum(self.each_class())

    def one_term(self):
        return rules.one_term(self.each_class())

    def chain_rule(self):
        term = self.term(leaves=(logit(i), logit(j), total(exp(logit(k)))))
        return rules.chain_rule(algebra(eq(term, term.expand())), by=self.pick([i, j]))


MOVES = [name for name in rules.__all__ if name != "RULES"]
MOVES += ["algebra", "substitution", "instance"] * 3


def assert_true_on_numbers(statement):
    if statement.relation == TENDS:
        limit, variable, end = statement.right
        for point in grid(statement):
            far = Point({**point.values, variable: fmpq(1000 if end > 0 else -1000)})
            assert far[statement.left] * (1 if limit > 0 else -1) > 100
    elif statement.relation == LEADS:
        coefficient, scale, end = statement.right
        for point in grid(eq(Add(*statement.variables - {x}), 0)):
            near = Point({**point.values, x: fmpq(1, 10**4) if end == 0 else fmpq(10**5)})
            with working_precision(1000):
                assert abs(arb(near[statement.left] / near[scale] / near[coefficient] - 1)) < 0.02
    elif statement.relation == IS_C1:
        for point in grid(statement):
            nearby = (point.values[x] + fmpq(side, 10**6) for side in (-1, 0, 1))
            a, b, d = (Point({**point.values, x: at})[statement.left] for at in nearby)
            assert abs(arb(a - 2 * b + d)) < 1e-9
    else:
        assert counterexample(statement) is None


def random_steps(seed, rounds):
    prover = Prover(seed)
    for move in MOVES * rounds:
        with suppress(ProofError):
            prover.steps.append(getattr(prover, move)())
            yield move, prover.steps[-1]


def test_no_random_proof_ends_in_a_falsehood():
    accepted = Counter()
    for seed in range(12):
        for move, step in random_steps(seed, rounds=3):
            accepted[move] += 1
            assert_true_on_numbers(step.statement)
    assert set(accepted) == set(MOVES)
    assert len(MOVES) - 9 == len(rules.RULES)


def test_no_random_series_has_a_false_leading_term():
    prover, accepted = Prover(0), 0
    for _ in range(100):
        inner = prover.pick([f(n1, x), f(n1, -x), (1 + x) ** n1, (2 + x**2) ** n1, exp(x)])
        outer = prover.pick([Derivative(inner, x), Derivative(x * inner, x), Abs(inner), inner**2])
        with suppress(ProofError):
            g = outer + prover.pick([1, 2 * inner, inner / x, exp(x)])
            assert_true_on_numbers(rules.series(function=g, end=prover.pick([0, oo])).statement)
            accepted += 1
    assert accepted > 20


def test_they_would_notice_a_substitution_under_a_derivative(monkeypatch):
    from taylorcert.theorems.core.decide import Facts

    deny = Facts.deny
    monkeypatch.setattr(Facts, "deny", lambda facts, goal: deny(facts, goal.at({t: s})))
    with pytest.raises(AssertionError):
        test_no_random_proof_ends_in_a_falsehood()

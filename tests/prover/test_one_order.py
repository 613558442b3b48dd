"""The decision procedure, against evaluation to 100 digits that shares no code with it."""

import json
import random
import re
from fractions import Fraction
from itertools import islice
from pathlib import Path

import mpmath
import pytest
from flint import fmpq

from taylorcert.balls.intervals import WHOLE_LINE
from taylorcert.balls.reals import Rational, compare
from taylorcert.parsing.problem import read_problem
from taylorcert.prover.one_order import Balance, analyse
from taylorcert.prover.orders import allowed_orders
from taylorcert.prover.verdicts import decide_order
from taylorcert.signs.exp_polynomials import X
from taylorcert.signs.line import Line
from taylorcert.signs.partition import Partition

CLAIMS = json.loads(Path(__file__).with_name("claims.json").read_text("utf-8"))
DIGITS = 100


def add(a, b):
    """The sum, which is 0 if all but the 40 guard digits cancel."""
    return (
        0 * a if abs(a + b) <= (abs(a) + abs(b)) * mpmath.mpf(10) ** (40 - mpmath.mp.dps) else a + b
    )


def evaluate(tree, x, n=None):
    """The value, or ZeroDivisionError. Only the tree comes from the code under test."""
    args = [evaluate(each, x, n) for each in tree.args if tree.op != "diff"]
    match tree.op:
        case "number":
            return mpmath.mpf(int(tree.value.p)) / int(tree.value.q)
        case "x" | "n":
            return x if tree.op == "x" else mpmath.mpf(n)
        case "+" | "-":
            return add(args[0], args[1] if tree.op == "+" else -args[1])
        case "*":
            return args[0] * args[1]
        case "/":
            return args[0] / args[1]
        case "^":
            return args[0] ** int(args[1])
        case "neg":
            return -args[0]
        case "abs":
            return abs(args[0])
        case "f":
            if args[0] < 0:
                raise ZeroDivisionError
            terms = [args[1] ** k / mpmath.factorial(k) for k in range(int(args[0]) + 1)]
            return add(terms[0], mpmath.fsum(terms[1:]))
        case "diff":
            evaluate(tree.args[0], x, n)
            times = int(tree.args[1].value)
            return mpmath.chop(mpmath.diff(lambda t: evaluate(tree.args[0], t, n), x, times), 1e-60)
    return getattr(mpmath, tree.op)(*args)


def sign(comparison, x, n=None):
    """Of left - right at a rational, or None where it has no value."""
    with mpmath.workdps(DIGITS + 40):
        x = mpmath.mpf(int(x.numerator)) / int(x.denominator)
        try:
            left, right = (evaluate(side, x, n) for side in comparison[::2])
        except ZeroDivisionError:
            return None
        return int(mpmath.sign(add(left, -right)))


def holds(comparisons, x, n=None):
    allowed = {"<": [-1], "<=": [-1, 0], "=": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}
    return all(sign(each, x, n) in allowed[each.relation] for each in comparisons)


POINTS = [Fraction(k, 7) for k in range(-40, 41, 3)] + [*map(Fraction, (0, 1, -1, 2, 20, -20))]


def check_against_numbers(problem, outcome, n=None):
    if outcome.verdict == "proved":
        met = [x for x in POINTS if holds(problem.conditions, x, n)]
        assert all(holds(problem.claim, x, n) for x in met)
    elif "irrational" not in outcome.detail:
        x = Fraction(outcome.counterexample["x"])
        assert holds(problem.conditions, x, n)
        assert not holds(problem.claim, x, n)


@pytest.mark.parametrize("case", CLAIMS, ids=lambda case: f"{case['claim'][:40]} {case['given']}")
def test_known_claims(case):
    problem = read_problem(case["claim"], case["given"])
    orders = (
        islice(allowed_orders(problem), 4 if case["holds"] else 120)
        if case["all_orders"]
        else [None]
    )
    for n in orders:
        outcome = decide_order(problem, n)
        if n is None or n < 6 or outcome.verdict == "refuted":
            check_against_numbers(problem, outcome, n)
        if outcome.verdict == "refuted":
            break
    assert outcome.verdict == ("proved" if case["holds"] else "refuted")


def random_expression(generator, depth):
    if depth == 0:
        rate = generator.choice(["x", "-x", "2*x", "x/2", "abs(x)", "-abs(x)"])
        function = generator.choice(["exp", "exp", "sinh", "cosh", "tanh"])
        taylor = f"f({generator.randint(1, 5)}, {generator.choice(['x', '-x', '1 - x'])})"
        return generator.choice(
            ["x", "x", "1", "2", "(x - 1)", f"{function}({rate})", taylor, "exp(x)"]
        )
    shape = generator.choice(
        ["({} + {})", "({} - {})", "({} - {})", "({}*{})", "({}/{})", "abs({} - {})", "({} - {})^2"]
    )
    return shape.format(*(random_expression(generator, generator.randrange(depth)) for _ in "ab"))


def random_problem(seed, depth=3):
    generator = random.Random(seed)
    left, right, bound = (random_expression(generator, d) for d in (depth, depth - 1, 1))
    relation = generator.choice(["<", "<=", ">", ">=", "!=", "="])
    given = generator.choice(["", "x >= 0", "-1 < x <= 2", f"{bound} >= 1", f"{bound} != 0"])
    return read_problem(f"{left} {relation} {right}", given)


def check_every_cell(problem):
    analysis = analyse(problem)
    if analysis is None:
        assert not any(holds(problem.conditions, x) for x in POINTS)
        return
    cells = list(analysis.balances[0])

    def table_at(x):
        point = Rational(fmpq(x.numerator, x.denominator))
        if point not in analysis.line.interval:
            return None
        for cell, balance in cells:
            high = analysis.line.exactly(cell.high)
            if compare(point, high) < 0 or (cell.is_point and compare(point, high) == 0):
                return balance
        raise AssertionError("the cells cover the interval")

    samples = [cell.sample().exact for cell, _ in cells if not cell.is_point]
    for x in POINTS + [Fraction(int(x.p), int(x.q)) for x in samples if abs(x) <= 20]:
        balance = table_at(x)
        assert (balance is not None) == holds(problem.conditions, x), (str(problem), x)
        if balance is not None:
            expected = balance.sign if isinstance(balance, Balance) else None
            assert sign(problem.claim[0], x) == expected, (str(problem), x)
    outcome = decide_order(problem)
    assert (outcome.verdict == "proved") == analysis.holds


@pytest.mark.parametrize("seed", range(120))
def test_every_sign_of_a_random_claim(seed):
    check_every_cell(random_problem(seed))


@pytest.mark.parametrize(
    ("claim", "given", "x"),
    [
        # The same irrational point, reached in two ways.
        ("exp(x) > 2", "exp(2*x) > 4", None),
        ("exp(x) > 2", "exp(2*x) >= 4", "0.693147180559945309417232121458"),
        ("exp(x) <= 2 + x", "(exp(x) - 2 - x)*(1 + x^2) <= 0", None),
        ("x^4 >= 4", "x^2 >= 2", None),
        ("x^4 > 4", "x^3 >= 2*x, x > 0", "1.41421356237309504880168872421"),
        ("1/(exp(x) - 3) != 0", "sinh(x) != 4/3", None),
        # A rational point that only a root of higher degree names.
        ("(3*x - 1)^2*(x^2 - 2)^2 > 0", "", "1/3"),
        # Far out, and very near.
        ("exp(x/1000) > x^10", "x > 120000", None),
        ("exp(x) < 10^300*x", "x > 1", "1000"),
        ("exp(-x) + 10^6 > x", "x <= 10^6", None),
        ("exp(x) - f(200, x) < 2*x^201/201!", "0 < x <= 1", None),
        ("exp(x) >= 1 + x + 1e-300*x", "x >= 0", r"\de-30\d"),
        ("tanh(x) < 1 - 1e-1000", "", "10000"),
        # Corners.
        ("diff(x*abs(x), x) = 2*abs(x)", "", None),
        ("diff(x*abs(x), x, 2) != 0", "", "0"),
        ("diff(abs(x), x) = 1", "x >= 0", "0"),
        ("diff(abs(x), x) = 1", "x > 0", None),
        ("diff(abs(exp(x) - 2)^3, x, 2) > -10", "", None),
        # No value.
        ("x/x = 1", "", "0"),
        ("0*(1/(x - 2)) = 0", "", "2"),
        ("x^0 = 1", "", None),
        ("1/(abs(x) - x) > 0", "x < 0", None),
        ("1/(abs(x) - x) > 0", "x < 5", "0"),
        ("x > 0", "1/x >= 0", None),
        ("exp(x) = 1", "x = 0", None),
        ("2^10 > 10^3", "", None),
    ],
)
def test_edge_cases(claim, given, x):
    outcome = decide_order(read_problem(claim, given))
    assert outcome.verdict == ("proved" if x is None else "refuted")
    assert x is None or re.fullmatch(x, outcome.counterexample["x"])


def test_a_counterexample_that_does_not_stand_is_never_reported(monkeypatch):
    monkeypatch.setattr("taylorcert.prover.verdicts.simplest_point", lambda c: (c[0], Rational(0)))
    with pytest.raises(AssertionError, match="does not stand"):
        decide_order(read_problem("exp(x) < 2"))


@pytest.mark.parametrize("u", ["x^2", "exp(x)"])
def test_close_zeros_of_functions_with_a_common_factor_are_told_apart(u):
    two, nearly, three, five = (f"({u} - {c})" for c in ("2", "2 - 1e-200", "3", "5"))
    apart = read_problem(f"{two}*{three} != 0", f"{nearly}*{three} = 0, {u} < 2.5")
    assert decide_order(apart, proof=False).verdict == "proved"
    # Here both zeros belong to the common factor, and the conditions keep only the second.
    second = f"{two}*{nearly}*{five} = 0, {two}*{three} < 0"
    for relation, verdict in (("=", "proved"), ("!=", "refuted")):
        problem = read_problem(f"{two}*{nearly}*{three} {relation} 0", second)
        assert decide_order(problem, proof=False).verdict == verdict


def test_two_close_zeros_of_a_common_factor_stay_two():
    line, pair = Line(WHOLE_LINE, fmpq(1)), (X**2 - 2) * (X**2 - 2 - fmpq(1, 10**200))
    first, second = (line.signs(pair * (X**2 - c)).points for c in (3, 5))
    alone = [Partition([p[0], p[i], p[-1]], [0] * 5) for p, i in ((first, 4), (second, 5))]
    assert len(line.overlay(alone).points) == 4

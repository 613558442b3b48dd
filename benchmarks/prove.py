"""`prove` beside SymPy's `solveset` and cvc5, on the claims of tests/prover/claims.json.

The peers take one order at a time, so they get the claims without n. Each runs in a forked
process, which is ended after PEER_SECONDS. `--seconds 10` gives them longer.
"""

import argparse
import json
import multiprocessing
import statistics
import time
from pathlib import Path

import cvc5.pythonic as cvc5
import sympy
from harness import duration, print_table, summarise

import taylorcert as tc
from taylorcert.parsing.printing import text_of
from taylorcert.parsing.problem import read_problem

CLAIMS = json.loads((Path(__file__).parents[1] / "tests/prover/claims.json").read_text("utf-8"))
PEER_SECONDS = 0.25
OUR_SECONDS = 3
RUNS = 3  # An answer to a claim without n is timed by the best of so many.

X = sympy.Symbol("x", real=True)


def taylor(order, argument):
    return sum(argument**k / sympy.factorial(k) for k in range(order + 1))


def relations(comparisons):
    def side(tree):  # The text is our own echo of our own claims.
        return sympy.sympify(text_of(tree), {"x": X, "f": taylor}, rational=True)

    return [
        sympy.Rel(side(left), side(right), "==" if sign == "=" else sign, evaluate=False)
        for left, sign, right in comparisons
    ]


def by_sympy(claim, conditions):
    domain = sympy.S.Reals
    for each in conditions:
        domain &= sympy.solveset(each, X, sympy.S.Reals)
    empty = [sympy.solveset(each.negated, X, domain).is_empty for each in claim]
    return False if False in empty else None if None in empty else True


def by_cvc5(claim, conditions):
    def term(e):
        if e.is_Rational:
            return cvc5.Q(e.p, e.q)
        if e.is_Symbol:
            return cvc5.Real("x")
        if e.is_Pow:
            power = term(e.base) ** abs(int(e.exp))
            return power if e.exp > 0 else 1 / power
        if e.func in (sympy.sinh, sympy.cosh, sympy.tanh):
            return term(e.rewrite(sympy.exp))
        args = [term(each) for each in e.args]
        if e.is_Relational:
            a, b = args
            return {"<": a < b, "<=": a <= b, "==": a == b, "!=": a != b, ">=": a >= b, ">": a > b}[
                e.rel_op
            ]
        return {
            sympy.Add: cvc5.Sum,
            sympy.Mul: cvc5.Product,
            sympy.exp: cvc5.Exponential,
            sympy.Abs: lambda a: cvc5.If(a >= 0, a, -a),
            sympy.sign: lambda a: cvc5.If(a >= 0, cvc5.Q(1, 1), cvc5.Q(-1, 1)),
        }[e.func](*args)

    solver = cvc5.Solver()
    solver.add(*map(term, conditions), cvc5.Not(cvc5.And(True, *map(term, claim))))
    return {"unsat": True, "sat": False}.get(str(solver.check()))


def peer(solve, case, seconds):
    """Whether the peer says that the claim holds (None for no answer), and its seconds."""
    problem = read_problem(case["claim"], case["given"])
    stated = relations(problem.claim), relations(problem.conditions)

    def run():
        while True:
            sympy.core.cache.clear_cache()
            start = time.perf_counter()
            try:
                answer = solve(*stated)
            except (NotImplementedError, TypeError, ValueError):  # SymPy's ways of giving up.
                answer = None
            sender.send((answer, time.perf_counter() - start))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    results = [receiver.recv() if receiver.poll(seconds) else (None, seconds)]
    while results[0][0] is not None and len(results) < RUNS:
        results.append(receiver.recv())
    process.kill()
    process.join()
    return min(results, key=lambda result: result[1])


def ours(case):
    results = []
    for _ in range(1 if case["all_orders"] else RUNS):
        start = time.perf_counter()
        verdict = tc.prove(case["claim"], case["given"], timeout=OUR_SECONDS).verdict
        answer = {"proved": True, "refuted": False}.get(verdict)
        results.append((answer, time.perf_counter() - start))
    return min(results, key=lambda result: result[1])


def row(name, cases, results, our_results=None):
    answered = [i for i, (answer, _) in enumerate(results) if answer is not None]
    right = [i for i in answered if results[i][0] == cases[i]["holds"]]
    cells = [name, f"{len(right)} of {len(cases)}", len(answered) - len(right)]
    if not right:
        return [*cells, ""]
    cells.append(duration(statistics.median(results[i][1] for i in right)))
    if not our_results:
        return cells
    ratios = [results[i][1] / our_results[i][1] for i in right]
    summarise("`prove`, where the peer answers", name, ratios)
    return cells


def main(seconds):
    # Imports and first calls are paid here, before any clock starts, for all three.
    tc.prove("f(n, x) > 0", "even n")
    for solve in (by_sympy, by_cvc5):
        solve([sympy.exp(X) > 1], [X > 0])
    header = ["solver", "decided rightly", "wrongly", "median time"]
    single = [case for case in CLAIMS if not case["all_orders"]]
    mine = [ours(case) for case in single]
    rows = [row("taylorcert", single, mine)]
    for name, solve in (("SymPy `solveset`", by_sympy), ("cvc5", by_cvc5)):
        rows.append(row(name, single, [peer(solve, case, seconds) for case in single], mine))
    print_table(f"Claims without n, with {seconds:g} s for each peer", header, rows)
    rows = []
    for name in ("reference", "further"):
        cases = [case for case in CLAIMS if case["all_orders"] and case["set"] == name]
        rows.append(row(f"the {name} claims", cases, [*map(ours, cases)]))
    print_table(f"Claims with n, with {OUR_SECONDS} s for each", ["set", *header[1:]], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=PEER_SECONDS)
    main(parser.parse_args().seconds)

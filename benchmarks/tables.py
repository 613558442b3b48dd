"""Certified minima beside PARI/GP, SymPy and mpmath, and the whole commands. Needs `gp`."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import mpmath
import sympy
from harness import TAYLORCERT, best_process, best_times, duration, print_table, ratio, summarise

import taylorcert as tc
from taylorcert.minima.guess import asymptote

# PARI gets the integer polynomial for nothing, and is asked for the minimiser alone.
_GP = """default(realprecision, {digits});
ps = [sum(k = 0, n - 1, (n-1)!/k! * x^k) | n <- {orders}];
t = getwalltime(); runs = 0;
until(getwalltime() - t > 300, rs = [polrootsreal(p)[1] | p <- ps]; runs++);
printf("%.9f %.12f", (getwalltime() - t) / 1000 / runs, rs[#rs])"""


def pari(orders, digits):
    script = _GP.format(orders=list(orders), digits=digits)
    command = ["gp", "-q", "-f", "-s", "4G"]
    done = subprocess.run(command, input=script, capture_output=True, text=True, check=True)
    seconds, root = map(float, done.stdout.split())
    assert abs(root - float(tc.minimum(orders[-1]).x_star)) < 1e-9
    return seconds


def by_mpmath(n, digits):
    with mpmath.workdps(digits + n // 4):  # The terms cancel.
        coefficients = [1 / mpmath.factorial(k) for k in reversed(range(n))]
        guess = -mpmath.mpf(asymptote(n))
        return mpmath.findroot(lambda x: mpmath.polyval(coefficients, x), guess, verify=False)


def by_sympy(n, digits):
    sympy.CRootOf.clear_cache()
    return sympy.real_roots(tc.taylor_polynomial(n - 1))[0].evalf(digits)


def minima():
    def row(n, digits):
        peers = {
            "PARI": n <= 2000 and (lambda: pari([n], digits)),
            "SymPy": n <= 200 and digits <= 50 and (lambda: once(by_sympy)),
            "mpmath": n <= 2000 and digits <= 10_000 and (lambda: once(by_mpmath)),
        }

        def once(function):
            return best_times(lambda: function(n, digits), rounds=1)[0]

        (ours,) = best_times(lambda: tc.minimum(n, digits))
        times = [run and run() for run in peers.values()]
        gains.extend([times[0] / ours] if times[0] else [])
        shown = [duration(each) if each else "" for each in times]
        return (
            f"{n:,}",
            f"{digits:,}",
            duration(ours),
            *shown,
            ratio(times[0] / ours) if times[0] else "",
        )

    gains = []
    cases = [(n, 50) for n in (8, 200, 1000, 10**18)] + [(20, 1000), (20, 100_000), (1000, 10_000)]
    header = ["n", "digits", "ours", "PARI", "SymPy", "mpmath, uncertified", "PARI ÷ ours"]
    print_table("One minimum, in process", header, (row(*case) for case in cases))
    summarise("one certified minimum", "PARI/GP", gains)


def whole_tables():
    peer = pari(range(2, 501, 2), 50)
    (ours,) = best_times(lambda: tc.table("2..500").render("json"))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.json")
        path.write_text(tc.table("2..500").render("json"))
        checking, _ = best_process(TAYLORCERT, "check", path)
    rows = [
        [label, duration(time), duration(peer), ratio(peer / time)]
        for label, time in (
            ("computing it, in process", ours),
            ("`check`, whole process", checking),
        )
    ]
    print_table(
        "The table 2..500 at 50 digits", ["work", "ours", "PARI computing it", "PARI ÷ ours"], rows
    )
    summarise("the table of orders 2 to 500", "PARI/GP", [peer / ours])


def commands():
    bare, _ = best_process(sys.executable, "-c", "import sympy")
    with tempfile.TemporaryDirectory() as folder:
        lines = [
            "table",
            "table --orders 2..200000 --format json",
            "verify",
            "verify --orders 2..400",
            "check proofs/minima.json",
            "table --orders 2..2000 -o DIR/2..2000.json",
            "check DIR/2..2000.json",
            "report -o DIR",
            "verify float-error",
            "prove 'f(6, x) > x/9'",
            "prove 'f(60, x)*f(60, -x) >= 1'",
            "prove 'f(n + 1, x) > f(n, x)' --for 'x > 0'",
            "order --tolerance 1e-3 --classes 4096",
            "order --tolerance 1e-30 --on -400 400",
            "fit --on -3 0 --degree 4",
            "fit --on -30 0 --degree 32 --dtype float64",
            "code --order 64 --anchor",
        ]
        rows = [["`python -c 'import sympy'`", duration(bare), "", ""]]
        for line in lines:
            seconds, memory = best_process(TAYLORCERT, *shlex.split(line.replace("DIR", folder)))
            rows.append([f"`{line}`", duration(seconds), ratio(seconds / bare), f"{memory:.0f} MB"])
    print_table("Whole commands", ["command", "time", "÷ `import sympy`", "peak memory"], rows)


if __name__ == "__main__":
    minima()
    whole_tables()
    commands()

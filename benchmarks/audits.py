"""The audits beside Sollya's `supnorm` and a plain NumPy sweep. Needs `sollya`."""

import json
import subprocess
import sys
from fractions import Fraction
from math import factorial
from pathlib import Path

import numpy as np
from harness import TAYLORCERT, best_process, best_times, duration, print_table, ratio, run_process

from taylorcert import audit
from taylorcert.audit.poly.approximation import Approximation
from taylorcert.parsing.coefficients import read_polynomial
from taylorcert.parsing.interval import read_interval
from taylorcert.signs.functions import exponential

PUBLISHED = Path(__file__).parents[1] / "tests" / "audit" / "published_polynomials.json"


def sollya(coefficients, on, target):
    """The best seconds of `supnorm` to 12 digits, and its upper bound."""
    p = " + ".join(f"({c})*x^{k}" for k, c in enumerate(coefficients))
    function = "exp(x)" if target == "exp" else "exp(x*log(2))"
    script = f"""verbosity = 0!; roundingwarnings = off!; p = horner({p}); d = [{on[0]};{on[1]}];
        for i from 1 to 15 do time(r = supnorm(p, {function}, d, relative, 2^-40)); sup(r); quit;"""
    done = subprocess.run(["sollya"], input=script, capture_output=True, text=True, check=True)
    *times, bound = map(float, done.stdout.split())
    return min(times), bound


def polynomial_cases():
    for case in json.loads(PUBLISHED.read_text())["polynomials"]:
        yield case["name"], case["poly"], case["on"], case["approximates"]
    for degree in (11, 24, 50):
        terms = (float(Fraction(1, factorial(k))).hex() for k in range(degree + 1))
        yield "Taylor in float64", ", ".join(terms), ("-2", "3"), "exp"


def polynomials():
    def row(name, text, on, target):
        p, interval = read_polynomial(text), read_interval(*on)

        def bound():
            return Approximation(p, exponential(target), interval).relative_error()

        peer, theirs = sollya(p.coeffs(), on, target)
        assert abs(theirs / float(bound().value) - 1) < 1e-9
        times = best_times(bound, lambda: audit.polynomial(text, on, approximates=target))
        return name, p.degree(), *map(duration, (*times, peer)), *(ratio(peer / t) for t in times)

    header = (
        "polynomial,degree,our bound,our whole audit,Sollya's bound,Sollya ÷ bound,Sollya ÷ audit"
    )
    rows = (row(*case) for case in polynomial_cases())
    print_table("The relative error of a polynomial", header.split(","), rows)


def plain_sweep(chunk=2**16):
    """The worst error of np.exp over all float32, as one would first write it."""
    worst = 0.0
    with np.errstate(all="ignore"):
        for start in range(0, 2**32, chunk):
            x = np.arange(start, start + chunk, dtype=np.uint32).view(np.float32)
            true = np.exp(x.astype(np.float64))
            error = np.abs(np.exp(x) - true) / np.spacing(true.astype(np.float32))
            worst = max(worst, np.max(error, where=np.isfinite(error), initial=0))
    return worst


def sweeps():
    peer = run_process(sys.executable, __file__, "--plain-sweep")
    command = TAYLORCERT, "audit", "exp", "numpy:exp", "--dtype", "float32"
    runs = {
        "plain chunked NumPy, one thread": peer,
        "`audit exp`, one thread": run_process(*command, "--threads", 1),
        "`audit exp`": run_process(*command),
    }
    rows = [[k, duration(t), f"{mb:.0f} MB", ratio(peer[0] / t)] for k, (t, mb) in runs.items()]
    print_table(
        "Every float32 through `numpy:exp`", ["sweep", "time", "peak memory", "plain ÷ this"], rows
    )


def commands():
    def row(line):
        seconds, memory = best_process(TAYLORCERT, "audit", *line.split())
        return f"`audit {line}`", duration(seconds), f"{memory:.0f} MB"

    lines = [
        "poly 1,1,1/2 --on -1 0 --approximates exp",
        "poly (1+x/256)^256 --on -600 0 --approximates exp",
        "poly 1,1,1/2,1/6 --on -1 0 --dtype float32",
        "exp numpy:exp --dtype float16",
        "exp numpy:exp --dtype float64",
        "softmax scipy.special:softmax",
        "softmax torch:softmax",
        "softmax jax.nn:softmax",
        "softmax taylorcert:taylor_softmax --order 8",
    ]
    print_table("Whole audit commands", ["command", "time", "peak memory"], map(row, lines))


if __name__ == "__main__":
    for part in [plain_sweep] if "--plain-sweep" in sys.argv else [polynomials, sweeps, commands]:
        part()

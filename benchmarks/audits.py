"""The audits beside Sollya's `supnorm` and plain sweeps. Needs `sollya` and `cc`."""

import json
import subprocess
import time
from fractions import Fraction
from math import factorial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import (
    TAYLORCERT,
    best_process,
    best_times,
    duration,
    print_table,
    ratio,
    run_process,
    summarise,
)

from taylorcert import audit
from taylorcert.audit.poly.approximation import Approximation
from taylorcert.parsing.coefficients import read_polynomial
from taylorcert.parsing.interval import read_interval
from taylorcert.signs.functions import exponential

PUBLISHED = Path(__file__).parents[1] / "tests" / "audit" / "published_polynomials.json"
STRIDE = 16  # A plain sweep of every float would take most of a minute.
PLAIN_C = r"""
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
float routine(float x) { return expf(x); }
#ifdef STRIDE
int main(void) {
    double worst = 0;
    for (uint64_t start = 0; start < 1ull << 32; start += 65536 * STRIDE)
        for (uint32_t i = 0; i < 65536; i++) {
            uint32_t bits = start + i;
            float x;
            memcpy(&x, &bits, 4);
            double value = exp(x);
            float near = value;
            double error = fabs(routine(x) - value) / (nextafterf(near, INFINITY) - near);
            if (isfinite(error) && error > worst) worst = error;
        }
    printf("%g\n", worst);
}
#endif
"""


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
        gains.append(peer / times[0])
        return name, p.degree(), *map(duration, (*times, peer)), *(ratio(peer / t) for t in times)

    header = (
        "polynomial,degree,our bound,our whole audit,Sollya's bound,Sollya ÷ bound,Sollya ÷ audit"
    )
    gains = []
    rows = (row(*case) for case in polynomial_cases())
    print_table("The relative error of a polynomial", header.split(","), rows)
    summarise("a polynomial's certified error bound", "Sollya", gains)


def plain_sweep(chunk=2**16):
    """The worst error of np.exp in float32, as one would first write it."""
    worst = 0.0
    with np.errstate(all="ignore"):
        for start in range(0, 2**32, chunk * STRIDE):
            x = np.arange(start, start + chunk, dtype=np.uint32).view(np.float32)
            true = np.exp(x.astype(np.float64))
            error = np.abs(np.exp(x) - true) / np.spacing(true.astype(np.float32))
            worst = max(worst, np.max(error, where=np.isfinite(error), initial=0))
    return worst


def sweeps():
    def ours(target, *options):
        return run_process(TAYLORCERT, "audit", "exp", target, "--dtype", "float32", *options)[0]

    start = time.perf_counter()
    plain_sweep()
    numpy = (time.perf_counter() - start) * STRIDE
    with TemporaryDirectory() as folder:
        source, program = Path(folder, "plain.c"), Path(folder, "plain")
        source.write_text(PLAIN_C)
        subprocess.run(
            ["cc", "-O2", source, f"-DSTRIDE={STRIDE}", "-lm", "-o", program], check=True
        )
        c = run_process(program)[0] * STRIDE
        runs = [
            ("`numpy:exp`, one process", ours("numpy:exp", "--threads", 1), numpy),
            ("`numpy:exp`", ours("numpy:exp"), numpy),
            ("libm's `expf`, from a C file", ours(f"{source}:routine"), c),
        ]
    rows = [[name, duration(t), duration(peer), ratio(peer / t)] for name, t, peer in runs]
    header = ["subject", "`audit exp`", "a plain loop in its language", "plain ÷ audit"]
    print_table("Every float32 through an exp routine", header, rows)
    print(
        f"\nThe plain loops use one core, and are timed on every {STRIDE}th chunk of 65,536 floats."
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
    polynomials()
    sweeps()
    commands()

"""`fit` beside Sollya's `fpminimax` and `supnorm`, on random problems. Needs `sollya`.

python benchmarks/fit.py [SEED [COUNT [LEAST_DEGREE GREATEST_DEGREE]]]
"""

import random
import subprocess
import sys
import time
from fractions import Fraction
from statistics import geometric_mean, mean, median
from typing import NamedTuple

from harness import duration, print_table, ratio, summarise

import taylorcert as tc
from taylorcert import audit
from taylorcert.exact.floats import FORMATS

SOLLYA_FORMATS = {"bfloat16": "8", "float16": "HP", "float32": "SG", "float64": "D"}
WIDTHS = (0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 8, 12)


class Run(NamedTuple):
    seconds: float | None
    error: float | None  # None for a polynomial that is not positive, monotone and representable.


def problems(seed, count, least, greatest):
    rng = random.Random(seed)
    for index in range(count):
        width = rng.choice(WIDTHS)
        low = rng.choice([-width, -width / 2, 0, round(16 * rng.uniform(-width - 1, 1)) / 16])
        yield {
            "on": (low, low + width),
            "degree": rng.randint(least, greatest),
            "approximates": rng.choice(["exp", "exp2"]),
            "dtype": list(SOLLYA_FORMATS)[index % 4],
            "absolute": rng.random() < 0.25,
        }


def ours(problem):
    start = time.perf_counter()
    report = tc.fit(**problem)
    return Run(time.perf_counter() - start, float(report.error.upper))


def sollya(on, degree, approximates, dtype, absolute):
    """Both sides are timed once, inside their process, after a smaller problem has warmed it."""
    f = "exp(x)" if approximates == "exp" else "2^x"
    mode, formats = "absolute" if absolute else "relative", f"[|{SOLLYA_FORMATS[dtype]}...|]"
    script = f"""verbosity = 0!; roundingwarnings = off!; display = dyadic!; d = [{on[0]};{on[1]}];
        r = supnorm(fpminimax({f}, 1, [|D...|], [0;1]), {f}, [0;1], relative, 2^-40);
        time(p = fpminimax({f}, {degree}, {formats}, d, {mode}))
            + time(r = supnorm(p, {f}, d, {mode}, 2^-40));
        for i from 0 to {degree} do coeff(p, i); quit;"""
    try:
        done = subprocess.run(["sollya"], input=script, capture_output=True, text=True, timeout=3)
        seconds, *coefficients = map(dyadic, done.stdout.split())
    except (subprocess.TimeoutExpired, ValueError):
        return Run(None, None)
    report = audit.polynomial(coefficients, on, approximates=approximates, insist=True)
    is_valid = report.ok and all(FORMATS[dtype].round(c) == c for c in coefficients)
    error = report.absolute_error if absolute else report.relative_error
    return Run(float(seconds), float(error.upper) if is_valid else None)


def dyadic(text):
    mantissa, _, exponent = text.partition("b")
    return int(mantissa) * Fraction(2) ** int(exponent or 0)


def row(name, pairs):
    gains = [peer.error / own.error for own, peer in pairs if peer.error]
    timed = [(own.seconds, peer.seconds) for own, peer in pairs if peer.seconds]
    own_mean, peer_mean = map(mean, zip(*timed, strict=True))
    return [
        name,
        len(pairs),
        len(gains),
        sum(gain < 1 - 1e-11 for gain in gains),
        ratio(geometric_mean(gains)) if gains else "",
        duration(own_mean),
        duration(peer_mean),
        ratio(peer_mean / own_mean),
        ratio(median(peer / own for own, peer in timed)),
        duration(max(own.seconds for own, _ in pairs)),
    ]


def main(seed=0, count=160, least=2, greatest=7):
    tc.fit(on=(0, 1), degree=1)
    results = {dtype: [] for dtype in SOLLYA_FORMATS}
    for problem in problems(seed, count, least, greatest):
        own, peer = ours(problem), sollya(**problem)
        results[problem["dtype"]].append((own, peer))
        if peer.error and own.error > peer.error * (1 + 1e-11):
            print(f"worse on {problem}: {own.error:.6g} against {peer.error:.6g}", file=sys.stderr)
    results["all"] = [pair for pairs in results.values() for pair in pairs]
    header = (
        "dtype,problems,Sollya's is valid,ours is worse,its error ÷ ours,our mean time,"
        "its mean time,its ÷ ours,the same in the median,our longest"
    )
    title = f"Fits of degree {least} to {greatest}, beside `fpminimax` plus `supnorm`"
    print_table(title, header.split(","), (row(*each) for each in results.items()))
    timed = [(own.seconds, peer.seconds) for own, peer in results["all"] if peer.seconds]
    own_total, peer_total = map(sum, zip(*timed, strict=True))
    summarise(f"`fit` to degree {greatest}, total time", "Sollya", [peer_total / own_total])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Sweep emitted C over every float32, with and without FMA, for docs/generated-code.md.

    python scripts/sweep_emitted.py exp2:3 exp:5     `audit exp` on fits of these degrees
    python scripts/sweep_emitted.py 8 16             the monotone taylor_exp of these orders

With no argument it does what the page reports, which takes some minutes.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import taylorcert as tc
from taylorcert import audit
from taylorcert.emitting import fitted, taylor
from taylorcert.emitting.output import HEADER

INTERVALS = {"exp2": (0, 1), "exp": ("-log(2)/2", "log(2)/2")}
FLAGS = {
    "no": "-O3 -march=native -ffp-contract=off",
    "yes": "-O3 -march=native -ffp-contract=fast -fno-trapping-math",
}

# `audit exp` would spend most of its time on the distance from exp, which is not the question here.
COUNT_FAULTS = r"""
#include <stdio.h>
int main(void)
{
    static float y[4097] = {0};
    const int64_t infinity = 0x7f800000;
    long faults = 0;
    for (int64_t start = -infinity - 1; start <= infinity; start += 4096) {
        const int count = infinity - start < 4096 ? (int)(infinity - start) + 1 : 4096;
        int found = 0;
        for (int i = 0; i < count; i++) {
            const int32_t place = (int32_t)start + i, bits = place < 0 ? place ^ INT32_MAX : place;
            float x;
            memcpy(&x, &bits, sizeof x);
            y[i + 1] = taylorcert_taylor_exp(x);
        }
        for (int i = 0; i < count; i++) {
            found += !((y[i + 1] >= y[i]) & (y[i + 1] > 0));
        }
        faults += found;
        y[0] = y[count];
    }
    printf("%ld", faults);
}
"""


def faults(header, flags, folder):
    """How many results, from -inf to inf, are NaN, not positive, or below the one before."""
    command = ["cc", *flags.split(), "-x", "c", "-", "-o", folder / "count", "-lm"]
    subprocess.run(command, input=header + COUNT_FAULTS, text=True, check=True)
    return int(subprocess.check_output(folder / "count"))


def sweep_order(order, folder):
    counts = [faults(taylor.source(order, monotone=True), each, folder) for each in FLAGS.values()]
    print(f"order {order}: {counts[0]} faults without FMA, {counts[1]} with", flush=True)
    return not any(counts)


def sweep_fit(name, degree, folder):
    written = fitted.source(
        tc.fit(INTERVALS[name], degree, approximates=name, reduced=True), HEADER
    )
    (folder / "fit.h").write_text(written.text)
    holds = True
    for fused, flags in FLAGS.items():
        found = audit.exp(
            f"{folder}/fit.h:taylorcert_exp", "float32", approximates=name, cflags=flags
        )
        cells = [name, degree, fused, written.summary.split()[-1], f"{found.max_error:.3e}"]
        cells += [f"{found.max_ulp:,.2f}", found.summary()]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
        holds &= found.ok
    return holds


def main(requests):
    holds = True
    with tempfile.TemporaryDirectory() as folder:
        for name, _, number in (each.rpartition(":") for each in requests):
            arguments = int(number), Path(folder)
            holds &= sweep_fit(name, *arguments) if name else sweep_order(*arguments)
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["exp2:3", "exp2:6", "exp:5", *map(str, range(2, 65, 2))]))

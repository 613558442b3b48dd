"""The routines that `fit -o` writes, beside glibc's vector expf and exp2f. It draws their figure.

Each is called from the same plain loop, which the compiler vectorises. glibc's vector functions
are only used under -ffast-math. Ours get just the part of it that changes no result.
"""

import ctypes
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import best_times, print_table, ratio, summarise
from matplotlib.figure import Figure

import taylorcert as tc
from taylorcert.emitting import fitted, taylor
from taylorcert.emitting.output import HEADER

FIGURE = Path(__file__).parents[1] / "docs" / "figures" / "emitted.png"
INTERVALS = {"exp2": (0, 1), "exp": ("-log(2)/2", "log(2)/2")}
DEGREES = range(2, 7)
COUNT, REPEATS = 2048, 200  # The arrays stay in the first-level cache.
NATIVE, AVX2 = "-march=native", "-march=x86-64-v3"
OURS, GLIBC = "-fno-trapping-math", "-ffast-math"
LOOP = """
void run(const float *restrict x, float *restrict y, int count, int repeats)
{{
    for (int turn = 0; turn < repeats; turn++) {{
        {body}
        __asm__ volatile("" ::: "memory");
    }}
}}
"""
LIBRARY_SOFTMAX = """
float top = x[0], sum = 0;
for (int i = 0; i < count; i++) top = fmaxf(top, x[i]);
for (int i = 0; i < count; i++) sum += y[i] = expf(x[i] - top);
for (int i = 0; i < count; i++) y[i] /= sum;
"""


class Timed(NamedTuple):
    nanoseconds: float  # For each value.
    error: float


def aligned(values):
    memory = np.empty(len(values) + 16, np.float32)
    array = memory[-memory.ctypes.data % 64 // 4 :][: len(values)]
    array[:] = values
    return array


X, Y = aligned(np.random.default_rng(0).uniform(-20, 0, COUNT)), aligned(np.zeros(COUNT))


def compiled(header, body, flags):
    text = "#include <math.h>\n" + header + LOOP.format(body=body)
    with tempfile.TemporaryDirectory() as folder:
        # Linked apart: with -ffast-math a library would make this process flush subnormals.
        command = ["cc", "-O3", "-fPIC", *flags.split(), "-c", "-x", "c", "-"]
        subprocess.run([*command, "-o", "a.o"], input=text, text=True, cwd=folder, check=True)
        subprocess.run(["cc", "-shared", "a.o", "-o", "a.so", "-lm"], cwd=folder, check=True)
        if flags.endswith(GLIBC) and b"_ZGV" not in Path(folder, "a.o").read_bytes():
            raise RuntimeError("the compiler did not use glibc's vector functions")
        run = ctypes.CDLL(f"{folder}/a.so").run
    return partial(run, *(ctypes.c_void_p(each.ctypes.data) for each in (X, Y)), COUNT, REPEATS)


def each(function):
    return f"for (int i = 0; i < count; i++) y[i] = {function}(x[i]);"


KINDS = {
    "a plain loop": (each("taylorcert_exp"), OURS),
    f"the same without {OURS}": (each("taylorcert_exp"), ""),
    "exp_array": ("taylorcert_exp_array(x, y, (size_t)count);", OURS),
    "exp_in_range": (each("taylorcert_exp_in_range"), OURS),
}
COLOURS = {"exp_in_range": "#009e73", "exp_array": "#d55e00", "a plain loop": "#0072b2"}


def nanoseconds(calls):
    return [1e9 * seconds / (COUNT * REPEATS) for seconds in best_times(*calls, seconds=0.1)]


def measure(name, headers, machine):
    """glibc's routine, and ours by degree and kind. The errors are the worst on these inputs."""
    calls = {"glibc": compiled("", each(f"{name}f"), f"{machine} {GLIBC}")}
    for degree, header in headers.items():
        for kind, (body, flag) in KINDS.items():
            calls[degree, kind] = compiled(header, body, f"{machine} {flag}")
    timed, true = {}, getattr(np, name)(X.astype(float))
    for (key, call), time in zip(calls.items(), nanoseconds(calls.values()), strict=True):
        call()
        timed[key] = Timed(time, np.abs(Y / true - 1).max())
    return timed


def rows(name, timed):
    glibc = timed["glibc"]
    yield [f"glibc's {name}f", f"{glibc.error:.1e}", f"{glibc.nanoseconds:.3f} ns", "", "", ""]
    for degree in DEGREES:
        times = [timed[degree, kind].nanoseconds for kind in KINDS]
        cells = [f"{time:.3f} ns, {ratio(glibc.nanoseconds / time)}" for time in times]
        yield [f"{name}, degree {degree}", f"{timed[degree, 'exp_array'].error:.1e}", *cells]


def draw(results):
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (name, timed) in zip(panels, results.items(), strict=True):
        for kind, colour in COLOURS.items():
            points = [(timed[d, kind].error, 1 / timed[d, kind].nanoseconds) for d in DEGREES]
            axes.plot(*zip(*points, strict=True), "o-", color=colour, label=kind)
            for degree, point in zip(DEGREES, points, strict=True):
                axes.annotate(degree, point, (4, -11), textcoords="offset points", color=colour)
        glibc = timed["glibc"]
        axes.axhline(1 / glibc.nanoseconds, color="grey", linewidth=0.8, linestyle=":")
        axes.plot(glibc.error, 1 / glibc.nanoseconds, "s", color="black", label="glibc")
        axes.set(xscale="log", xlabel="relative error", title=f"{name}, by degree")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set(ylabel="values per nanosecond", ylim=(0, None))
    panels[1].legend(frameon=False, loc="upper left")
    figure.savefig(FIGURE, dpi=130, metadata={"Software": None})


def softmax_rows():
    calls = {"with glibc's expf": compiled("", LIBRARY_SOFTMAX, f"{NATIVE} {GLIBC}")}
    for order in (2, 8):
        for label, form in (("plain", {}), ("anchored", {"anchor": True})):
            body = "taylorcert_taylor_softmax(x, y, (size_t)count);"
            header = taylor.source(order, **form)
            calls[f"{label}, order {order}"] = compiled(header, body, f"{NATIVE} {OURS}")
    times = nanoseconds(calls.values())
    for label, time in zip(calls, times, strict=True):
        yield [label, f"{time:.3f} ns", ratio(times[0] / time)]


def main():
    headers = {
        name: {
            degree: fitted.source(tc.fit(on, degree, approximates=name, reduced=True), HEADER).text
            for degree in DEGREES
        }
        for name, on in INTERVALS.items()
    }
    columns = ["routine", "error", *KINDS]
    for machine in (NATIVE, AVX2):
        results = {name: measure(name, headers[name], machine) for name in INTERVALS}
        lines = [row for name, timed in results.items() for row in rows(name, timed)]
        print_table(f"Time for each value, and speed against glibc, with {machine}", columns, lines)
        if machine == NATIVE:
            draw(results)
            for kind in ("a plain loop", "exp_array"):
                gains = (t["glibc"].nanoseconds / t[3, kind].nanoseconds for t in results.values())
                summarise(f"a fitted cubic in C: {kind}", "glibc's vector functions", gains)
    title = f"A softmax of {COUNT:,} float32 logits in C"
    print_table(title, ["softmax", "for each logit", "speed"], softmax_rows())


if __name__ == "__main__":
    main()

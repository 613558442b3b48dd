"""Timing and table helpers shared by the benchmarks. Each benchmark prints Markdown."""

import math
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean

TAYLORCERT = Path(sys.executable).with_name("taylorcert")


def best_times(*calls, seconds=0.3, rounds=3, pause=0):
    """The best seconds per call of each function, taking turns so that all see the same machine."""
    best = [math.inf] * len(calls)
    for _ in range(rounds):
        for index, call in enumerate(calls):
            time.sleep(pause)
            stop = time.perf_counter() + seconds / rounds
            while True:
                start = time.perf_counter()
                call()
                end = time.perf_counter()
                best[index] = min(best[index], end - start)
                if end >= stop:
                    break
    return best


def run_process(*command):
    """Wall seconds and peak resident megabytes of a command, whose output is dropped."""
    # GNU time, because a child's own count starts from this process's size at the fork.
    start = time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *map(str, command)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        raise RuntimeError(done.stderr)
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024


def best_process(*command):
    """The best of three runs, or a single run if that is long."""
    first = run_process(*command)
    return first if first[0] > 3 else min(first, run_process(*command), run_process(*command))


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def ratio(value):
    return f"{float(f'{value:.3g}'):,g}×" if value >= 10 else f"{value:.2f}×"


def print_table(title, header, rows):
    print(f"\n### {title}\n")
    print("| " + " | ".join(header) + " |\n|" + " --- |" * len(header), flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def summarise(work, peer, ratios):
    """A row for the table that opens the page. Each ratio is the peer's time over ours."""
    ratios = list(ratios)
    spread = f"{ratio(min(ratios))} to {ratio(max(ratios))}" if len(ratios) > 1 else ""
    print(f"\n<!-- summary: {work} | {peer} | {ratio(geometric_mean(ratios))} | {spread} -->")

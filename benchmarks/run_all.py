"""Run the benchmarks, each in a process of its own, and put the figures in docs/benchmarks.md.

Usage: python benchmarks/run_all.py [tables|prove|audits|fit|emitted|kernels…]
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "benchmarks.md"
BENCHMARKS = ("tables", "prove", "audits", "fit", "emitted", "kernels")


def with_block(page, name, text):
    start, end = f"<!-- generated: {name} -->\n", "\n<!-- end -->"
    return re.sub(f"(?s){start}.*?{end}", lambda _: start + text + end, page)


def summary(page):
    rows = [f"| {row} |\n" for row in re.findall("<!-- summary: (.*) -->", page)]
    return "\n| work | peer | our speed | range |\n| --- | --- | --- | --- |\n" + "".join(rows)


def main(names):
    if not set(names) <= set(BENCHMARKS):
        sys.exit(__doc__)
    for name in names:
        command = [sys.executable, ROOT / "benchmarks" / f"{name}.py"]
        output = subprocess.check_output(command, cwd=ROOT, encoding="utf-8")
        print(output, flush=True)
        page = with_block(PAGE.read_text("utf-8"), name, output)
        PAGE.write_text(with_block(page, "summary", summary(page)), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:] or BENCHMARKS)

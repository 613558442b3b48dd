"""Run the benchmarks, each in a process of its own, and put the figures in docs/benchmarks.md.

Usage: python benchmarks/run_all.py [tables|audits|kernels|numpy-alone|other-shapes…]
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "benchmarks.md"
BENCHMARKS = {
    "tables": "tables.py",
    "audits": "audits.py",
    "kernels": "kernels.py",
    "numpy-alone": "numpy_alone.py",
    "other-shapes": "kernels.py taylor loss softmax --other-shapes",
}


def main(names):
    if not set(names) <= BENCHMARKS.keys():
        sys.exit(__doc__)
    for name in names:
        script, *arguments = BENCHMARKS[name].split()
        command = [sys.executable, ROOT / "benchmarks" / script, *arguments]
        output = subprocess.check_output(command, cwd=ROOT, encoding="utf-8")
        print(output, flush=True)
        start, end = f"<!-- generated: {name} -->\n", "\n<!-- end -->"
        page = PAGE.read_text("utf-8")
        PAGE.write_text(re.sub(f"(?s){start}.*?{end}", start + output + end, page), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:] or BENCHMARKS)

"""The scripts in proofs/. Each holds a proof as text, and succeeds only if that is checked."""

import sys
from difflib import unified_diff
from textwrap import fill

from taylorcert.claims import Report
from taylorcert.theorems.catalogue import THEOREMS
from taylorcert.theorems.core.notation import PLAIN
from taylorcert.theorems.core.theorem import Theorem

_WIDTH = 100

_SCRIPT = '''\
"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `{function}` in src/{source}.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
{text}"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("{name}", PROOF))
'''


def proof_text(theorem: Theorem) -> str:
    def wrap(text: str, first: str, rest: str) -> str:
        return fill(text, _WIDTH, initial_indent=first, subsequent_indent=rest)

    lines = [f"Theorem {theorem.name}."]
    lines += [wrap(PLAIN.statement(goal), " " * 4, " " * 8) for goal in theorem.goals]
    lines += ["", wrap(theorem.idea, "Proof. ", ""), ""]
    for line in theorem.lines():
        lines.append(wrap(PLAIN.statement(line.step.statement), f"{line.number:>2}. ", " " * 8))
        lines.append(f"{'':<8}[{line.justification}]")
    return "\n".join(lines) + "\n"


def check_as_written(name: str, written: str) -> int:
    """Check a theorem, and that `written` is its proof word for word. Returns an exit status."""
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    report = Report((THEOREMS[name].check(),))
    if report:
        checked = proof_text(THEOREMS[name])
        if written.split() != checked.split():
            old, new = (text.strip().splitlines() for text in (written, checked))
            print("This script does not say what was checked:")
            print(*unified_diff(old, new, "written", "checked", lineterm="", n=0), sep="\n")
            return 1
        print(checked)
    print(report)
    return 0 if report else 1


def scripts() -> dict[str, str]:
    """The source of each script, by file name."""
    return {
        f"{name.replace('-', '_')}.py": _SCRIPT.format(
            name=name,
            function=theorem.proof.__name__,
            source=theorem.proof.__module__.replace(".", "/"),
            text=proof_text(theorem),
        )
        for name, theorem in THEOREMS.items()
    }

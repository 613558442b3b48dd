"""Set up an environment in .venv, then run a job in it. Needs only Python 3.11 or later.

python run.py              prove the theorems and print the table
python run.py test [ARG…]  run the tests; further arguments go to pytest
python run.py lint         run ruff, mypy and the import rules
python run.py bench [NAME…]  run the benchmarks
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")

# Each job: the extras that it needs, and its commands. Further arguments go to the last command.
JOBS = {
    "main": ("", ["taylorcert verify", "taylorcert table"]),
    "test": ("[test]", ["pytest -n logical --maxprocesses 4 --dist worksteal"]),
    "lint": ("[test,lint]", ["ruff check", "ruff format --check", "mypy", "lint-imports"]),
    "bench": ("[test,bench]", ["python benchmarks/run_all.py"]),
}


def run(program, *arguments):
    path = f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"
    done = subprocess.run([BIN / program, *arguments], cwd=ROOT, env={**os.environ, "PATH": path})
    if done.returncode:
        sys.exit(done.returncode)


def install(extras):
    """Install the project with these extras, unless this pyproject.toml has been installed so."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    stamp = VENV / f"installed-{digest[:16]}"
    if stamp.exists():
        return
    print(f"Installing taylorcert{extras} into {VENV} ...", file=sys.stderr)
    if not any(BIN.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    run(
        "python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "-e",
        f".{extras}",
    )
    stamp.touch()


def main(job="main", *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything checks the version.
        sys.exit("taylorcert needs Python 3.11 or later")
    if job not in JOBS:
        print(__doc__, file=sys.stderr)
        sys.exit(0 if job in ("-h", "--help") else 2)
    extras, commands = JOBS[job]
    install(extras)
    for command in commands[:-1]:
        run(*command.split())
        print(flush=True)
    run(*commands[-1].split(), *arguments)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)

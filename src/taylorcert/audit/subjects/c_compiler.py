"""Running the user's C compiler, and turning its complaints into one line."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from taylorcert.errors import InputError, quoted

_SECONDS = 300
# Hidden, so that a function called expf is the user's and not libm's. What it never reaches is
# dropped, so that the rest of a large file need not link.
_OWN_FLAGS = [
    *("-shared", "-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections"),
    "-Werror=implicit-function-declaration",
    "-Wl,-dead_strip" if sys.platform == "darwin" else "-Wl,--gc-sections,--no-undefined",
]
_COMPLAINT = re.compile(r"error\b|undefined reference|cannot find|multiple definition", re.I)


class Compiler:
    """The program in $CC, or else cc, gcc or clang, with -O2 and then the user's flags."""

    def __init__(self, cflags: str | Sequence[str] | None, folder: Path) -> None:
        self._folder = folder
        flags = _words(cflags, "cflags") if isinstance(cflags, str) else map(str, cflags or ())
        self._flags = ["-O2", *flags]
        chosen = _words(os.environ.get("CC", ""), "CC")
        candidates = [chosen] if chosen else [["cc"], ["gcc"], ["clang"]]
        self._program = next((each for each in candidates if shutil.which(each[0])), [])
        if not self._program:
            cause = f"CC is {quoted(chosen[0], 80)}, which" if chosen else "cc, gcc or clang"
            raise InputError(
                f"auditing C needs a C compiler, and {cause} was not found: "
                "install GCC or Clang, or name one in the environment variable CC"
            )

    def __str__(self) -> str:
        return shlex.join([*self._program, *self._flags])

    def build(self, stem: str, text: str, source: Path | None, name: str) -> Path:
        """A shared library of our `text`, placed after the user's `source` if there is one."""
        header, unit, library = (self._folder / f"{stem}{end}" for end in (".h", ".c", ".so"))
        header.write_text(text, "utf-8")
        unit.write_text(f'#include "{header.name}"\n', "utf-8")
        included = ["-include", str(source), f"-fno-builtin-{name}"] if source else []
        command = [*self._program, *_OWN_FLAGS, *included, unit, *self._flags, "-lm", "-o", library]
        what = quoted(source, 80) if source else "the loop that calls the library"
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_SECONDS,
                env=os.environ | {"LC_ALL": "C"},
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            cause = getattr(error, "strerror", f"the compiler took over {_SECONDS} s")
            raise InputError(f"cannot compile {what}: {cause}") from None
        if done.returncode == 0 and library.exists():
            return library
        lines = done.stderr.splitlines() or ["the compiler made no library, and gave no reason"]
        line = next(filter(_COMPLAINT.search, lines), lines[-1])
        if str(header) in line and re.search(f"'{name}' undeclared|undeclared identifier", line):
            raise InputError(f"{what} has no function {quoted(name)}")
        line = re.sub(rf"\S*{re.escape(str(self._folder))}\S* ", "", line)
        line = "".join(c if c.isprintable() else " " for c in line)[:300]
        raise InputError(f"cannot compile {what}: {line}{_hint(line)}")


def _hint(line: str) -> str:
    if "target specific option" in line or "requires target feature" in line:
        return "; enable the instructions in --cflags, as with -march=native"
    if "No such file" in line or "file not found" in line:
        return "; give its folder in --cflags, with -I"
    return "; add the file or library that defines it to --cflags" * ("undefined ref" in line)


def _words(text: str, what: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"cannot read {what} {quoted(text)}: {str(error).lower()}") from None

"""What every emitted file shares: its kind, the names that it may define, and its banner."""

import builtins
import keyword
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path

from taylorcert.errors import InputError, quoted
from taylorcert.files import check_writable
from taylorcert.version import __version__

DEFAULT_NAME = "taylorcert_exp"
HEADER, SOURCE, PYTHON = "header", "source", "python"
_KINDS = {
    **dict.fromkeys((".h", ".hpp", ".hh", ".hxx"), HEADER),
    **dict.fromkeys((".c", ".cpp", ".cc", ".cxx"), SOURCE),
    ".py": PYTHON,
}

_C_WORDS = """
alignas|alignof|and|and_eq|asm|auto|bitand|bitor|bool|break|case|catch|char|class|compl|concept|
const|const(expr|eval|init|_cast)|continue|co_(await|return|yield)|decltype|default|delete|do|
double|(dynamic|reinterpret|static)_cast|else|enum|explicit|export|extern|false|float|for|friend|
goto|if|inline|int|long|main|mutable|namespace|new|noexcept|not|not_eq|nullptr|operator|or|or_eq|
private|protected|public|register|requires|restrict|return|short|signed|sizeof|static|static_assert|
std|struct|switch|template|this|thread_local|throw|true|try|typedef|typeid|typename|typeof|union|
unsigned|using|virtual|void|volatile|while|xor|xor_eq|[a-z0-9_]+_t|linux|unix|NAN|INFINITY|NULL|
(M|FP|HUGE|MATH)_[A-Z0-9_]+|[A-Z0-9_]+_(MIN|MAX|WIDTH|C)|(mem|str)[a-z]+|r?index|b(zero|copy|cmp)|
abs|offsetof|signbit|fpclassify|is(normal|greater|less|unordered)|
(exp(2|10|m1)?|log(2|10|1p|b)?|a?(sin|cos|tan)h?|atan2|pow|sqrt|cbrt|hypot|erfc?|[lt]?gamma|[jy][01n]|
ceil|floor|trunc|l*round|l*rint|nearbyint|f(abs|mod|ma|max|min|dim)|(fr|ld)exp|modf|scalbl?n?|nan|
remainder|remquo|copysign|next(after|toward|up|down)|is(nan|inf|finite)|finite|sincos|[il]logb|
significand)([fl]|f(16|32|64|128)x?)?
"""
_C_LOCALS = ("x", "out", "count", "i", "start", "stop", "largest")  # Where NAME_array calls NAME.


def file_kind(path: Path, kinds: Iterable[str] = (HEADER, SOURCE, PYTHON)) -> str:
    """By its suffix. A path that cannot be written is refused now, before any search."""
    suffixes = [suffix for suffix, kind in _KINDS.items() if kind in kinds]
    if path.suffix.lower() not in suffixes:
        raise InputError(f"the name {quoted(path.name)} must end in one of {', '.join(suffixes)}")
    check_writable(path)
    return _KINDS[path.suffix.lower()]


def checked_name(name: str, kind: str) -> str:
    name = name.strip()
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,62}", name):
        raise InputError(
            f"{quoted(name)} cannot name a function: use a letter, and then up to 62 letters, "
            "digits or underscores"
        )
    if kind == PYTHON and (keyword.iskeyword(name) or hasattr(builtins, name)):
        raise InputError(f"Python already uses the name {quoted(name)}: choose another")
    if kind != PYTHON and re.fullmatch(_C_WORDS, name, re.VERBOSE):
        raise InputError(f"C or C++ already uses the name {quoted(name)}: choose another")
    if kind != PYTHON and name in _C_LOCALS:
        raise InputError(f"the code has a variable called {quoted(name)}: choose another name")
    return name


def banner(title: str, command: str, sections: dict[str, list[str]]) -> list[str]:
    """The lines of the opening comment, in ASCII so that every compiler reads them."""
    lines = [title, "", f"Written by taylorcert {__version__}. To write it again:", f"  {command}"]
    for heading, items in sections.items():
        lines += ["", f"{heading}:"] if items else []
        for item in items:
            plain = item.translate({0x2264: "<=", 0x2265: ">=", 0xB7: "*", 0x2248: "~"})
            plain = plain.encode("ascii", "replace").decode()
            lines += textwrap.wrap(
                plain, 96, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
            )
    return lines

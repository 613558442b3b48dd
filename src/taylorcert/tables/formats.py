"""The table formats. Each is written by the module of its name in `writers`."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from taylorcert.errors import InputError, quoted

if TYPE_CHECKING:  # The command line lists the formats without loading any mathematics.
    from taylorcert.tables.contents import Contents


class TableFormat(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    is_code: bool = False  # Source code holds floats, and has no way to say that one is missing.

    def write(self, table: "Contents") -> str:
        return import_module(f"taylorcert.tables.writers.{self.name}").write(table)


FORMATS = {
    each.name: each
    for each in (
        TableFormat("text", (".txt", "")),
        TableFormat("json", (".json",)),
        TableFormat("csv", (".csv",)),
        TableFormat("markdown", (".md", ".markdown")),
        TableFormat("latex", (".tex",)),
        TableFormat("c", (".h", ".c", ".hpp", ".cpp", ".cc", ".cuh"), is_code=True),
        TableFormat("python", (".py",), is_code=True),
        TableFormat("rust", (".rs",), is_code=True),
    )
}


def table_format(name: str) -> TableFormat:
    key = str(name).strip().lower()
    if key not in FORMATS:
        raise InputError(f"unknown format {quoted(name)}: choose from {', '.join(FORMATS)}")
    return FORMATS[key]


def format_for(path: Path) -> TableFormat:
    """The format that a file's suffix stands for."""
    for each in FORMATS.values():
        if path.suffix.lower() in each.suffixes:
            return each
    raise InputError(
        f"no format goes with the suffix {quoted(path.suffix)}: "
        f"add --format, one of {', '.join(FORMATS)}"
    )

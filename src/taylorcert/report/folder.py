"""The files that `taylorcert report` writes."""

from importlib.util import find_spec
from pathlib import Path

from taylorcert.citation import bibtex
from taylorcert.errors import InputError, missing_extra
from taylorcert.files import check_writable, replace_file
from taylorcert.report import sections
from taylorcert.report.markup import Latex, Markdown
from taylorcert.tables.rows import Table, table
from taylorcert.version import __version__

# Every file carries the name, so that a report in a paper's folder replaces none of the author's.
PREFIX = "taylorcert-"
_JSON = f"{PREFIX}minima.json"


def cited_table() -> Table:
    return table("2..64", digits=20)


def write_report(folder: Path) -> list[Path]:
    """Write the report into `folder`, which is made if need be, and return the files."""
    if find_spec("matplotlib") is None:
        raise InputError(missing_extra("the report", "matplotlib", "plot"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    files = {folder / name: content for name, content in _contents().items()}
    for path in files:
        check_writable(path)
    for path, content in files.items():
        replace_file(path, content)
    return list(files)


def _contents() -> dict[str, bytes]:
    from taylorcert.report.figures import draw

    minima = cited_table()
    texts = {
        f"{PREFIX}report.md": _page(Markdown(), minima),
        f"{PREFIX}report.tex": _page(Latex(), minima),
        f"{PREFIX}references.bib": bibtex(),
        _JSON: minima.render("json"),
    }
    figures = {PREFIX + name: content for name, content in draw("png", "pdf")}
    return {name: text.encode() for name, text in texts.items()} | figures


def _page(m: Markdown, minima: Table) -> str:
    blocks = [
        m.paragraph(f"Checked and written by taylorcert {__version__}."),
        *sections.theorems(m),
        m.heading(2, "Certified minima"),
        *sections.minima(m, minima, _JSON),
        m.heading(2, "Figures"),
        *sections.figures(m, PREFIX),
        *sections.references(m),
    ]
    banner = f"Written by taylorcert {__version__}. To regenerate: taylorcert report -o DIR"
    return m.document("The even-order Taylor polynomials of exp", banner, blocks)

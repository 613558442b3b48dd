"""Write again the docs and Coq statements made from the code: python scripts/update_docs.py"""

from pathlib import Path

import api_page

from taylorcert.files import replace_file
from taylorcert.report import sections
from taylorcert.report.figures import draw
from taylorcert.report.folder import cited_table
from taylorcert.report.markup import Markdown
from taylorcert.theorems.coq.statements import statements_file

ROOT = Path(__file__).parents[1]
BANNER = "Generated; do not edit. To regenerate: python scripts/update_docs.py"


def texts():
    """Each generated text, by its path in the repository."""
    m = Markdown()
    minima = [
        *sections.minima(m, cited_table(), "proofs/minima.json"),
        m.heading(2, "Figures"),
        *sections.figures(m, "figures/"),
        *sections.references(m),
    ]
    return {
        "docs/theorems.md": m.document("The theorems", BANNER, sections.theorems(m)),
        "docs/minima.md": m.document("The minima of orders 2 to 64", BANNER, minima),
        "docs/api.md": m.document("API", BANNER, api_page.blocks()),
        "proofs/coq/Statements.v": statements_file(),
    }


if __name__ == "__main__":
    for name, text in texts().items():
        replace_file(ROOT / name, text.encode())
    for name, content in draw("png"):
        replace_file(ROOT / "docs" / "figures" / name, content)

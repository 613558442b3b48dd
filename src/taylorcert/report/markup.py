"""Markdown and LaTeX behind one face, so that the page is written once."""

from collections.abc import Iterable
from textwrap import fill

from taylorcert.citation import Source
from taylorcert.tables.rows import Table
from taylorcert.tables.writers import latex, markdown
from taylorcert.theorems.core.notation import LATEX, PLAIN
from taylorcert.theorems.core.statements import Statement


class Markdown:
    """Each method takes text that is already marked up, except `words`, `code` and `math`."""

    def words(self, text: str) -> str:
        return text.replace("*", r"\*")

    def code(self, text: str) -> str:
        return f"`{text}`"

    def math(self, plain: str, tex: str) -> str:
        return self.code(plain)

    def statement(self, statement: Statement) -> str:
        return self.code(PLAIN.statement(statement))

    def aside(self, text: str) -> str:
        return f"*{text}*"

    def heading(self, level: int, text: str) -> str:
        return f"{'#' * level} {text}"

    def paragraph(self, text: str) -> str:
        # Spaces inside code must not become line breaks, which could start a list or a quote.
        return text if "`" in text else fill(text, 100, break_on_hyphens=False)

    def items(self, items: Iterable[str], numbered: bool = False) -> str:
        return "\n".join(
            f"{f'{k}.' if numbered else '-'} {each}" for k, each in enumerate(items, 1)
        )

    def table(self, table: Table) -> str:
        return markdown.fragment(table).rstrip()

    def figure(self, stem: str, caption: str) -> str:
        return f"![{caption.partition('.')[0]}]({stem}.png)\n\n{self.paragraph(caption)}"

    def reference(self, source: Source) -> str:
        return source.text()

    def document(self, title: str, banner: str, blocks: Iterable[str]) -> str:
        return "\n\n".join([f"<!-- {banner} -->", self.heading(1, title), *blocks]) + "\n"


_TEX_SIGNS = str.maketrans(
    {"−": "$-$", "≥": r"$\ge$", "∞": r"$\infty$", "¹": "$^1$"}
    | {sign: f"${sign}$" for sign in "<>+"}
    | {sign: f"\\{sign}" for sign in "_&%#"}
)

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=25mm]{geometry}
\usepackage{amsmath,booktabs,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\renewcommand{\labelitemi}{$\bullet$}
\raggedright
"""


class Latex(Markdown):
    def words(self, text: str) -> str:
        return text.translate(_TEX_SIGNS).replace("$$", "")

    def code(self, text: str) -> str:
        return rf"\texttt{{{self.words(text).replace('--', '-{}-')}}}"

    def math(self, plain: str, tex: str) -> str:
        return f"${tex}$"

    def statement(self, statement: Statement) -> str:
        return LATEX.statement(statement)

    def aside(self, text: str) -> str:
        return rf"\emph{{{text}}}"

    def heading(self, level: int, text: str) -> str:
        return rf"\{'sub' * (level - 2)}section*{{{text}}}"

    def paragraph(self, text: str) -> str:
        return text

    def items(self, items: Iterable[str], numbered: bool = False) -> str:
        kind = "enumerate" if numbered else "itemize"
        body = "".join(f"\\item {each}\n" for each in items)
        return f"\\begin{{{kind}}}\\setlength{{\\itemsep}}{{0pt}}\n{body}\\end{{{kind}}}"

    def table(self, table: Table) -> str:
        return latex.fragment(table).rstrip()

    def figure(self, stem: str, caption: str) -> str:
        picture = rf"\includegraphics[width=\textwidth]{{{stem}.pdf}}"
        body = f"{picture}\n\n{caption}"
        return f"\\begin{{minipage}}{{\\textwidth}}\n{body}\n\\end{{minipage}}\\bigskip"

    def reference(self, source: Source) -> str:
        return source.latex()

    def document(self, title: str, banner: str, blocks: Iterable[str]) -> str:
        opening = f"% {banner}\n{_PREAMBLE}\\begin{{document}}\n{{\\LARGE {title}\\par}}"
        return "\n\n".join([opening, *blocks, r"\end{document}"]) + "\n"

"""How to cite taylorcert, and the sources that it builds on."""

from dataclasses import dataclass

from taylorcert.version import __version__


@dataclass(frozen=True)
class Source:
    """A work to cite. `credit` says what taylorcert takes from it."""

    key: str
    authors: tuple[str, ...]  # As BibTeX reads them: "Family, Given", or a whole name in braces.
    title: str
    year: int | None
    credit: str
    note: str = ""
    arxiv: str = ""
    url: str = ""

    def bibtex(self) -> str:
        fields = {
            "author": _ascii(" and ".join(self.authors)),
            "key": "" if self.authors else self.key,  # What BibTeX sorts by without an author.
            "title": f"{{{self.title}}}",  # The second braces keep the capitals.
            "year": self.year,
            # The standard styles print neither `eprint` nor `url`.
            "howpublished": self._where(),
            "note": self.note,
        }
        lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
        return f"@misc{{{self.key},\n{''.join(lines)}}}\n"

    def text(self) -> str:
        """The reference as a plain sentence, for Markdown."""
        names = [" ".join(reversed(name.strip("{}").split(", "))) for name in self.authors]
        people = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
        parts = [people, f"“{self.title}”", self.year, self._where(), self.note]
        return ", ".join(str(part) for part in parts if part) + "."

    def latex(self) -> str:
        r"""The reference as LaTeX that needs no package, for a `\bibitem`."""
        return _ascii(self.text().replace("“", "``").replace("”", "''"))

    def _where(self) -> str:
        return f"arXiv:{self.arxiv}" if self.arxiv else self.url


def _ascii(text: str) -> str:
    return text.replace("é", r"{\'e}")


SOFTWARE = Source(
    "taylorcert",
    ("{The taylorcert contributors}",),
    "taylorcert: Proofs, certified constants and safe float code for Taylor softmax",
    2027,
    credit="The software.",
    note=f"version {__version__}",
)

SOURCES = (
    Source(
        "su2020",
        ("Su, Jianlin",),
        "The even-order Taylor expansion of exp(x) at x = 0 is always positive",
        2020,
        credit="The critical-point proof, the monotone form, and the minima of orders 2 to 10.",
        note="in Chinese",
        url="https://spaces.ac.cn/archives/7919",
    ),
    Source(
        "debrebisson2015",
        ("de Brébisson, A.", "Vincent, P."),
        "An Exploration of Softmax Alternatives Belonging to the Spherical Loss Family",
        2015,
        credit="Taylor softmax of order 2.",
        arxiv="1511.05042",
    ),
    Source(
        "banerjee2020",
        ("Banerjee, K.", "Prasad C, V.", "Gupta, R. R.", "Vyas, K.", "{Anushree H}", "Mishra, B."),
        "Exploring Alternatives to Softmax Function",
        2020,
        credit="Taylor softmax past order 2, and its soft-margin form.",
        arxiv="2011.11538",
    ),
    Source(
        "oeis",
        (),
        "The On-Line Encyclopedia of Integer Sequences",
        None,
        credit="The digits of the minimisers of orders 8 and 10, and of the minimum of order 4.",
        note="sequences A332322, A332323 and A332324",
    ),
)


def bibtex() -> str:
    """A .bib file: the software, then each source under a comment that says what it gave."""
    return "\n".join(f"% {each.credit}\n{each.bibtex()}" for each in (SOFTWARE, *SOURCES))

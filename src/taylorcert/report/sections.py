"""What the page says. Each section is a run of blocks in the given markup."""

from collections.abc import Iterator

from taylorcert.citation import SOFTWARE, SOURCES
from taylorcert.report.markup import Markdown
from taylorcert.tables.rows import Table
from taylorcert.theorems.catalogue import THEOREMS
from taylorcert.theorems.core.definitions import ASSUMED, DEFINITIONS
from taylorcert.theorems.rules import RULES


def theorems(m: Markdown) -> Iterator[str]:
    """Rendering a step checks it, so an unproved theorem raises ProofError and is never shown."""
    f_n = m.math("f_n(x) = 1 + x + … + x^n/n!", r"f_n(x) = 1 + x + \dots + x^n/n!")
    yield m.heading(2, "Definitions")
    yield m.paragraph(
        f"The polynomial is {f_n}. A statement holds for all real values of its variables, and for "
        f"any number {m.math('K ≥ 1', _AT_LEAST_ONE)} of classes with any real logits "
        f"{m.math('x_k', 'x_k')}. The proofs show that the minimiser {_x_star(m)} exists for even "
        f"orders, and the real root {m.math('r_n', 'r_n')} for odd ones. They start from these "
        "definitions:"
    )
    yield m.items(m.statement(step.statement) for step in DEFINITIONS)
    yield m.paragraph("Apart from the definitions and the named rules, just this is assumed:")
    yield m.items(map(m.words, ASSUMED))
    yield m.heading(2, "Theorems")
    yield m.paragraph(
        "Each step was checked, and is printed from the expression that was checked. Its reason is "
        "a definition, real algebra that z3 decided, exact arithmetic, an earlier "
        "theorem, or one of the named rules that are listed after the theorems. The names are "
        "stable, so cite a theorem by its name."
    )
    for name, theorem in THEOREMS.items():
        yield m.heading(3, name)
        yield m.items(map(m.statement, theorem.goals))
        yield m.paragraph(f"Proof. {m.words(theorem.idea)}")
        steps = (
            f"{m.statement(line.step.statement)} {m.aside(f'({m.words(line.justification)})')}"
            for line in theorem.lines()
        )
        yield m.items(steps, numbered=True)
    yield m.heading(2, "Named rules")
    yield m.paragraph(
        "These go beyond algebra, so they are trusted. Each use is checked to have premises of "
        "exactly the right form."
    )
    yield m.items(f"{m.aside(name)}: {m.words(text)}" for name, text in RULES.items())


_AT_LEAST_ONE = r"K \ge 1"


def minima(m: Markdown, table: Table, json_file: str) -> Iterator[str]:
    yield m.paragraph(
        f"The minimiser {_x_star(m)} and the minimum are correctly rounded to {table.digits} "
        "significant digits, from enclosures in ball arithmetic. To confirm them with integers "
        f"alone, run {m.code(f'taylorcert check {json_file}')}."
    )
    yield m.table(table)


def figures(m: Markdown, prefix: str) -> Iterator[str]:
    """`prefix` goes before the name of each file that `figures.draw` makes."""
    f_n, w = m.math("f_n", "f_n"), m.math("w = W(1/e)", "w = W(1/e)")
    asymptote = m.math(
        "−wN − w/(1 + w)·ln(√(2πN)·(1 + w)/w)",
        r"-wN - \frac{w}{1+w}\ln\bigl(\sqrt{2\pi N}\,\frac{1+w}{w}\bigr)",
    )
    yield m.figure(
        f"{prefix}shape",
        f"Even orders beside the exponential. Each {f_n} turns back up to the left of its "
        "minimum, which a dot marks, so a very low logit gets a large weight. The monotone form, "
        "dashed, holds the minimum instead.",
    )
    yield m.figure(
        f"{prefix}asymptote",
        f"The minimiser and its asymptote. The asymptote is {asymptote}, with "
        f"{m.math('N = n − 1', 'N = n - 1')} and {w}. It only starts the search, and no certified "
        "value depends on it.",
    )
    yield m.figure(
        f"{prefix}float-error",
        "Error in float32 near the minimiser. The terms of Horner's rule cancel there, and the "
        "product over the complex roots that taylorcert evaluates does not. The inputs are a "
        "sample, and each error is measured in ball arithmetic.",
    )


def references(m: Markdown) -> Iterator[str]:
    yield m.heading(2, "References")
    yield m.items(
        f"{m.reference(source)} {m.aside(m.words(source.credit))}"
        for source in (SOFTWARE, *SOURCES)
    )


def _x_star(m: Markdown) -> str:
    return m.math("x_n*", "x_n^*")

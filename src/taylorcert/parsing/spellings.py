"""A claim as it is copied from a paper, respelled in the plain language of claims."""

import re
import unicodedata

from taylorcert.errors import InputError, quoted
from taylorcert.parsing.tokens import Token, check_length, plain_text, tokenize

# Each pattern of LaTeX with its plain spelling, to be applied in this order.
_LATEX = {
    r"\$|\\[][()]|\\displaystyle\b": " ",
    r"\\(?:left|[bB]igg?l)\s*(?:\||\\l?vert)|\\lvert": " abs(",
    r"\\(?:right|[bB]igg?r)\s*(?:\||\\r?vert)|\\rvert": ")",
    r"\\(?:left|right|[bB]igg?[lr]?)(?![a-z])|\\!": "",
    r"\\[,;: ]": " ",
    r"\\q?quad": ",",
    r"\\(?:text|mathrm|mathbb|operatorname)\{([^{}]*)\}": r" \1 ",
    r"\\le(?:q|qq|qslant)?(?![a-z])": "<=",
    r"\\ge(?:q|qq|qslant)?(?![a-z])": ">=",
    r"\\neq?(?![a-z])": " != ",
    r"\\(?:cdot|times)(?![a-z])": "*",
    r"\\infty": " inf",
    r"\\forall": " for all ",
    r"\\(exp|sinh|cosh|tanh|in|log|ln)(?![a-z])": r" \1",
}
_FRACTION_PARTS = re.compile(r"(\\[dt]?frac\s*\{|\}\s*\{|[{}])")
_MIXED_NUMBER = re.compile(r"(?<![\d^])\d+\s*\\[dt]?frac\{\d+\}\{\d+\}")
_RAISED = re.compile("[⁺⁻⁰¹²³⁴-⁹⁽⁾ˣⁿ]+")
_LOWERED = re.compile("[₀-₉₊₋ₙ]+")
_ORDER = re.compile(r"(?<![A-Za-mo-wyz_])f_(\d+|n|\{[^{}]*\}|\([^()]*\))\s*\(")
_RUN_TOGETHER = re.compile(r"([xn])([xn]?)(e|f|exp|sinh|cosh|tanh|abs|)")
_REFUSALS = {
    r"\\[A-Za-z]*": "of LaTeX it has comparisons, its functions and \\frac{a}{b}",
    r"\b(?:log|ln)(?![a-z])": "write x <= log(2) as exp(x) <= 2",
    r"(?<=[\w})])['′](?=['′]*\()": "write a derivative as diff(f(n, x), x)",
}


def respelled(text: str) -> str:
    r"""The text in ASCII, with one space for any run of them.

    >>> respelled(r"$fₙ₊₁(x) \le eˣ - \frac{x^{2}}{2}$.")
    'f({n+1}, x) <= e^(x) - ((x^{2})/(2))'
    """
    check_length(text)
    if mixed := _MIXED_NUMBER.search(text):
        raise InputError(f"{quoted(mixed[0])} is ambiguous: write + or * before the fraction")
    for pattern, spelling in _LATEX.items():
        text = re.sub(pattern, spelling, text)
    text = _RAISED.sub(lambda run: f"^({unicodedata.normalize('NFKC', run[0])})", text)
    text = _LOWERED.sub(lambda run: f"_{{{unicodedata.normalize('NFKC', run[0])}}}", text)
    text = " ".join(plain_text(_without_fractions(text), has_comments=False).split())
    for pattern, advice in _REFUSALS.items():
        if found := re.search(pattern, text):
            raise InputError(f"{found[0][:40]} is outside the language: {advice}")
    return _ORDER.sub(r"f(\1, ", text.removesuffix(".").strip())


def _without_fractions(text: str) -> str:
    pieces = _FRACTION_PARTS.split(text)
    opened: list[str] = []
    for i, piece in enumerate(pieces):
        if i % 2 == 0:
            continue
        closed = opened.pop() if piece[0] == "}" and opened else None
        if piece[0] == "\\":
            opened.append("top")
            pieces[i] = "(("
        elif closed == "top":
            if piece == "}":
                raise InputError("\\frac needs two parts in braces, as in \\frac{x}{2}")
            opened.append("bottom")
            pieces[i] = ")/("
        else:
            opened += ["brace"] * piece.endswith("{")
            pieces[i] = piece.replace("}", "))") if closed == "bottom" else piece
    return "".join(pieces)


def claim_tokens(plain: str) -> list[Token]:
    """The tokens of a respelled text. A name such as the `xe` of xe^x is taken apart."""
    tokens = []
    for token in tokenize(plain):
        if found := _RUN_TOGETHER.fullmatch(token.text):
            first, *rest = filter(None, found.groups())
            tokens += [token._replace(text=first), *(Token("name", each, "") for each in rest)]
        else:
            tokens.append(token)
    return tokens

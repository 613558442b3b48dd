"""Splitting pasted mathematics into numbers, names and signs."""

import math
import re
import unicodedata
from typing import Literal, NamedTuple

from flint import fmpq

from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FLOAT16, FLOAT32, FLOAT64, FloatFormat

MAX_LENGTH = 50_000
MAX_DIGITS = 2_000
MAX_EXPONENT = 10_000

_SUFFIXES = {"f": FLOAT32, "f16": FLOAT16, "f32": FLOAT32, "f64": FLOAT64}
_SIGNS = str.maketrans(
    dict.fromkeys("−–‐‑‒", "-")
    | dict.fromkeys("×·⋅∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("\ufeff\u200b", "")
    | {"∞": "inf", "\r": "\n", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": " !="}
)
_SPELLINGS = {"**": "^", "==": "="}
_SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_VULGAR_FRACTION = re.compile(r"(?:\d\s?)?[¼-¾⅐-⅞]")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|(?://|#)[^\n]*|\\\n", re.DOTALL)
_FLOOR_DIVISION = re.compile(r"[\w)!][ \t]*//[ \t]*[\d(]")
_LITERAL = re.compile(
    r"""(?: 0x (?P<hex>[\da-f]+\.?[\da-f]* | \.[\da-f]+) (?:p(?P<twos>[+-]?\d+))?
          | (?P<decimal>\d+(?:_\d+)*(?:\.(?:\d+(?:_\d+)*)?)? | \.\d+) (?:e(?P<tens>[+-]?\d+))? )
        (?: _?(?P<suffix>f16|f32|f64|f|l)\b(?!\() )?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_TOKEN = re.compile(
    rf"""(?P<space>\s*) (?: (?P<number>{_LITERAL.pattern})
        | (?:(?:math|np|numpy|jnp|torch)\.|std::)? (?P<name>[a-z_]\w*)
        | (?P<sign>\*\*|[<>=!]=|\S) )""",
    _LITERAL.flags,
)


class Token(NamedTuple):
    kind: Literal["number", "name", "sign"]
    text: str
    space: str  # What stood before it: lists are split by this.


def plain_text(text: str, has_comments: bool = True) -> str:
    """The text without comments, and with ASCII for its typography.

    >>> plain_text("1 − ½x² /* tail */")
    '1 - (1/2)x^(2)'
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"the text is too long: the limit is {MAX_LENGTH:,} characters")
    text = text.translate(_SIGNS)
    if has_comments:
        text = _without_comments(text)
    # NFKC would flatten x² to x2 and 1½ to 11/2, so those two go first.
    text = _VULGAR_FRACTION.sub(_bracket_fraction, _SUPERSCRIPT.sub(r"^(\g<0>)", text))
    for character in set(text):
        form = unicodedata.decomposition(character)
        if character not in "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹" and form.startswith(("<su", "<circle")):
            raise InputError(f"cannot read the character {quoted(character)}")
    return unicodedata.normalize("NFKC", text).translate(_SIGNS).strip()


def _without_comments(text: str) -> str:
    if "{" not in text and _FLOOR_DIVISION.search(text):
        raise InputError("'//' is ambiguous here: write / to divide, or # to start a comment")
    return _COMMENT.sub(_blank, text)


def _blank(comment: re.Match[str]) -> str:
    if comment[0].startswith("/*") and not comment[0][2:].endswith("*/"):
        raise InputError("a /* comment is never closed")
    return " "


def _bracket_fraction(fraction: re.Match[str]) -> str:
    if len(fraction[0]) > 1:
        raise InputError(f"{quoted(fraction[0])} is ambiguous: write +, * or a comma before it")
    return f"({fraction[0]})"


def tokenize(plain: str) -> list[Token]:
    """The tokens of a `plain_text`."""
    tokens = []
    for match in _TOKEN.finditer(plain.rstrip()):
        if match["number"]:
            tokens.append(Token("number", match["number"], match["space"]))
        elif match["name"]:
            tokens.append(Token("name", match["name"], match["space"]))
        else:
            tokens.append(
                Token("sign", _SPELLINGS.get(match["sign"], match["sign"]), match["space"])
            )
    return tokens


def read_literal(text: str) -> tuple[fmpq, FloatFormat | None]:
    """The exact value of a number token, and the float format that its suffix names.

    >>> read_literal("0x1.8p-1")
    (3/4, None)
    >>> read_literal("0.1f")[0]
    13421773/134217728
    """
    if len(text) > MAX_DIGITS:
        raise InputError(f"{quoted(text)} is too long: the limit is {MAX_DIGITS:,} digits")
    match = _LITERAL.fullmatch(text)
    assert match
    exponent = int(match["twos"] or match["tens"] or 0)
    if abs(exponent) > MAX_EXPONENT:
        raise InputError(f"the exponent of {quoted(text)} is past the limit of {MAX_EXPONENT:,}")
    if match["hex"] and not match["twos"]:
        raise InputError(
            f"{quoted(text)} is ambiguous: it may be a bit pattern. "
            "A hex float has an exponent, as in 0x1.8p+0"
        )
    if re.fullmatch(r"0\d+", text):
        raise InputError(
            f"{quoted(text)} is ambiguous: write a decimal point, not a decimal comma, "
            "and no thousands separators or leading zeros"
        )
    whole, _, fraction = (match["hex"] or match["decimal"]).replace("_", "").partition(".")
    if match["hex"]:
        value = int(whole + fraction, 16) * fmpq(2) ** (exponent - 4 * len(fraction))
    else:
        value = int(whole + fraction) * fmpq(10) ** (exponent - len(fraction))
    fmt = _SUFFIXES.get((match["suffix"] or "").lower())
    return (rounded_to(fmt, value) if fmt else value), fmt


def rounded_to(fmt: FloatFormat, value: fmpq) -> fmpq:
    """The constant that a compiler would make of `value`."""
    rounded = fmt.round(value)
    if math.isinf(rounded):
        raise InputError(f"a constant marked as {fmt.name} overflows that format")
    return fmpq(*rounded.as_integer_ratio())

"""Splitting pasted mathematics into numbers, names and signs."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from flint import fmpq

from taylorcert.errors import InputError, quoted
from taylorcert.exact.floats import FLOAT16, FLOAT32, FLOAT64, FloatFormat

MAX_LENGTH = 50_000
MAX_DIGITS = 2_000
MAX_EXPONENT = 10_000

AUDIT_THE_CODE = (
    "give the polynomial alone, or run `taylorcert audit exp FILE.c:FUNCTION` on the code"
)

_SUFFIXES = {"f": FLOAT32, "f16": FLOAT16, "f32": FLOAT32, "f64": FLOAT64}
_SIGNS = str.maketrans(
    dict.fromkeys("−–‐‑‒", "-")
    | dict.fromkeys("×·⋅∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("\ufeff\u200b", "")
    | dict.fromkeys("≤⩽≦", "<=")
    | dict.fromkeys("≥⩾≧", ">=")
    | {"∞": "inf", "\r": "\n", "≠": " !="}
)
_SPELLINGS = {"**": "^", "==": "="}
_SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_VULGAR_FRACTION = re.compile(r"(?:\d\s?)?[¼-¾⅐-⅞]")
_RAISED_POINT = re.compile(r"(?<![\w.^])[0-9]+[·⋅](?!10[\^⁰¹²³⁴-⁹⁻]|[0-9][\^!²³⁴-⁹⁻])[0-9]+")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|(?://|#)[^\n]*|\\\n", re.DOTALL)
_FLOOR_DIVISION = re.compile(r"[\w)!][ \t]*//[ \t]*[\d(]")
_TIGHT_COMMENT = re.compile(r"[\d.](?://\d|#)")  # Julia's 1//6, and 1.#INF.
_NUMBER_AS_COMMENT = re.compile(r"\d[ \t]+//[ \t]*[\d.]+[ \t]*,?[ \t]*$", re.MULTILINE)
_BROKEN_NUMBER = re.compile(r"(?<=[\d.])\\\n+(?=[\d.])")  # C, bc and Maple all join these lines.
_FAILED_CELL = re.compile(r"#(?:N/A|[A-Z][A-Z/0]+[!?]|#{2,}(?=[,;]))")
_THIN_SPACE = re.compile("[0-9][\u2009\u202f][0-9]")
_DIRECTIVE = re.compile(
    r"""(?: \# | ^[ \t]*\#[ \t]+(?!if[ ]\w+[ ]\w) )  # But not the remark "# if x is small".
        (?: define | undef | include | pragma | if | ifn?def | elif\w* | else | endif )\b
      | \#[\[(|](?=\S) | \#=(?!=)  # Rust's attributes, and comments that end before the line does.
    """,
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
# Underscores group thousands. Elsewhere they give a base or a kind: 1.1_2, 0.5_8, 0.125_8.
_GROUPED = re.compile(
    r"(?:\d*|\d{1,3}(?:_\d{3})+)(?:\.(?:\d*|(?!\d{3}_(?:[248]|1[06])$)(?:\d{3}_)+\d{1,3}))?"
)
# What follows a number directly, where some language takes that for an exponent.
_FOREIGN_EXPONENT = re.compile(r"(?:(?<=[\d.]f)[+-]\d+(?![\d.ef])|[fdqbp][+-]?\d+)", re.I)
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


def source_of(tokens: Iterable[Token]) -> str:
    return "".join(token.space + token.text for token in tokens).strip()


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the text is too long: the limit is {MAX_LENGTH:,} characters")


def plain_text(text: str, has_comments: bool = True) -> str:
    """The text without comments, and with ASCII for its typography.

    >>> plain_text("1 − ½x² /* tail */")
    '1 - (1/2)x^(2)'
    """
    check_length(text)
    if point := _RAISED_POINT.search(text):
        raise InputError(
            f"{quoted(point[0])} is ambiguous: write a decimal point, or * to multiply"
        )
    if _THIN_SPACE.search(text):
        raise InputError("a thin space between digits is ambiguous: remove it, or write a comma")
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
    division = _NUMBER_AS_COMMENT if "{" in text else _FLOOR_DIVISION
    if division.search(text) or "//" in _tight_comment(text):
        raise InputError("'//' is ambiguous here: write / to divide, or # to start a comment")
    if cell := _FAILED_CELL.search(text):
        raise InputError(f"{quoted(cell[0])} is a spreadsheet's error, not a number")
    if _tight_comment(text):
        raise InputError("'#' is ambiguous directly after a digit: put a space before a comment")
    if directive := _DIRECTIVE.search(text):
        raise InputError(f"cannot follow {quoted(directive[0].strip())}: {AUDIT_THE_CODE}")
    return _COMMENT.sub(_blank, _BROKEN_NUMBER.sub("", text))


def _tight_comment(text: str) -> str:
    """What starts a comment so close to a digit that it may be none."""
    comments = _COMMENT.finditer(text)
    found = (_TIGHT_COMMENT.match(text, each.start() - 1) for each in comments if each.start())
    return next((each[0] for each in found if each), "")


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
            if foreign := _FOREIGN_EXPONENT.match(plain, match.end()):
                raise InputError(
                    f"{quoted(match['number'] + foreign[0])} is ambiguous: write an exponent with "
                    "e, as in 5e-1, and put spaces around a + or -"
                )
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
    if re.fullmatch(r"0\d+|0\d\d\.\d*", text):
        raise InputError(
            f"{quoted(text)} is ambiguous: write a decimal point, not a decimal comma, "
            "and no thousands separators or leading zeros"
        )
    if not _GROUPED.fullmatch(match["decimal"] or ""):
        raise InputError(
            f"{quoted(text)} is ambiguous: an underscore may only group thousands. "
            "Write the number in base 10, without it"
        )
    if match["suffix"] and not match["hex"] and re.fullmatch(r"\d+f\d+", text, re.I):
        raise InputError(f"{quoted(text)} is ambiguous: write an exponent with e, or add a point")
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

"""The words in conditions, such as "for all even n", turned into comparisons and a parity."""

import re

from taylorcert.errors import InputError

PARITIES = ("even", "odd")

_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonzero": "!="}
_SIGN = r"(positive|negative|non-?negative|non-?zero)"
# A quantifier starts a clause. Were it dropped, "x < 1 for all n" would bound x by 1·n.
_QUANTIFIER = re.compile(r"\b(?:for|all|every|each|any)\b|∀|&&?|;")
_DOMAIN = re.compile(
    r"""\breal(?=\ x\b) | (?<=\bx)\ (?:is\ )?real\b | (?<=\bx)\ ?(?:\bin\b|∈)\ ?R\b
      | \b(?:integer|whole)\ (?=n\b) | (?<=\bn)\ integer\b""",
    re.VERBOSE,
)
_NATURALS = re.compile(r"\bn ?(?:\bin\b|∈) ?N\b")
_SIGN_BEFORE = re.compile(rf"\b{_SIGN} +((?:even |odd )?([xn]))\b")
_SIGN_AFTER = re.compile(rf"\b([xn]) (?:is )?{_SIGN}\b")
_PARITY_LAST = re.compile(r"(?:^|(?<=,))\s*(n ?[<>]=? ?\d+) (even|odd)\b")
_PARITY = re.compile(
    r"(?<![\d)|] )(?<!\b[xn] )"  # After a value, a comma is missing.
    r"\b(?:(even|odd) n\b(?! ?[-+*/^])|n (?:is )?(even|odd)\b(?= ?(?:,|and\b|$)))"
)
_END = r"((?:(?!\bin\b)[^,∈])*?)"
_MEMBERSHIP = re.compile(rf"\b([xn]) ?(?:in|∈) ?([\[(]){_END},{_END}([\])])(?= ?(?:,|and\b|$))")


def without_phrases(plain: str) -> tuple[str, int | None]:
    """Comparisons and bare names between commas, and n mod 2 if the words fix that.

    >>> without_phrases("positive even n, x in [0,1)")
    ('n > 0, n, 0 <= x < 1', 0)
    """
    if _NATURALS.search(plain):
        raise InputError("'n in N' is ambiguous: write n >= 0 or n >= 1")
    plain = " ".join(_DOMAIN.sub("", _QUANTIFIER.sub(",", plain)).split())
    plain = _SIGN_BEFORE.sub(lambda found: f"{_signed(found[3], found[1])}, {found[2]}", plain)
    plain = _SIGN_AFTER.sub(lambda found: _signed(found[1], found[2]), plain)
    plain = _PARITY_LAST.sub(r"\2 \1", plain)
    parities = {PARITIES.index(before or after) for before, after in _PARITY.findall(plain)}
    if len(parities) > 1:
        raise InputError("nothing meets them, as n is both even and odd")
    return _MEMBERSHIP.sub(_as_chain, _PARITY.sub("n", plain)), min(parities, default=None)


def _signed(name: str, word: str) -> str:
    return f"{name} {_SIGNS[word.replace('-', '')]} 0"


def _as_chain(found: re.Match[str]) -> str:
    name, opening, low, high, closing = found.groups()
    return f"{low} <{'=' * (opening == '[')} {name} <{'=' * (closing == ']')} {high}"

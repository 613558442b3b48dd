"""Reading a polynomial as people paste it, or as Python code holds it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

from flint import fmpq, fmpq_poly, fmpz

from taylorcert.balls.reals import height
from taylorcert.errors import InputError
from taylorcert.parsing.constants import read_constant
from taylorcert.parsing.expansion import MAX_DEGREE, check_size, expand
from taylorcert.parsing.expression import BRACKETS, Vocabulary, depths, parse
from taylorcert.parsing.tokens import Token, plain_text, tokenize

_VOCABULARY = Vocabulary(
    "write the variable as x, powers with ^, and constants in digits", variables=tuple("xXrtuyzps")
)

# What stands around the mathematics in source code: `static const float c[6] =`, `p(x) =`.
_DECLARATION = re.compile(r"[a-z_][\w\s:<>,;&\[\]]*(?:\(\w\)\s*)?=(?!=)|return\b|lambda \w:", re.I)
_ARRAY_CALL = re.compile(r"(?:(?:np|numpy|jnp|torch)\.)?(?:array|asarray|tensor)(\(.*\))", re.S)
_FORMS = "write ascending coefficients, as in '1, 1, 1/2', or an expression, as in '1 + x + x^2/2'"
_SEPARATOR_NAMES = {",": "commas", ";": "semicolons", " ": "spaces"}


def read_polynomial(source: Any) -> fmpq_poly:
    """The exact polynomial in a text, a SymPy expression, or ascending coefficients.

    >>> read_polynomial("{1, 0x1p-1f, 1/6,}") == read_polynomial("1 + x/2 + x²/3!")
    True
    """
    if isinstance(source, str) or hasattr(source, "as_expr"):
        return _parse(str(source.as_expr() if hasattr(source, "as_expr") else source))
    if getattr(source, "ndim", None) == 1 and hasattr(source, "tolist"):
        source = source[: MAX_DEGREE + 2].tolist()
    # Not just any iterable: numpy.poly1d descends, and a Chebyshev series has another basis.
    if not isinstance(source, Sequence | Iterator) or isinstance(source, bytes | bytearray):
        raise InputError(
            "a polynomial is text or a flat sequence of ascending coefficients, "
            f"not a value of type {type(source).__name__}"
        )
    return _assemble([read_constant(each) for each in islice(source, MAX_DEGREE + 2)])


def _assemble(coefficients: list[fmpq]) -> fmpq_poly:
    if not coefficients:
        raise InputError(f"no polynomial given: {_FORMS}")
    denominator = fmpz(1)
    for coefficient in coefficients:
        denominator = denominator.lcm(coefficient.q)
        check_size(len(coefficients) - 1, denominator.bit_length())
    p = fmpq_poly(coefficients)
    check_size(p.degree(), height(p))
    return p


def _parse(text: str) -> fmpq_poly:
    plain = plain_text(text).removesuffix(";")
    if "..." in plain:
        raise InputError("'...' leaves terms out: write them all")
    if declaration := _DECLARATION.match(plain):
        plain = plain[declaration.end() :].strip()
    if call := _ARRAY_CALL.fullmatch(plain):
        if "dtype" in plain:
            raise InputError("give the list alone, and its format by an f suffix or as the dtype")
        plain = call[1]
    tokens = tokenize(plain)
    if any(token.kind == "name" and token.text not in _VOCABULARY.functions for token in tokens):
        tree = parse(tokens, _VOCABULARY)
        if len(tree.variables) > 1:
            raise InputError(
                f"there are two variables, {' and '.join(sorted(tree.variables)[:2])}: use one"
            )
        return expand(tree)
    return _assemble([expand(parse(each, _VOCABULARY))[0] for each in _entries(_unwrapped(tokens))])


def _unwrapped(tokens: list[Token]) -> list[Token]:
    """The tokens without the brackets around the whole list: up to three, as in ({{...}})."""
    for _ in range(3):
        closed = tokens and BRACKETS.get(tokens[0].text) == tokens[-1].text
        if closed and all(depths(tokens)[1:]):
            tokens = tokens[1:-1]
    return tokens


def _entries(tokens: list[Token]) -> list[list[Token]]:
    """Split a list at its separators, and refuse it where it could be split in another way."""
    entries: list[list[Token]] = [[]]
    separators: set[str] = set()
    loose_sign = signed_entry = False
    for token, following, depth in zip(tokens, [*tokens[1:], None], depths(tokens), strict=False):
        if depth == 0 and token.text in (",", ";"):
            if not entries[-1]:
                raise InputError("a coefficient is missing before a separator: write 0 for none")
            separators.add(token.text)
            entries.append([])
            continue
        if depth == 0 and token.space and entries[-1] and _ends_value(entries[-1][-1]):
            is_sign = token.text in ("+", "-")
            if is_sign and (following is None or following.space):
                loose_sign = True
            elif is_sign or token.kind != "sign" or token.text in BRACKETS:
                signed_entry |= is_sign
                separators.add("\n" if "\n" in token.space else " ")
                entries.append([])
        entries[-1].append(token)
    punctuated = bool(separators & {",", ";"})
    if signed_entry if punctuated else loose_sign:
        raise InputError(
            "a + or - is ambiguous: it may start a coefficient or join two numbers. "
            "Put a comma after every coefficient"
        )
    _check_separators(tokens, separators)
    return entries if entries[-1] else entries[:-1]


def _ends_value(token: Token) -> bool:
    return token.kind == "number" or token.text in ("!", *BRACKETS.values())


def _check_separators(tokens: list[Token], separators: set[str]) -> None:
    mixed = [name for separator, name in _SEPARATOR_NAMES.items() if separator in separators]
    if len(mixed) > 1:
        raise InputError(
            f"the list is ambiguous, as it mixes {mixed[0]} and {mixed[1]}: "
            "use one separator, and decimal points rather than decimal commas"
        )
    commas = [following for token, following in pairwise(tokens) if token.text == ","]
    tight = any(not each.space and each.kind == "number" for each in commas)
    spaced = "\n" in separators or any(each.space and "\n" not in each.space for each in commas)
    if tight and spaced and not any("." in token.text for token in tokens):
        raise InputError(
            "the list is ambiguous, as some commas may be decimal commas: "
            "write decimal points, or a space after every comma"
        )

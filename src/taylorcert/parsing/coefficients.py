"""Reading a polynomial as people paste it, or as Python code holds it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from taylorcert.errors import InputError, quoted
from taylorcert.parsing.bases import from_numpy, in_basis
from taylorcert.parsing.constants import read_constant
from taylorcert.parsing.expansion import MAX_DEGREE, checked, expand
from taylorcert.parsing.expression import Vocabulary, parse
from taylorcert.parsing.lists import split_list
from taylorcert.parsing.tokens import AUDIT_THE_CODE, Token, plain_text, tokenize
from taylorcert.parsing.tree import Node

_VOCABULARY = Vocabulary(
    "write the variable as x, powers with ^, and constants in digits", variables=tuple("xXrtuyzps")
)

# What stands around the mathematics in source code: `static const float c[6] =`, `p(x) =`.
_DECLARATION = re.compile(
    r"[a-z_][\w\s:<>,;&\[\]]*(?:\(\w\)\s*)?(?<![<>])=(?!=)|return\b|lambda \w:", re.I
)
_ARRAY_CALL = re.compile(r"(?:(?:np|numpy|jnp|torch)\.)?(?:array|asarray|tensor)(\(.*\))", re.S)
_FORMS = "write ascending coefficients, as in '1, 1, 1/2', or an expression, as in '1 + x + x^2/2'"
_STATEMENTS = re.compile(r"=|;\s*[a-z_]|\b(?:return|for|while|if|float|double|def)\b", re.I)
# Printed on two lines, exponents stand above the rest and would be read as terms or factors.
_RAISED_EXPONENTS = re.compile(r"(?:(?:[2-9]|\d\d+)[ \t]*)+\n(?!\s*[+-]\s)")
# A whole entry in quotes, as in CSV and in our own JSON.
_QUOTED = re.compile(r"""(?<![^\s,;\[({])(["'])([\w.+/-]+)\1(?![^\s,;\])}])""")
_LOST_EXPONENT = re.compile(r"\*\s*10-\d")


class Given(NamedTuple):
    """A polynomial, and the form in which it came."""

    polynomial: fmpq_poly
    entries: Sequence[fmpq] | None = None  # Of a bare list, which says nothing of order or basis.
    tree: Node | None = None  # Of an expression, which says how to evaluate it.


def read_polynomial(source: Any) -> fmpq_poly:
    """The exact polynomial in a text, an object of SymPy or NumPy, or ascending coefficients.

    >>> read_polynomial("{1, 0x1p-1f, 1/6,}") == read_polynomial("1 + x/2 + x²/3!")
    True
    """
    return read_given(source).polynomial


def read_given(source: Any) -> Given:
    if isinstance(source, str):
        return _parse(source)
    if isinstance(source, fmpq_poly):
        return Given(checked(source))
    if hasattr(source, "as_expr"):
        from taylorcert.parsing.from_sympy import sympy_text

        # SymPy reorders terms, so its expressions no longer say how they were written.
        return Given(expand(_expression(plain_text(sympy_text(source)))))
    if (series := from_numpy(source)) is not None:
        return Given(series)
    if getattr(source, "ndim", None) == 1 and hasattr(source, "tolist"):
        source = source[: MAX_DEGREE + 2].tolist()
    if not isinstance(source, Sequence | Iterator) or isinstance(source, bytes | bytearray):
        raise InputError(
            "a polynomial is text or a flat sequence of ascending coefficients, "
            f"not a value of type {type(source).__name__}"
        )
    return _listed([read_constant(each) for each in islice(source, MAX_DEGREE + 2)])


def _listed(entries: list[fmpq]) -> Given:
    if not entries:
        raise InputError(f"no polynomial given: {_FORMS}")
    return Given(in_basis(entries), entries)


def _parse(text: str) -> Given:
    plain = plain_text(text).removesuffix(";")
    plain = _QUOTED.sub(r"\2", plain)
    if "..." in plain:
        raise InputError("'...' leaves terms out: write them all")
    if declaration := _DECLARATION.match(plain):
        plain = plain[declaration.end() :].strip()
    if call := _ARRAY_CALL.fullmatch(plain):
        if "dtype" in plain:
            raise InputError("give the list alone, and its format by an f suffix or as the dtype")
        plain = call[1]
    if _STATEMENTS.search(plain):
        raise InputError(f"cannot read statements: {AUDIT_THE_CODE}")
    if lost := _LOST_EXPONENT.search(plain):
        raise InputError(f"{quoted(lost[0])} is ambiguous: write 10^-, or spaces around the minus")
    tokens = tokenize(plain)
    names = [token.text for token in tokens if token.kind == "name"]
    names = [name for name in names if name not in _VOCABULARY.functions]
    # A stray word says more than whatever a list trips over when it is taken for an expression.
    if stray := [name for name in names if name not in _VOCABULARY.variables]:
        raise _VOCABULARY.refusal(stray[0])
    if names:
        tree = _expression(plain)
        return Given(expand(tree), tree=tree)
    return _listed([expand(parse(entry, _VOCABULARY))[0] for entry in split_list(tokens)])


def _expression(plain: str) -> Node:
    if _RAISED_EXPONENTS.match(plain):
        raise InputError("the first line is ambiguous: it may hold exponents. Write powers with ^")
    tokens = tokenize(plain)
    tree = parse(tokens, _VOCABULARY)
    _check_products(tokens)
    if len(tree.variables) > 1:
        first, second, *_ = sorted(tree.variables)
        raise InputError(f"there are two variables, {first} and {second}: use one")
    return tree


def _check_products(tokens: list[Token]) -> None:
    """Refuse factors without a * that may be terms without a +, or digits as in 0.1(6)."""
    for i, (before, token) in enumerate(pairwise(tokens)):
        is_variable = before.text in _VOCABULARY.variables
        if not (before.kind == "number" or before.text == ")" or is_variable):
            continue
        starts_value = token.kind == "name" or token.text == "("
        is_digits = (
            token.text == "(" and tokens[i + 2].kind == "number" and tokens[i + 3].text == ")"
        )
        if (
            (starts_value and "\n" in token.space)
            or (is_variable and token.kind == "name")
            or is_digits
        ):
            raise InputError(f"an operator is missing after {quoted(before.text)}: write + or *")

"""Reading a claim and its conditions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from taylorcert.errors import InputError, quoted
from taylorcert.parsing.expression import depths, parse
from taylorcert.parsing.language import VOCABULARY, check_language
from taylorcert.parsing.printing import latex_of, text_of
from taylorcert.parsing.tokens import Token, plain_text, tokenize
from taylorcert.parsing.tree import Node

# The signs of left - right for which each relation holds.
RELATIONS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
LATEX = {"<": "<", "<=": r"\le", "=": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
PARITIES = ("even", "odd")

_SUBSCRIPT = re.compile(r"(?<![A-Za-z_])f_(\d+|n|\{[^{}]*\}|\([^()]*\))\s*\(")
_FILLER = re.compile(
    r"\b(?:for|all|every|real(?= x\b)|(?<=\bx )real|(?:integer|whole)(?= n\b)|(?<=\bn )integer)\b"
)
_PARITY = re.compile(r"\b(?:(even|odd)\s+n|n\s+(?:is\s+)?(even|odd))\b")
_MEMBERSHIP = re.compile(r"\b([xn])\s*(?:in|∈)\s*([\[(])([^,]*),([^,]*?)([\])])(?=\s*(?:,|$))")
_INFINITY = re.compile(r"([+-]?)(?:inf|infinity|oo)")


class Comparison(NamedTuple):
    """left relation right, where the relation is a key of RELATIONS."""

    left: Node
    relation: str
    right: Node

    @property
    def variables(self) -> frozenset[str]:
        return self.left.variables | self.right.variables

    def __str__(self) -> str:
        return _joined([self], latex=False)

    def latex(self) -> str:
        return _joined([self], latex=True)


@dataclass(frozen=True)
class Problem:
    """Every comparison of `claim` holds at each real x and whole n ≥ 0 that meet the conditions.

    `parity` is n mod 2, where the conditions fix that.
    """

    claim: tuple[Comparison, ...]
    conditions: tuple[Comparison, ...] = ()
    parity: int | None = None

    @property
    def variables(self) -> frozenset[str]:
        named = frozenset().union(*(each.variables for each in self.claim + self.conditions))
        return named if self.parity is None else named | {"n"}

    def __str__(self) -> str:
        scope = ", ".join(filter(None, [*self._scope(), _joined(self.conditions, latex=False)]))
        return _joined(self.claim, latex=False) + (f" for {scope}" if scope else "")

    def latex(self) -> str:
        words = [rf"\text{{{each[:-1]}}}{each[-1]}" for each in self._scope()]
        scope = r",\ ".join(filter(None, [*words, _joined(self.conditions, latex=True)]))
        return _joined(self.claim, latex=True) + (rf"\quad\text{{for }}{scope}" if scope else "")

    def _scope(self) -> list[str]:
        """What the conditions leave unsaid."""
        bound = {name for each in self.conditions for name in each.variables}
        parity = [] if self.parity is None else [f"{PARITIES[self.parity]} n"]
        unbound = self.variables - bound - {"n" for _ in parity}
        return [*(f"all {name}" for name in sorted(unbound)), *parity]


def read_problem(claim: str, conditions: str | None = None) -> Problem:
    """The problem in two texts.

    >>> print(read_problem("f_n(x) f_n(−x) ≥ 1", "even n>=2, 0 < |x| < n"))
    f(n, x)*f(n, -x) >= 1 for even n, n >= 2, 0 < abs(x) < n
    """
    plain = _plain(claim)
    if re.search(r"\bfor\b", plain):
        raise InputError("give the conditions apart from the claim, with --for")
    stated = tuple(each for part in _parts(plain) for each in _chain(part, is_claim=True))
    if not stated:
        raise InputError("no claim given: write one such as 'exp(x) >= 1 + x'")
    try:
        return Problem(stated, *_read_conditions(_plain(conditions or "")))
    except InputError as error:
        raise type(error)(f"in the conditions: {error}") from None


def _plain(text: str) -> str:
    plain = " ".join(plain_text(text, has_comments=False).split())
    return _SUBSCRIPT.sub(r"f(\1, ", plain)


def _read_conditions(plain: str) -> tuple[tuple[Comparison, ...], int | None]:
    def as_chain(found: re.Match[str]) -> str:
        name, opening, low, high, closing = found.groups()
        return f"{low} <{'=' * (opening == '[')} {name} <{'=' * (closing == ']')} {high}"

    if any(map(_is_bare_name, _parts(plain))):
        raise InputError("a name by itself, as in 'x, n > 0', is ambiguous: bound each in turn")
    parities = {PARITIES.index(before or after) for before, after in _PARITY.findall(plain)}
    if len(parities) > 1:
        raise InputError("nothing meets them, as n is both even and odd")
    plain = _MEMBERSHIP.sub(as_chain, _FILLER.sub("", _PARITY.sub("n", plain)))
    # What is left of "even n" or "all x" says nothing more.
    parts = [part for part in _parts(plain) if not _is_bare_name(part)]
    conditions = tuple(each for part in parts for each in _chain(part, is_claim=False))
    return conditions, min(parities, default=None)


def _is_bare_name(part: list[Token]) -> bool:
    return [each.text for each in part] in (["n"], ["x"])


def _parts(plain: str) -> list[list[Token]]:
    """The tokens between the outermost commas."""
    tokens = tokenize(plain)
    parts: list[list[Token]] = [[]]
    for token, depth in zip(tokens, depths(tokens), strict=True):
        if token.text == "or":
            raise InputError("'or' is outside the language: state each case by itself")
        if depth == 0 and token.text in (",", "and"):
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def _chain(tokens: list[Token], is_claim: bool) -> Iterator[Comparison]:
    """Each neighbouring pair of a chain such as 0 < x <= 1."""
    sides: list[list[Token]] = [[]]
    relations = []
    for token, depth in zip(tokens, depths(tokens), strict=True):
        if token.text not in RELATIONS:
            sides[-1].append(token)
            continue
        if depth > 0:
            raise InputError(
                f"{quoted(token.text)} stands inside a bracket, or one is never closed"
            )
        if token.text == "!=" and not token.space and is_claim:
            _refuse_factorial(sides[-1])
        relations.append(token.text)
        sides.append([])
    if not relations:
        written = "".join(token.space + token.text for token in tokens).strip()
        _side(tokens)
        raise InputError(
            f"{quoted(written)} compares nothing: use <, <=, >, >=, = or !=, and decimal points"
        )
    if not all(sides):
        raise InputError("a side of a comparison is missing: the signs are <, <=, >, >=, = and !=")
    if not is_claim:
        for end, sign in ((0, -1), (-1, 1)):
            if relations and _is_no_bound(sides[end], relations[end], sign):
                del sides[end], relations[end]
    trees = [_side(side) for side in sides]
    return map(Comparison, trees, relations, trees[1:])


def _is_no_bound(side: list[Token], relation: str, position: int) -> bool:
    """Whether this is the `-inf <` that opens a chain, or the `< inf` that closes one."""
    found = _INFINITY.fullmatch("".join(token.text for token in side))
    direction = {"<": 1, ">": -1}.get(relation[0], 0)
    return found is not None and (-1 if found[1] == "-" else 1) == position * direction


def _side(tokens: Sequence[Token]) -> Node:
    tree = parse(tokens, VOCABULARY)
    check_language(tree)
    return tree


def _refuse_factorial(before: list[Token]) -> None:
    try:
        _side([*before, Token("sign", "!", "")])
    except InputError:
        return
    raise InputError("'!=' is ambiguous here: write ' != ' with spaces, or '! =' for a factorial")


def _joined(comparisons: Sequence[Comparison], latex: bool) -> str:
    """The comparisons, with chains put together again."""
    write, comma = (latex_of, r",\ ") if latex else (text_of, ", ")
    text, last = "", None
    for left, relation, right in comparisons:
        if left is not last:
            text += (comma if text else "") + write(left)
        text += f" {LATEX[relation] if latex else relation} {write(right)}"
        last = right
    return text

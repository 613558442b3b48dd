"""Reading a claim and its conditions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from taylorcert.errors import InputError, quoted
from taylorcert.parsing.expression import BRACKETS, depths, parse
from taylorcert.parsing.language import VOCABULARY, check_language
from taylorcert.parsing.phrases import PARITIES, without_phrases
from taylorcert.parsing.printing import latex_of, text_of
from taylorcert.parsing.spellings import claim_tokens, respelled
from taylorcert.parsing.tokens import Token, source_of
from taylorcert.parsing.tree import Node

# The signs of left - right for which each relation holds.
RELATIONS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
LATEX = {"<": "<", "<=": r"\le", "=": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}

_APART = "give the conditions apart from the claim, with --for"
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
        return _joined(self.claim, latex=False, comma=" and ") + (f" for {scope}" if scope else "")

    def latex(self) -> str:
        words = [rf"\text{{{each[:-1]}}}{each[-1]}" for each in self._scope()]
        scope = r",\ ".join(filter(None, [*words, _joined(self.conditions, latex=True)]))
        claim = _joined(self.claim, latex=True, comma=r"\text{ and }")
        return claim + (rf"\quad\text{{for }}{scope}" if scope else "")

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
    plain = respelled(claim)
    if re.search(r"\b(?:for|if|when|where)\b|∀", plain):
        raise InputError(_APART)
    tokens = claim_tokens(plain.rstrip(",;"))
    stated = tuple(each for part in _parts(tokens) for each in _chain(part, is_claim=True))
    if not stated:
        raise InputError("no claim given: write one such as 'exp(x) >= 1 + x'")
    # Papers write a condition after a comma, and it must not be taken for a second claim.
    if any(
        token.text == "," and not depth for token, depth in zip(tokens, depths(tokens), strict=True)
    ):
        raise InputError(f"a comma in a claim is ambiguous: {_APART}, or join claims with 'and'")
    try:
        return Problem(stated, *_read_conditions(respelled(conditions or "")))
    except InputError as error:
        raise type(error)(f"in the conditions: {error}") from None


def _read_conditions(plain: str) -> tuple[tuple[Comparison, ...], int | None]:
    if any(map(_is_bare_name, _parts(claim_tokens(plain)))):
        raise InputError("a name by itself, as in 'x, n > 0', is ambiguous: bound each in turn")
    plain, parity = without_phrases(plain)
    # What is left of "even n" or "all x" says nothing more.
    parts = [part for part in _parts(claim_tokens(plain)) if not _is_bare_name(part)]
    return tuple(each for part in parts for each in _chain(part, is_claim=False)), parity


def _is_bare_name(part: list[Token]) -> bool:
    return [each.text for each in part] in (["n"], ["x"])


def _parts(tokens: list[Token]) -> list[list[Token]]:
    """The tokens between the outermost commas."""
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
        _side(tokens)
        raise InputError(
            f"{quoted(source_of(tokens))} compares nothing: use <, <=, >, >=, = or !=, "
            "and decimal points"
        )
    if not all(sides):
        raise InputError("a side of a comparison is missing: the signs are <, <=, >, >=, = and !=")
    for side in sides[1:-1]:
        _refuse_lost_comma(side[-2:] if is_claim else side)
    if not is_claim:
        for end, sign in ((0, -1), (-1, 1)):
            if relations and _is_no_bound(sides[end], relations[end], sign):
                del sides[end], relations[end]
    trees = [_side(side) for side in sides]
    return map(Comparison, trees, relations, trees[1:])


def _refuse_lost_comma(side: list[Token]) -> None:
    """Without a comma, "x < 1 n > 2" and "n > 2 -1 < x" would pass for chains."""
    for before, token, after in zip(side, side[1:], [*side[2:], None], strict=False):
        ends_value = before.kind != "sign" or before.text in ("!", *BRACKETS.values())
        is_signed = token.text in ("+", "-") and after is not None and not after.space
        is_opening = token.text == "|" and after is not None and not after.space
        if token.space and ends_value and (token.kind == "name" or is_signed or is_opening):
            raise InputError(
                f"{quoted(source_of(side))} is ambiguous in a chain: write a comma between "
                "conditions, * in a product, and spaces on both sides of a + or -"
            )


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


def _joined(comparisons: Sequence[Comparison], latex: bool, comma: str | None = None) -> str:
    """The comparisons, with chains put together again."""
    write = latex_of if latex else text_of
    comma = comma or (r",\ " if latex else ", ")
    text, last = "", None
    for left, relation, right in comparisons:
        if left is not last:
            text += (comma if text else "") + write(left)
        text += f" {LATEX[relation] if latex else relation} {write(right)}"
        last = right
    return text

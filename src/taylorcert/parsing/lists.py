"""Splitting a pasted list into its entries. What could be split in another way is refused."""

import re
from itertools import pairwise

from taylorcert.errors import InputError, quoted
from taylorcert.parsing.expression import BRACKETS, depths
from taylorcert.parsing.tokens import Token, source_of

_SEPARATOR_NAMES = {",": "commas", ";": "semicolons", " ": "spaces"}
_FORTRAN_REPEAT = re.compile(r"\d+\*[01](?:\.0*)?")  # As a product it would be pointless.
_THOUSANDS = re.compile(r"(?m)^[ \t]*[+-]?\d{1,3}(?:,\d{3})+(?:\.\d*)?$")  # Alone on a line.
_BRACKETED = re.compile(r"\([\d.]+\)")
_ADD_COMMAS = "Put a comma after every coefficient"


def split_list(tokens: list[Token]) -> list[list[Token]]:
    """The tokens of each entry."""
    tokens = _unwrapped(tokens)
    entries, separators = _entries(tokens)
    _check_separators(tokens, separators)
    _check_labels(entries, lines_run_on="\n" not in separators)
    if " " in separators:
        _check_digit_groups(entries)
    for entry in entries:
        _check_entry(entry, is_punctuated=bool(separators & {",", ";"}), is_alone=len(entries) == 1)
    return entries


def _unwrapped(tokens: list[Token]) -> list[Token]:
    """The tokens without the brackets around the whole list: up to three, as in ({{...}})."""
    for _ in range(3):
        closed = tokens and BRACKETS.get(tokens[0].text) == tokens[-1].text
        if closed and all(depths(tokens)[1:]):
            tokens = tokens[1:-1]
    return tokens


def _entries(tokens: list[Token]) -> tuple[list[list[Token]], set[str]]:
    """The entries, and the kinds of separator between them."""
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
            f"a + or - is ambiguous: it may start a coefficient or join two numbers. {_ADD_COMMAS}"
        )
    return entries if entries[-1] else entries[:-1], separators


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
    if "\n" in separators and (grouped := _THOUSANDS.search(source_of(tokens))):
        raise InputError(f"{quoted(grouped[0])} is ambiguous: write no thousands separators")


def _check_labels(entries: list[list[Token]], lines_run_on: bool) -> None:
    """Refuse a printout in which positions stand among the values."""
    if 0 < sum(entry[0].text in ("[", "{") for entry in entries) < len(entries):
        raise InputError(
            "the list is ambiguous, as only some entries are in brackets: "
            "they may be positions, as in [1]. Give the coefficients alone"
        )
    bracketed = [text for entry in entries if _BRACKETED.fullmatch(text := source_of(entry))]
    if bracketed and any(entry[0].text != "(" for entry in entries):
        raise InputError(
            f"{quoted(bracketed[0])} is ambiguous: it may be a position, or a spreadsheet's "
            "negative number. Write it without brackets"
        )
    starts = [i for i, entry in enumerate(entries) if i == 0 or "\n" in entry[0].space]
    if len(starts) < 2 or any(b - a < 2 for a, b in pairwise([*starts, len(entries)])):
        return
    firsts = ["".join(token.text for token in entries[i]).removesuffix(".") for i in starts]
    if firsts in ([str(first + k) for k in range(len(starts))] for first in (0, 1)):
        raise InputError(
            "the list is ambiguous, as its first column may number the lines: "
            "give the coefficients alone, on one line"
        )
    if not lines_run_on and starts == list(range(0, len(entries), 2)):
        raise InputError(
            "the list is ambiguous, as it has two columns: one may hold powers or errors. "
            "Give the coefficients alone, on one line"
        )


def _check_digit_groups(entries: list[list[Token]]) -> None:
    """Printed tables write 0.99999 99995 for one number, and Mathematica writes 1.5 10^-3."""
    for before, (token, *rest) in pairwise(entries):
        if "." in before[-1].text and source_of([token, *rest]).startswith("10^"):
            raise InputError(
                f"{quoted(source_of([before[-1], token, *rest]))} is ambiguous: it may be a "
                f"product. Write * or an exponent with e. {_ADD_COMMAS}"
            )
        if not rest and re.fullmatch(
            r"\d*\.\d{3,} \d{3,}", f"{before[-1].text}{token.space}{token.text}"
        ):
            raise InputError(
                f"{quoted(f'{before[-1].text} {token.text}')} is ambiguous: it may be one number "
                f"with its digits in groups. {_ADD_COMMAS}"
            )


def _check_entry(entry: list[Token], is_punctuated: bool, is_alone: bool) -> None:
    """Refuse arithmetic that may be no arithmetic, or may apply to other entries too."""
    shown = quoted(source_of(entry))
    levels = depths(entry)
    is_repeat = _FORTRAN_REPEAT.fullmatch(source_of(entry))
    if is_repeat or (entry[-1].text == "]" and entry[0].text != "["):
        raise InputError(f"{shown} is ambiguous: it may repeat or scale a list. Write the list out")
    for i, (before, token) in enumerate(pairwise(entry), 1):
        after = entry[i + 1] if i + 1 < len(entry) else token
        if not _ends_value(before):
            continue
        if before.text == "]" and token.text != "]":
            raise InputError(
                f"{shown} is ambiguous: it may repeat or join lists. Write the list out"
            )
        if token.text in ("*", "/", "^"):
            space = token.space + after.space
            if "\n" in space or (space and not (levels[i] or is_punctuated or is_alone)):
                raise InputError(
                    f"{shown} is ambiguous: it may be a common factor of the list. "
                    "Multiply it into every coefficient, and put commas between them"
                )
        elif token.text in ("+", "-"):
            in_inner_list = levels[i] and token.space and not after.space
            is_tight = not token.space and not after.space and before.kind == after.kind
            lost_e = (
                is_tight and after.text.isdigit() and ("." in before.text or before.text == "10")
            )
            run_together = is_tight and not (levels[i] or is_punctuated or is_alone)
            trails = not token.space and after.space and not (levels[i] or is_punctuated)
            if in_inner_list or lost_e or run_together or trails:
                raise InputError(
                    f"the {token.text} in {shown} is ambiguous: it may belong to a coefficient or "
                    f"an exponent. {_ADD_COMMAS}, and spaces around a sum's signs"
                )
        elif token.text in BRACKETS or (token.text == "!" and token.space):
            raise InputError(f"{shown} is ambiguous: write *, or a comma, or leave a remark out")

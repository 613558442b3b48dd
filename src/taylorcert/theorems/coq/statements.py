"""Statements as Coq propositions, and the file of them all: proofs/coq/Statements.v."""

from collections.abc import Iterator, Mapping, Sequence

from taylorcert.theorems.catalogue import THEOREMS
from taylorcert.theorems.coq.terms import NotPrintable, Printer
from taylorcert.theorems.core import terms
from taylorcert.theorems.core.definitions import DEFINITIONS
from taylorcert.theorems.core.notation import PLAIN
from taylorcert.theorems.core.statements import IS_C1, Statement, eq, ge
from taylorcert.theorems.core.terms import even2, f, odd, root, x, x_star

_RELATIONS = {"=": "=", "≠": "<>", "<": "<", "≤": "<=", ">": ">", "≥": ">="}
_HEADER = """\
(** Generated from the Python statements; do not edit. To regenerate: python scripts/update_docs.py

    Theorems.v proves each of these. *)

Require Import Definitions.

(* f_n has derivatives of all orders, everywhere. *)
Definition smoothness : Prop := forall (n k : nat) (x : R), ex_derive_n (f n) k x.

(* The bound of `taylorcert order --on A B`. The engine has no words for "all logits in a range". *)
Definition plain_error : Prop :=
  forall (K : nat) (xs : nat -> R) (n : nat) (a b : R) (i : nat),
  Nat.Even n -> (1 <= i <= K)%nat -> (forall k, (1 <= k <= K)%nat -> a <= xs k <= b) ->
  Rabs (p K xs n i / p_exact K xs i - 1) <= (exp (- a) * f n a) / (exp (- b) * f n b) - 1.
"""
# The engine reads x_n* and r_n so, without a definition that it could check.
_MEANINGS = (ge(f(even2, x), f(even2, x_star(even2))), eq(f(odd, root(odd)), 0))


def catalogue() -> dict[str, Sequence[Statement]]:
    """What Coq must prove, by name: what the engine takes as defined, and then each theorem."""
    theorems = {name: each.goals for name, each in THEOREMS.items()}
    definitions = [each.statement for each in DEFINITIONS]
    return {"meanings": _MEANINGS, "definitions": definitions, **theorems}


def statements_file(theorems: Mapping[str, Sequence[Statement]] | None = None) -> str:
    """The text of Statements.v, for the whole catalogue unless `theorems` is given."""
    named = catalogue() if theorems is None else theorems
    return "\n".join([_HEADER, *(_definition(name, parts) for name, parts in named.items())])


def _definition(name: str, parts: Sequence[Statement]) -> str:
    shown = [f"  (* {_comment(each)} *)\n  ({proposition(each, indent='   ')})" for each in parts]
    return f"Definition {name.replace('-', '_')} : Prop :=\n" + " /\\\n".join(shown) + ".\n"


def _comment(statement: Statement) -> str:
    # The star of x_n* must not end the comment.
    return PLAIN.statement(statement).replace("*", "∗")


def proposition(statement: Statement, indent: str | None = None) -> str:
    """The statement in Coq, with its variables bound: on one line, or on several with `indent`.

    >>> from taylorcert.theorems.statements import gt
    >>> from taylorcert.theorems.terms import even0, f, x
    >>> proposition(gt(f(even0, x), 0))
    'forall (n : nat) (x : R), Nat.Even n -> f n x > 0'
    """
    printer = Printer()
    conditions = [_condition(each, printer) for each in statement.given]
    conclusion = _relation(statement, printer)
    claims = [conclusion, *(each for each in printer.obligations if each not in conditions)]
    binders, ranges = _variables(statement, about_a_row=_names_a_row([*conditions, *claims]))
    gap = " " if indent is None else f"\n{indent}"
    lines = [
        f"forall {' '.join(binders)}," if binders else "",
        " ".join(f"{each} ->" for each in ranges),
        *(f"{each} ->" for each in conditions),
        f" /\\{gap}".join(claims),
    ]
    return gap.join(filter(None, lines))


def _condition(statement: Statement, printer: Printer) -> str:
    if statement.given:
        raise NotPrintable("a condition may not have conditions of its own")
    return _relation(statement, printer)


def _relation(statement: Statement, printer: Printer) -> str:
    left, relation, right = statement.left, statement.relation, statement.right
    if relation == IS_C1:
        return f"is_C1 (fun {printer.real(right).text} => {printer.real(left).text})"
    if relation not in _RELATIONS:
        raise NotPrintable(f"{relation} has no meaning in Coq")
    if relation == "=" and isinstance(left, terms.vector | terms.softmax_of):
        return f"{printer.row_of_numbers(left)} = {printer.row_of_numbers(right)}"
    if relation == "=" and (slope := printer.slope(left)):
        return f"is_derive {slope.function} {slope.point} ({printer.real(right).text})"
    return f"{printer.real(left).text} {_RELATIONS[relation]} {printer.real(right).text}"


def _names_a_row(texts: Sequence[str]) -> bool:
    words = " ".join(texts).replace("(", " ").replace(")", " ").split()
    return not {"K", "xs", *map(str, terms.CLASSES)}.isdisjoint(words)


def _variables(statement: Statement, about_a_row: bool) -> tuple[list[str], list[str]]:
    """The binders of the statement's variables, and the ranges that they keep to."""
    if len(statement.orders) > 1:
        raise NotPrintable("two ranges of n are mixed")
    binders: list[str] = []
    ranges: list[str] = []
    for n in statement.orders:
        binders.append("(n : nat)")
        ranges += _range(n)
    if about_a_row:
        binders.append("(K : nat) (xs : nat -> R)")
        ranges.append("(1 <= K)%nat")
    if classes := [str(each) for each in terms.CLASSES if each in statement.variables]:
        binders.append(f"({' '.join(classes)} : nat)")
        ranges += [f"(1 <= {each} <= K)%nat" for each in classes]
    if reals := [str(each) for each in terms.REALS if each in statement.variables]:
        binders.append(f"({' '.join(reals)} : R)")
    return binders, ranges


def _range(n: terms.OrderSymbol) -> Iterator[str]:
    if n.stride == 2:
        yield "Nat.Odd n" if n.first % 2 else "Nat.Even n"
    if n.first >= n.stride:
        yield f"({n.first} <= n)%nat"

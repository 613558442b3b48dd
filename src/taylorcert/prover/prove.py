"""`tc.prove`."""

import numbers
from typing import Any

from taylorcert.claims import Claim
from taylorcert.errors import InputError, quoted
from taylorcert.prover.report import ProofReport
from taylorcert.prover.worker import Job, settle

MAX_SECONDS = 10**6


def prove(
    claim: Any, conditions: Any = None, *, timeout: float | None = 30, explain: bool = False
) -> ProofReport:
    """Prove a claim about f_n and exp for all x and n that meet the conditions, or refute it.

    Parameters
    ----------
    claim : str or SymPy relation
        A comparison or a chain of them, such as "exp(x) >= 1 + x". It is never executed.
    conditions : str, SymPy relation, or a list of them, optional
        Separated by commas, as in "even n >= 2, 0 <= x < n". Without any, x is every real number
        and n every whole number from 0.
    timeout : float or None
        The seconds after which the verdict is "undecided". To keep to them, the work is done in a
        second process. With None it is done in this one, for as long as it takes.
    explain : bool
        Write the proof out at once. Otherwise that may be left until the report is asked for it.

    Returns
    -------
    ProofReport
        True if the claim is proved. Its `explanation` is the proof.

    Examples
    --------
    >>> prove("exp(x) <= 1 + x + x^2", "x <= 1.79")
    proved     claim: exp(x) <= 1 + x + x^2 for x <= 1.79
    1 proved
    >>> prove("exp(x) <= 1 + x + x^2", "x <= 1.8").counterexample
    {'x': '1.8'}
    """
    if timeout is not None and not _is_duration(timeout):
        raise InputError(
            f"the timeout must be above 0 and up to {MAX_SECONDS:,} seconds, not {quoted(timeout)}"
        )
    job = Job(*_texts(claim, conditions), timeout and float(timeout), explain)
    statement, outcome = settle(job)
    found = Claim("claim", statement, outcome.verdict, outcome.detail, outcome.counterexample)
    return ProofReport((found,), job, outcome.proof)


def _is_duration(timeout: Any) -> bool:
    is_number = isinstance(timeout, numbers.Real) and not isinstance(timeout, bool)
    return is_number and 0 < timeout <= MAX_SECONDS


def _texts(claim: Any, conditions: Any) -> tuple[str, str]:
    """The claim and the conditions, with whatever SymPy's symbols assume among those."""
    several = isinstance(conditions, list | tuple)
    given = [claim, *(conditions if several else [] if conditions is None else [conditions])]
    texts: list[str] = []
    assumed: list[str] = []
    for each in given:
        if isinstance(each, str):
            texts.append(each)
        elif isinstance(each, bool) or (getattr(each, "is_Boolean", False) and each.is_Atom):
            if each is claim or not each:
                raise InputError(
                    f"a relation was evaluated to {each} before it arrived: "
                    "pass it as text, and write sympy.Eq for an equation"
                )
        elif hasattr(each, "free_symbols"):
            from taylorcert.parsing.from_sympy import assumptions, sympy_text

            texts.append(sympy_text(each))
            assumed += assumptions(each)
        else:
            raise InputError(
                f"expected text or a SymPy relation, not a value of type {type(each).__name__}"
            )
    return texts[0], ", ".join([*texts[1:], *dict.fromkeys(assumed)])

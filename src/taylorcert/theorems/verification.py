"""`verify`: check the proofs, then each order on its own."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import PurePath

from taylorcert.errors import InputError, quoted
from taylorcert.orders import Orders, read_orders
from taylorcert.progress import Progress, silent
from taylorcert.theorems.catalogue import COMPUTATIONS, THEOREMS, Computation
from taylorcert.theorems.core.theorem import Theorem
from taylorcert.theorems.results import Verification
from taylorcert.theorems.single_orders import check_order

DEFAULT_ORDERS = "2..100"
MAX_ORDER = 2000
_LONGEST_RANGE = 1000  # Together, the orders may cost as much as 2..1000.


def verify(
    theorems: str | Iterable[str] | None = None,
    orders: Orders | None = None,
    *,
    explain: bool = False,
    progress: Progress = silent,
) -> Verification:
    """Prove the named theorems for every n, and check each of `orders` independently.

    Parameters
    ----------
    theorems : str or iterable of str, optional
        Names of theorems or computations. The default is every theorem, and each quick computation.
    orders : int, str or iterable of int, optional
        Orders to check one by one on the explicit polynomial, such as `8` or `"2..64"`. The default
        is 2..100, or none if theorems are named.
    explain : bool, optional
        Show the steps under each claim.
    progress : callable, optional
        Called with the work done and the work in all.

    Returns
    -------
    Verification
        A report that is true when every claim holds.

    Examples
    --------
    >>> verify("derivative", orders=3)
    proved     derivative: for n ≥ 1: f_n′(x) = f_{n−1}(x)
    refuted    order-3: positivity: f_3(x) > 0 for every real x
               3 is odd, and f_3(−2) = −1/3
               counterexample: n = 3, x = -2
    1 proved, 1 refuted
    """
    named, each_order = _read_theorems(theorems), orders is not None
    if orders is None and not named:
        orders = DEFAULT_ORDERS
    numbers = [] if orders is None else _read_affordable(orders)
    chosen = named or [*THEOREMS.values(), *(each for each in COMPUTATIONS.values() if each.quick)]

    done, total = 0, len(chosen) * _PROOF_WORK + sum(map(_work, numbers))
    claims, checks = [], {}
    for each in chosen:
        claims.append(each.check())
        progress(done := done + _PROOF_WORK, total)
    for n in numbers:
        checks[n] = check_order(n)
        claims.append(checks[n].claim)
        progress(done := done + _work(n), total)
    with_steps = {each.name: each for each in chosen if isinstance(each, Theorem)}
    return Verification(tuple(claims), with_steps, checks, explain, each_order)


def _catalogue() -> dict[str, Theorem | Computation]:
    return {**THEOREMS, **COMPUTATIONS}


def _read_theorems(names: str | Iterable[str] | None) -> list[Theorem | Computation]:
    if names is None:
        return []
    texts = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    words = [word for text in texts for word in str(text).replace(",", " ").split() or [""]]
    return [_catalogue()[name] for name in dict.fromkeys(map(_theorem_name, words))]


def _theorem_name(word: str) -> str:
    # Also as the files in proofs/ are named, and in the American spelling.
    name = (
        PurePath(word).name.lower().removesuffix(".py").replace("_", "-").replace("mizer", "miser")
    )
    if name in _catalogue():
        return name
    if word[:1].isdigit():
        raise InputError(f"{quoted(word)} is not a theorem: give orders as --orders 2,4,8")
    close = get_close_matches(name[:100], _catalogue(), n=1)
    advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(_catalogue())}"
    raise InputError(f"unknown theorem {quoted(word)}: {advice}")


def _read_affordable(orders: Orders) -> list[int]:
    numbers = read_orders(orders, max_order=MAX_ORDER, max_count=MAX_ORDER)
    excess = sum(map(_work, numbers)) / sum(map(_work, range(2, _LONGEST_RANGE + 1, 2)))
    if excess > 1:
        raise InputError(
            f"these orders cost more than the limit, which is the cost of 2..{_LONGEST_RANGE}: "
            "check fewer at a time (the theorems cover every order)"
        )
    return numbers


def _work(n: int) -> int:
    """A Sturm chain has about n polynomials, of n coefficients, of n digits."""
    return (n + 200) ** 3


_PROOF_WORK = _work(200)

"""What `verify` checks, by stable names: the theorems, and the computations."""

from dataclasses import dataclass
from pkgutil import resolve_name

from taylorcert.claims import Claim
from taylorcert.theorems.core.theorem import Theorem

# The theorem in each of these files of proofs/, each after those that it cites.
_PROOFS = (
    "derivative",
    "critical_point",
    "positivity",
    "unique_minimum",
    "odd_root",
    "minimiser_bounds",
    "remainder",
    "monotone_clamp",
    "distribution",
    "gradient",
    "softmax_shift",
    "taylor_no_shift",
    "convexity",
    "truncation_error",
    "anchored_error",
)
THEOREMS: dict[str, Theorem] = {
    each.name: each
    for each in (resolve_name(f"taylorcert.theorems.library.{file}:{file}") for file in _PROOFS)
}


@dataclass(frozen=True)
class Computation:
    """A claim that a program decides, where a theorem has steps. It is imported when it is run."""

    name: str
    function: str
    """`module:function`. The function takes nothing, and returns the claim."""
    quick: bool = True
    """Whether `verify` runs it when nothing is named."""

    def check(self) -> Claim:
        return resolve_name(self.function)()


_COMPUTATIONS = (
    Computation("float-error", "taylorcert.rounding_errors.claim:float_error", quick=False),
)
COMPUTATIONS = {each.name: each for each in _COMPUTATIONS}

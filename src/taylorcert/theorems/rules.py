"""For writing proofs: the named rules. `RULES` has what each of them says."""

# In the order in which the report lists them.
# isort: off
from taylorcert.theorems.core.rules.named import RULES
from taylorcert.theorems.core.rules.logic import cases, contraposition, even_and_odd, induction
from taylorcert.theorems.core.rules.calculus import (
    differentiation,
    extreme_value,
    fermat,
    gluing,
    intermediate_value,
    leading_term,
    mean_value,
)
from taylorcert.theorems.core.rules.half_line import first_crossing, gronwall, series
from taylorcert.theorems.core.rules.sums import chain_rule, one_term, termwise_sum

__all__ = [
    "RULES",
    "cases",
    "chain_rule",
    "contraposition",
    "differentiation",
    "even_and_odd",
    "extreme_value",
    "fermat",
    "first_crossing",
    "gluing",
    "gronwall",
    "induction",
    "intermediate_value",
    "leading_term",
    "mean_value",
    "one_term",
    "series",
    "termwise_sum",
]

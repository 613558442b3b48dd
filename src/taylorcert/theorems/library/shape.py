"""The theorems on the shape of the graph of f_n."""

# mypy: ignore-errors
# In a checkout these modules are in proofs/, where mypy does not look for them.

from taylorcert.theorems.library.convexity import convexity
from taylorcert.theorems.library.minimiser_bounds import minimiser_bounds
from taylorcert.theorems.library.monotone_clamp import monotone_clamp
from taylorcert.theorems.library.odd_root import odd_root
from taylorcert.theorems.library.positivity import positivity
from taylorcert.theorems.library.unique_minimum import unique_minimum

__all__ = [
    "convexity",
    "minimiser_bounds",
    "monotone_clamp",
    "odd_root",
    "positivity",
    "unique_minimum",
]

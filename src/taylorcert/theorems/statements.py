"""For writing proofs: comparisons, and conditions on them."""

from taylorcert.theorems.core.statements import *  # noqa: F403

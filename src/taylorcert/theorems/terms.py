"""For writing proofs: the variables and functions."""

from taylorcert.theorems.core.terms import *  # noqa: F403

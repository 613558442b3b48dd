"""For writing proofs: the named rules."""

from taylorcert.theorems.core.rules import *  # noqa: F403

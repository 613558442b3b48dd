"""For writing proofs: the definitions that they start from."""

from taylorcert.theorems.core.definitions import *  # noqa: F403

"""For writing proofs: `theorem`, which states one."""

from taylorcert.theorems.core.theorem import *  # noqa: F403

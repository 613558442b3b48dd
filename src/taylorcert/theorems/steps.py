"""For writing proofs: `algebra` and `computation`, which check a step."""

from taylorcert.theorems.core.steps import *  # noqa: F403

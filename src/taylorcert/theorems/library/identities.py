"""The theorems that follow from the recurrence for f_n."""

# mypy: ignore-errors
# In a checkout these modules are in proofs/, where mypy does not look for them.

from taylorcert.theorems.library.critical_point import critical_point
from taylorcert.theorems.library.derivative import derivative
from taylorcert.theorems.library.remainder import remainder

__all__ = ["critical_point", "derivative", "remainder"]

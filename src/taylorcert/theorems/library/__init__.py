"""The proofs, one module for each theorem. They are not trusted: core/ checks every step.

They are written in proofs/, at the top of the repository, and a wheel carries those files here.
"""

from pathlib import Path

_SOURCE = Path(__file__).resolve().parents[3]
if _SOURCE.name == "src" and (_PROOFS := _SOURCE.parent / "proofs").is_dir():  # A checkout.
    __path__.append(str(_PROOFS))

"""Any softmax in the attention of a Hugging Face model."""

from importlib.util import find_spec

from taylorcert.errors import missing_extra

for _package in ("transformers", "torch"):
    if find_spec(_package) is None:
        raise ModuleNotFoundError(
            missing_extra("taylorcert.transformers", _package, "transformers"), name=_package
        )

from taylorcert.transformers.registry import register  # noqa: E402

__all__ = ["register"]

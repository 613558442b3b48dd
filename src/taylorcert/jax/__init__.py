"""The loss for JAX. The softmaxes in `taylorcert` take JAX arrays as they are."""

from importlib.util import find_spec

from taylorcert.errors import missing_extra

if find_spec("jax") is None:
    raise ModuleNotFoundError(missing_extra("taylorcert.jax", "jax", "jax"), name="jax")

from taylorcert.jax.loss import taylor_cross_entropy

__all__ = ["taylor_cross_entropy"]

"""Python for the arrays of any library."""

import math
import textwrap

from taylorcert.emitting.printer import Printer
from taylorcert.schemes.values import Value, steps

ASSUMES = (
    "IEEE 754 arithmetic that rounds to nearest, with subnormals, in the order written, and an "
    "exact 2.0**k. JAX flushes subnormals to 0, and under jit it may reorder."
)

_MODULE = '''\
"""{banner}
"""


def {name}(x):
    """{purpose}"""
{any_number}    xp = _library(x)
    result = _evaluate(xp, _cast(xp, x, "{dtype}"))
    return _cast(xp, result, x.dtype) if "float" in str(getattr(x, "dtype", "")) else result


def _evaluate(xp, x):
{body}
{helpers}

def _library(x):
    if hasattr(x, "__array_namespace__"):
        return x.__array_namespace__()
    if hasattr(x, "requires_grad"):
        import torch

        return torch
    import numpy

    return numpy


def _cast(xp, x, dtype):
    if xp is None:
        return x
    dtype = getattr(xp, dtype) if isinstance(dtype, str) else dtype
    if hasattr(x, "requires_grad"):
        return x.to(dtype)
    x = x if hasattr(x, "dtype") else xp.asarray(x)
    x = x.astype(dtype) if hasattr(x, "astype") else xp.astype(x, dtype)
    if x.dtype != dtype:
        raise TypeError("this routine needs float64: in JAX, set jax_enable_x64")
    return x
'''

_ANY_NUMBER = """\
    if not hasattr(x, "dtype") and not isinstance(x, (list, tuple)):
        return _evaluate(None, x)  # Whatever has + and * will do, such as a ciphertext.
"""

_LDEXP = '''

def _ldexp(xp, x, k):
    """x*2^k for a whole k, in two factors so that subnormal results come out right."""
    half = xp.floor(k * 0.5)
    return x * 2.0**half * 2.0 ** (k - half)
'''

_KEPT = '''

def _kept(xp, x):
    """x itself. Without this, jax.jit would turn (x + a) + b into x + (a + b)."""
    return xp.where(x == x, x, float("nan")) if xp and xp.__name__.startswith("jax") else x
'''


def _adds_a_constant(value: Value) -> bool:
    return value.op in ("+", "-") and value.args[1].op == "constant"


class _Body(Printer):
    def spelled(self, value: Value, args: list[str]) -> str:
        if _adds_a_constant(value) and _adds_a_constant(value.args[0]):
            args = [f"_kept(xp, {args[0]})", args[1]]
        return super().spelled(value, args)

    def literal(self, constant: Value) -> str:
        number = constant.number
        return repr(number) if math.isfinite(number) else f'float("{number}")'

    def call(self, value: Value, args: list[str]) -> str:
        listed = ", ".join(args)
        if value.op == "cast":
            return f'_cast(xp, {listed}, "{value.fmt.name}")'
        if value.op == "ldexp":
            return f"_ldexp(xp, {listed})"
        return f"xp.{'round' if value.op == 'nearest' else value.op}({listed})"

    def definition(self, value: Value, name: str, expression: str) -> str:
        return f"{name} = {expression}"

    def comment(self, text: str) -> str:
        return f"# {text}"


def python_file(banner: list[str], name: str, purpose: str, result: Value) -> str:
    """A module whose function `name` gives the result, for the variable x."""
    body, ops = _Body(), {value.op for value in steps([result])}
    (expression,) = body.expressions([result])
    code = "\n".join([*body.lines, f"return {expression}"])
    return _MODULE.format(
        banner="\n".join(banner),
        name=name,
        purpose=purpose,
        any_number=_ANY_NUMBER * (ops <= {"variable", "constant", "cast", "+", "-", "*"}),
        dtype=result.fmt.name,
        body=textwrap.indent(code, "    "),
        helpers=_LDEXP * ("_ldexp(" in code) + _KEPT * ("_kept(" in code),
    )

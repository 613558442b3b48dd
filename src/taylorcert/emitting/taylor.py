"""The file that `taylorcert code` writes: our own kernels, printed as C."""

import math
from typing import Any

from taylorcert.emitting import c
from taylorcert.emitting.c_helpers import C_TYPES
from taylorcert.emitting.c_rows import Loops, RecordedRows
from taylorcert.emitting.output import HEADER, banner, checked_name
from taylorcert.errors import InputError
from taylorcert.exact.floats import FLOAT32, FloatFormat, float_format
from taylorcert.kernels import softmax
from taylorcert.kernels.arguments import checked_mask_below, checked_order
from taylorcert.kernels.jobs import MASK_BELOW, Job
from taylorcert.rounding_errors.claim import allowed_ulps
from taylorcert.rounding_errors.ranges import LONGEST_ROW

DEFAULT_PREFIX = "taylorcert"


def source(
    order: int,
    *,
    monotone: bool = False,
    anchor: bool = False,
    dtype: Any = "float32",
    mask_below: float = MASK_BELOW,
    prefix: str = DEFAULT_PREFIX,
    kind: str = HEADER,
) -> str:
    """C that defines PREFIX_taylor_exp and PREFIX_taylor_softmax."""
    fmt = float_format(dtype)
    if fmt not in C_TYPES:
        raise InputError(f"C has no portable {fmt.name}: use float32, and round its results")
    if monotone and anchor:
        raise InputError("give --monotone or --anchor, not both: the anchored form is monotone too")
    order, mask_below = checked_order(order), checked_mask_below(mask_below)
    job = Job("softmax", 0, order, monotone or anchor, anchor=anchor, mask_below=mask_below)
    prefix, real = prefix.strip(), C_TYPES[fmt]
    names = checked_name(f"{prefix}_taylor", kind)

    one = RecordedRows(job._replace(kernel="taylor_exp", axis=None), fmt, "x")
    one.run(softmax.taylor_exp)
    argument = f"max(x, x_{order}*)" if job.monotone else "x"
    purpose = (
        f"f_{order}({argument}), which overflows only if its true value does, to within its error."
    )
    exp = c.CFunction.returning(one.result, f"{names}_exp", purpose, names)

    signature = f"void {names}_softmax(const {real} *x, {real} *out, size_t count)"
    row = c.CFunction(signature, _softmax_purpose(job), names)
    Loops(job, fmt, row).run(softmax.softmax)

    form = "anchored" if anchor else "monotone" if monotone else "plain"
    title = f"The {form} Taylor softmax of order {order}, in {fmt.name}."
    lines = banner(title, _command(job, fmt, prefix, kind), _sections(job, fmt))
    return c.c_file(lines, names, [exp, row], kind == HEADER)


def _softmax_purpose(job: Job) -> str:
    masks = f"at or below {job.mask_below!r}" if job.mask_below > -math.inf else "of -inf"
    return (
        "The probabilities of `count` logits. `out` may be `x`, but must not overlap it otherwise. "
        f"A logit {masks} is masked and gets 0, also if all are. A NaN or +inf makes every "
        "unmasked result NaN. Finite logits never overflow, and nothing is allocated."
    )


def _sections(job: Job, fmt: FloatFormat) -> dict[str, list[str]]:
    n = job.order
    method = [
        f"f_{n}(x) is the sum of x^k/k! for k up to {n}. It is evaluated in double, as a product "
        "over its certified complex roots. Every factor is positive, so nothing cancels."
    ]
    if job.monotone:
        method.append(
            f"Arguments are raised to x_{n}*, where f_{n} is least, if they are below it."
        )
    if job.anchor:
        method.append(
            f"The softmax first shifts its K unmasked logits, so that the largest is at "
            f"|x_{n}*|*(K-1)^(1/{n}). It calls pow once a row: link with -lm."
        )
    if job.monotone and fmt != FLOAT32:
        method.append("With no wider type to work in, rounding can step down, within the error.")
    ulps = 1 if fmt == FLOAT32 else allowed_ulps(n)
    rows = "" if job.anchor else f", and so is a softmax of up to {LONGEST_ROW:,} logits"
    error = f"For finite arguments f_{n} is within {ulps} ulp{rows}."
    return {
        "Method": method,
        "Proved by `taylorcert verify float-error`, whether or not a*b + c is fused": [error],
        "It assumes": [c.ASSUMES],
    }


def _command(job: Job, fmt: FloatFormat, prefix: str, kind: str) -> str:
    form = " --anchor" if job.anchor else " --monotone" * job.monotone
    words = f"taylorcert code --order {job.order}{form} --dtype {fmt.name}"
    words += f" --mask-below {job.mask_below!r}" * (job.mask_below != MASK_BELOW)
    words += f" --prefix {prefix}" * (prefix != DEFAULT_PREFIX)
    return f"{words} -o {prefix}_taylor.{'h' if kind == HEADER else 'c'}"

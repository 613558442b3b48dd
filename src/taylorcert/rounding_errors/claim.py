"""`float-error`: from the error of a weight to the error of each result.

The weights, exp and log are analysed by running the kernels' own code. The sums and the last few
steps of `kernels/weights.py` are bounded by the formulas here, and must change with that code.
"""

from itertools import count

from flint import arb

from taylorcert.balls.precision import working_precision
from taylorcert.claims import Claim, Verdict
from taylorcert.exact.floats import BFLOAT16, FLOAT16, FLOAT32, FLOAT64, FloatFormat
from taylorcert.kernels.arithmetic import exp_scaling
from taylorcert.kernels.constants import MAX_ORDER
from taylorcert.kernels.rows import JAX_FOLD, JAX_LONGEST_EXTRACTED, JAX_SLICES
from taylorcert.kernels.weights import SMALL_PROBABILITY
from taylorcert.rounding_errors import ranges
from taylorcert.rounding_errors.constants import shipped_and_right, true_factors
from taylorcert.rounding_errors.elementary import exp_error, log_error
from taylorcert.rounding_errors.pieces import Unproved, as_stored, compounded, need, unit_roundoff
from taylorcert.rounding_errors.ranges import LONGEST_ROW
from taylorcert.rounding_errors.relative import prove_weight_error
from taylorcert.rounding_errors.trials import wrong_result

LIBRARY_LOG_ULPS = 2  # Assumed of the log in NumPy, torch and JAX.
LONGEST_WITHOUT_FLOAT64 = 4096  # The limit where a float32 row is summed whole, in float32.
EXP_ULPS, LOG_ULPS, SHORT_ERROR = 4, 5, 2.0**-30  # What is claimed of our own exp and log.

_NAME = "float-error"
_STATEMENT = (
    f"for even n from 2 to {MAX_ORDER}, finite logits and rows of up to {LONGEST_ROW:,} entries: "
    "the constants are correctly rounded, and taylor_exp, taylor_softmax and its log, plain or "
    "monotone, are within 1 ulp if computed in a wider type, and otherwise within 5n + 8 ulp"
)


def allowed_ulps(order: int) -> int:
    return 5 * order + 8


def float_error() -> Claim:
    """Prove the float code's error bounds, at every order that is shipped."""
    with working_precision(128):
        factors = {n: true_factors(n) for n in range(1, MAX_ORDER + 1)}
        for name, shipped, right in shipped_and_right(factors):
            if shipped != right:
                found = {"constant": name, "shipped": str(shipped), "right": str(right)}
                return Claim(_NAME, _STATEMENT, Verdict.REFUTED, "a constant is wrong", found)
        if wrong := wrong_result(allowed_ulps):
            return Claim(_NAME, _STATEMENT, Verdict.REFUTED, "a kernel breaks its bound", wrong)
        try:
            own_log = prove_elementary()
            for order in range(2, MAX_ORDER + 1, 2):
                prove_order(order, factors[order], own_log)
        except Unproved as failure:
            return Claim(_NAME, _STATEMENT, Verdict.UNDECIDED, str(failure))
    detail = (
        "with or without FMA; a result within the bound of overflow may be inf, and JAX flushes "
        f"subnormal ones; our own exp and log are within {EXP_ULPS} and {LOG_ULPS} ulp; assumed: "
        f"IEEE 754 rounding, and a library's log within {LIBRARY_LOG_ULPS} ulp; on Apple's GPUs, "
        f"and for symbolic or sharded rows in JAX, the limit is {LONGEST_WITHOUT_FLOAT64:,} entries"
    )
    return Claim(_NAME, _STATEMENT, Verdict.PROVED, detail)


def prove_elementary() -> dict[bool, arb]:
    """Returns the error of our log, in its full and its short form."""
    u, own_log = unit_roundoff(FLOAT64), {full: log_error(full) for full in (True, False)}
    need(exp_error(True) <= EXP_ULPS * u and exp_error(False) <= SHORT_ERROR, "our exp is accurate")
    need(own_log[True] <= LOG_ULPS * u and own_log[False] <= SHORT_ERROR, "our log is accurate")
    return own_log


def prove_order(order: int, factors: list[tuple[arb, arb]], own_log: dict[bool, arb]) -> None:
    ranges.prove_unscaled_rows(order)
    ranges.prove_taylor_exp(order, FLOAT64, FLOAT32)
    for working in (FLOAT32, FLOAT64):
        # A factor costs five roundings. What is left of the bound goes to the sum and the quotient.
        share = (allowed_ulps(order) - 6.2) / 2 * unit_roundoff(working)
        prove_weight_error(order, working, factors, share)
        weight = compounded(share, ranges.relative_loss(working))
        ranges.prove_taylor_exp(order, working, working)
        extremes = ranges.prove_scaled_rows(order, working)
        for result in (FLOAT16, BFLOAT16, FLOAT32, FLOAT64):
            if result.bits <= working.bits:
                _prove_results(order, working, result, weight, extremes, own_log)


def _prove_results(
    order: int,
    working: FloatFormat,
    result: FloatFormat,
    weight: arb,
    extremes: tuple[arb, arb],
    own_log: dict[bool, arb],
) -> None:
    u, spare = unit_roundoff(working), working is FLOAT64 and result is not FLOAT64
    total = compounded(weight, _sum_error(working, spare), ranges.relative_loss(working))
    # A quotient may be taken as a product with the reciprocal.
    probability = compounded(weight, total / (1 - total), u, u)
    scale, shipped = exp_scaling(order, spare)
    lead = abs(as_stored(shipped, working) * arb(scale) ** order * arb.fac_ui(order) - 1)

    moved, library = probability / (1 - probability), 2 * LIBRARY_LOG_ULPS * u
    any_log = library.max(own_log[not spare]) if working is FLOAT64 else library
    # An ulp of max(1, |log p|) is at least 2u, so the first term counts half.
    near = moved / 2 + any_log * (1 + moved)
    # Where p is small: log(weight) − log(total) + n·log(a ratio of scales).
    size = -arb(SMALL_PROBABILITY[working.bits]).log() - 1
    least, most = extremes  # Of a weight at its own scale. A total lies from `least` to `most`·K.
    logs = (-least.log()).max(most.log()) + (-least.log()).max((most * LONGEST_ROW).log())
    far = compounded(compounded(library, u) * (1 + 2 * logs / size) + moved / size, u)

    errors = {
        "taylor_exp": compounded(weight, lead, u),
        "taylor_softmax": probability + ranges.LOST_ULPS * u,
        "log_taylor_softmax": near.max(far),
    }
    for name, error in errors.items():
        # An ulp is at least u times the value. A 16-bit result may be rounded through float32.
        ulps, allowed = error / unit_roundoff(result), allowed_ulps(order)
        if result is not working:
            ulps, allowed = ulps + 0.5 + (result.bits == 16) * 2.0 ** (result.precision - 24), 1
        need(ulps <= allowed, f"{name} of order {order} in {result.name} is within {allowed} ulp")


def _sum_error(working: FloatFormat, spare: bool) -> arb:
    """The relative error of a sum of positive terms, by the worst of the methods for this type.

    A plain sum of k terms is within γ_k, in any order. In a compensated sum the rounding errors
    come to γ_k of it, and are themselves added plainly.
    """
    u = unit_roundoff(working)

    def gamma(terms: int, unit: arb = u) -> arb:
        return terms * unit / (1 - terms * unit)

    def compensated(terms: int) -> arb:
        return gamma(2 * terms) * gamma(terms)

    def extracted(terms: int) -> arb:  # Each term leaves at most 2u of the rough sum.
        return compounded(u, gamma(terms) * 2 * terms * u * (1 + gamma(terms)))

    def in_parts(error: arb) -> arb:  # A long row is summed in parts, and then so are those.
        return compounded(error, error)

    if spare:
        return gamma(LONGEST_ROW)
    # The errors of the folds join the rest that the extraction leaves, for one more addition.
    depth = JAX_FOLD * next(levels for levels in count() if JAX_FOLD**levels >= LONGEST_ROW)
    folds = gamma(2 * depth + JAX_LONGEST_EXTRACTED) * gamma(depth)
    in_pairs = gamma(JAX_SLICES.bit_length() - 1)
    in_jax = compounded(in_pairs, folds, extracted(JAX_LONGEST_EXTRACTED + 1))
    if working is FLOAT64:
        fused = in_parts(compounded(u, compensated(LONGEST_ROW)))
        return in_jax.max(fused).max(in_parts(extracted(LONGEST_ROW)))
    widened = in_parts(compounded(u, gamma(LONGEST_ROW, unit_roundoff(FLOAT64))))
    return in_jax.max(widened).max(extracted(LONGEST_WITHOUT_FLOAT64))

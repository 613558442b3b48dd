"""The exact operations that C lacks, or that its compilers will not vectorise as C spells them."""

from collections.abc import Iterable
from string import Template

from taylorcert.exact.floats import FLOAT32, FLOAT64, FloatFormat

C_TYPES = {FLOAT32: "float", FLOAT64: "double"}
SUFFIXES = {FLOAT32: "f", FLOAT64: ""}

_HAS_ROUNDING = "defined(__OPTIMIZE__) && (defined(__SSE4_1__) || defined(__aarch64__))"

# Each comes after those that it calls.
_HELPERS = {
    "bits": """\
static inline $word ${p}bits($real x)
{
    $word bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}""",
    "from_bits": """\
static inline $real ${p}from_bits($word bits)
{
    $real x;
    memcpy(&x, &bits, sizeof x);
    return x;
}""",
    "where": """\
/* condition ? a : b. GCC would turn that into a branch, and then not vectorise. */
static inline $real ${p}where(int condition, $real a, $real b)
{
    const $word mask = ($word)0 - ($word)condition;
    return ${p}from_bits((${p}bits(a) & mask) | (${p}bits(b) & ~mask));
}""",
    "nearest": """\
/* The nearest whole number, for |x| < 2^22. */
static inline $real ${p}nearest($real x)
{
#if $has_rounding
    return rint$f(x);
#else
    /* The sum leaves it in the low bits. fabs keeps a product in x from being fused into it. */
    return copysign$f(($real)(int32_t)(${p}bits(fabs$f(x) + $rounder) & 0x7fffffu), x);
#endif
}""",
    "floor": """\
static inline $real ${p}floor($real x)
{
#if $has_rounding \\
    && (defined(__clang__) || defined(__NO_TRAPPING_MATH__))
    return floor$f(x);
#else
    const $real whole = ${p}nearest(x);
    return whole - ${p}where(whole > x, 1.0$f, 0.0$f);
#endif
}""",
    "scale": """\
/* x*2^k, for a whole k at which 2^k is a normal number. */
static inline $real ${p}scale($real x, $real k)
{
    return x * ${p}from_bits(${p}bits(k + $with_bias) << $fraction_bits);
}""",
    "ldexp": """\
/* x*2^k for a whole k, in two factors so that subnormal results come out right. */
static inline $real ${p}ldexp($real x, $real k)
{
    const $word both = ${p}bits(k + $with_two_biases);
    const $word first = (both >> 1) << $fraction_bits;
    return x * ${p}from_bits(first) * ${p}from_bits((both << $fraction_bits) - first);
}""",
}


def helper_prefix(prefix: str, fmt: FloatFormat) -> str:
    return f"{prefix}_f{fmt.bits}_"


def definitions(names: Iterable[str], prefix: str, fmt: FloatFormat) -> list[str]:
    """The named helpers and those that they call."""
    needed = set(names)
    for name in reversed(_HELPERS):
        if name in needed:
            needed |= {other for other in _HELPERS if f"${{p}}{other}(" in _HELPERS[name]}
    rounder, f = 3 << fmt.precision - 2, SUFFIXES[fmt]
    fields = {
        "p": helper_prefix(prefix, fmt),
        "real": C_TYPES[fmt],
        "word": f"uint{fmt.bits}_t",
        "f": f,
        "has_rounding": _HAS_ROUNDING,
        "fraction_bits": fmt.precision - 1,
        "rounder": f"{1 << fmt.precision - 1}.0{f}",
        "with_bias": f"({rounder}.0{f} + {fmt.max_exponent}.0{f})",
        "with_two_biases": f"({rounder}.0{f} + {2 * fmt.max_exponent}.0{f})",
    }
    return [Template(text).substitute(fields) for name, text in _HELPERS.items() if name in needed]

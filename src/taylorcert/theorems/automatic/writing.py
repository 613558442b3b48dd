"""Polynomials in the unknowns, written back as terms that a reader can take in."""

from sympy import Add, Expr, Mul, S, exp

from taylorcert.theorems.automatic.region import Region
from taylorcert.theorems.core.rational_functions import RationalFunction, by_power
from taylorcert.theorems.core.terms import f, x


def written(region: Region, value: RationalFunction) -> Expr:
    """The value, collected by its functions."""
    return _collected(region, *_with_tails(region, value))


def written_up_to_scale(region: Region, polynomial: RationalFunction) -> Expr:
    """A term of the same sign, without a spare power of e^x."""
    value, tails = _with_tails(region, polynomial)
    value = RationalFunction(value.above)
    for at in value.unknowns:
        if isinstance(region.meanings[at], exp):
            value /= RationalFunction.unknown(at) ** min(by_power(value.above, at))
    return _collected(region, value, tails)


def _with_tails(
    region: Region, value: RationalFunction
) -> tuple[RationalFunction, dict[int, Expr]]:
    """Where that is shorter, the unknown for f_n(x) stands for the tail e^x − f_n(x) instead."""
    tails = {}
    for at in sorted(value.unknowns - RationalFunction(value.below).unknowns):
        if isinstance(call := region.meanings[at], f):
            whole = exp(call.args[1])
            short = value.at(at, region.value(whole) - RationalFunction.unknown(at))
            if len(short.above) < len(value.above):
                value, tails[at] = short, whole - call
    return value, tails


def _collected(region: Region, value: RationalFunction, tails: dict[int, Expr]) -> Expr:
    groups = {S.One: value.above}
    for at in region.transcendental(value.above):
        meaning = tails.get(at, region.meanings[at])
        groups = {
            product * meaning**power: factor
            for product, part in groups.items()
            for power, factor in by_power(part, at).items()
        }
    factors = {
        product: region.term(RationalFunction(part, value.below))
        for product, part in groups.items()
    }
    return Add(*(_merged_powers(product * factor) for product, factor in factors.items()))


def _merged_powers(product: Expr) -> Expr:
    """x·xⁿ as xⁿ⁺¹."""
    powers = [each.as_base_exp() for each in Mul.make_args(product)]
    rest = (base**power for base, power in powers if base != x)
    return Mul(*rest, x ** sum(power for base, power in powers if base == x))

"""The theorems by their stable names, each after those that it cites."""

from taylorcert.theorems.library import identities, shape, softmax

THEOREMS = {
    each.name: each
    for each in (
        identities.derivative,
        identities.critical_point,
        shape.positivity,
        shape.unique_minimum,
        shape.odd_root,
        shape.minimiser_bounds,
        identities.remainder,
        shape.monotone_clamp,
        softmax.distribution,
        softmax.gradient,
        softmax.softmax_shift,
        softmax.taylor_no_shift,
    )
}

"""Unlike softmax, Taylor softmax changes when all the logits are shifted."""

from sympy import Rational
from taylorcert.theorems.library.positivity import positivity
from taylorcert.theorems.library.unique_minimum import unique_minimum

from taylorcert.theorems.running import run
from taylorcert.theorems.statements import Statement, eq, ge, gt, le, lt, ne  # noqa: F401
from taylorcert.theorems.steps import Step, algebra, computation
from taylorcert.theorems.terms import even0, even2, f, softmax_of, vector, x, x_star
from taylorcert.theorems.theorem import theorem

n = even2  # Every even order from 2.
star = x_star(n)


def shares(*weights: int) -> vector:
    return vector(*(Rational(weight, sum(weights)) for weight in weights))


@theorem(
    "taylor-no-shift",
    before=eq(softmax_of(2, vector(5, 1, 0), 0), shares(37, 5, 2)),
    after=eq(softmax_of(2, vector(5, 1, 0), 5), shares(2, 10, 17)),
    every_order=lt(
        f(n, star) / (f(n, star) + f(n, star + 1)),
        f(n, star - 1) / (f(n, star - 1) + f(n, star)),
    ),
)
def taylor_no_shift(before: Statement, after: Statement, every_order: Statement) -> list[Step]:
    """An exact witness at order 2. At any even order, take two logits: the minimiser, and 1 more.
    Shifting both down by 1 raises the probability of the first."""
    lowest = positivity.at({even0: n, x: star})
    higher = [unique_minimum["least"].at({x: star + side}) for side in (-1, 1)]
    return [computation(before), computation(after), algebra(every_order, lowest, *higher)]


if __name__ == "__main__":
    run(taylor_no_shift)

"""The bounds agree with mpmath, and no row that a search finds is worse."""

from fractions import Fraction
from itertools import repeat

import mpmath
import numpy as np
import pytest
from flint import arb, fmpq
from scipy.optimize import brentq, differential_evolution
from scipy.special import factorial

from taylorcert.balls.precision import working_precision
from taylorcert.choosing.bounds import _nested_sum, anchored_bound, peak, plain_bound, ratio
from taylorcert.parsing.interval import read_interval


@pytest.fixture(autouse=True)
def precision():
    with working_precision(128):
        yield


def taylor(n, x):
    return np.polynomial.polynomial.polyval(x, 1 / factorial(np.arange(n + 1)))


@pytest.mark.parametrize("n", [1, 2, 7, 64, 301])
@pytest.mark.parametrize("times", [-3.1, -1.001, -1, -0.97, -0.2785, -1e-9, 1e-9, 0.5, 1, 1.02, 9])
def test_the_ratio_encloses_the_plain_sum(n, times):
    t = fmpq(*Fraction(times * (n + 1)).as_integer_ratio())
    found = ratio(n, arb(t))
    polynomial = fmpq(1)
    for k in range(n, 0, -1):
        polynomial = 1 + polynomial * t / k
    with working_precision(20_000):
        exact = arb(-t).exp() * polynomial
        assert found.value.contains(exact)
        assert found.shortfall.contains(1 - exact)
    assert min(part.rel_accuracy_bits() for part in found) > 90


@pytest.mark.parametrize(("n", "t"), [(10**4, 9_900), (10**5, 100_700), (10**5, 100_001)])
def test_the_ratio_is_a_poisson_probability_at_large_orders(n, t):
    with mpmath.workdps(30):
        expected = float(mpmath.gammainc(n + 1, t, regularized=True))
    assert float(ratio(n, arb(t)).value) == pytest.approx(expected, rel=1e-13)


def worst_anchored_row(n, classes):
    """The largest distance found, over rows of a top logit and three groups of equal logits."""
    x_star = brentq(lambda x: taylor(n - 1, x), -n, 0, xtol=1e-14)
    height = -x_star * (classes - 1) ** (1 / n)

    def closeness(row):
        first = round(row[3] * (classes - 1))
        second = round(row[4] * (classes - 1 - first))
        counts = np.array([1, first, second, classes - 1 - first - second])
        shifted = np.array([height, *row[:3]])
        ours, exact = taylor(n, np.maximum(shifted, x_star)), np.exp(shifted)
        return -counts @ abs(ours / (counts @ ours) - exact / (counts @ exact)) / 2

    box = [(-40, height)] * 3 + [(0, 1)] * 2
    return -differential_evolution(closeness, box, seed=0, maxiter=40, polish=False).fun


@pytest.mark.parametrize(
    ("n", "classes"), [(2, 2), (2, 1000), (4, 3), (8, 10), (8, 10**6), (16, 1024), (32, 50257)]
)
def test_no_row_found_is_worse_than_the_anchored_bound(n, classes):
    bound = float(anchored_bound(n, classes))
    assert bound / 2 < worst_anchored_row(n, classes) <= bound


@pytest.mark.parametrize(
    ("n", "classes", "height", "bound"),
    [(8, 10, 3.63, 3.2e-2), (16, 1024, 7.78, 6.4e-3), (32, 50257, 13.41, 1.1e-5)],
)
def test_known_peaks_and_bounds(n, classes, height, bound):
    assert float(peak(n, classes)) == pytest.approx(height, abs=0.005)
    assert float(anchored_bound(n, classes)) == pytest.approx(bound, rel=0.05)


def test_one_class_has_no_error():
    assert peak(8, 1).is_zero() and anchored_bound(8, 1).is_zero()


@pytest.mark.parametrize(
    ("n", "low", "high"), [(2, -1, 1), (8, -4, 4), (18, -4, 4), (6, 1, 9), (4, -9, -7), (12, -3, 0)]
)
def test_the_worst_row_found_nearly_reaches_the_plain_bound(n, low, high):
    def closeness(row):
        logits, counts = row[:3], np.round(10 ** row[3:])
        ours, exact = taylor(n, logits), np.exp(logits)
        return -max(abs(ours / exact * (counts @ exact) / (counts @ ours) - 1))

    box = [(low, high)] * 3 + [(0, 9)] * 3
    worst = -differential_evolution(closeness, box, seed=0, maxiter=40).fun
    bound = float(plain_bound(n, read_interval(low, high)))
    assert 0.95 * bound < worst <= bound * (1 + 1e-9)  # The search rounds.


def test_the_terms_that_a_sum_leaves_out_are_in_its_radius():
    # The terms that are kept add up exactly, so no rounding error can stand in for the rest.
    with working_precision(64):
        total = _nested_sum(repeat(arb(2) ** -40))
    with working_precision(300):
        assert total.contains(1 / (1 - arb(2) ** -40))

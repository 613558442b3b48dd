import math

import pytest
from flint import arb, fmpq, fmpz_poly
from hypothesis import given
from hypothesis import strategies as st

from taylorcert.balls.precision import endpoints, working_precision
from taylorcert.exact.polynomials import scaled_taylor_coefficients
from taylorcert.minima import enclosure
from taylorcert.minima.enclosure import by_polynomial, by_series, enclose_minimiser, factorial, step
from taylorcert.minima.guess import first_guess


def scaled_derivative(n, x):
    """(n−1)!·f_n′(x), exactly."""
    return fmpz_poly(scaled_taylor_coefficients(n - 1))(x)


def holds_minimiser(n, ball):
    low, high = endpoints(ball)
    return scaled_derivative(n, low) < 0 < scaled_derivative(n, high)


def exact_delta(n, m):
    return scaled_derivative(n, -fmpq(*m.as_integer_ratio())) / fmpq(*m.as_integer_ratio()) ** (
        n - 1
    )


@given(st.integers(2, 150), st.integers(2, 1200))
def test_both_methods_hold_the_minimiser_tightly(half, bits):
    balls = [enclose_minimiser(2 * half, bits, method=way) for way in (by_polynomial, by_series)]
    assert balls[0].overlaps(balls[1])
    for ball in balls:
        assert holds_minimiser(2 * half, ball)
        assert ball.rad() <= arb((1, -bits))


@pytest.mark.parametrize(("n", "bits"), [(20_000, 200), (3000, 12_000)])
def test_the_methods_overlap_on_large_cases(n, bits):
    first, second = (enclose_minimiser(n, bits, method=way) for way in (by_polynomial, by_series))
    assert first.overlaps(second)


@given(st.integers(2, 5 * 10**17), st.integers(2, 3000))
def test_a_finer_enclosure_lies_in_a_coarser_one(half, bits):
    assert enclose_minimiser(2 * half, bits).contains(enclose_minimiser(2 * half, 2 * bits + 99))


@pytest.mark.parametrize("method", [by_polynomial, by_series])
@pytest.mark.parametrize("n", [4, 30, 400])
def test_delta_is_enclosed_far_from_the_minimiser_too(method, n):
    for m in (0.5, n / 4, n / 2):
        delta, exact = method(n, arb(m), factorial(n, 200), 40), exact_delta(n, m)
        low, high = endpoints(delta)
        assert low <= exact <= high


def test_the_series_encloses_its_tail_when_cut_short(monkeypatch):
    whole = enclosure._nested_sum
    monkeypatch.setattr(enclosure, "_nested_sum", lambda m, n, _, *rest: whole(m, n, 3, *rest))
    for m in (1, 8, 24):
        with working_precision(500):
            assert by_series(100, arb(m), factorial(100, 400), 400).contains(
                arb(exact_delta(100, m))
            )


@pytest.mark.parametrize("n", [4, 10, 500])
@pytest.mark.parametrize("miss", [-0.012, -1e-3, -1e-9, 1e-9, 1e-3, 0.012])
def test_one_step_from_a_poor_point_holds_the_minimiser(n, miss):
    m = float(first_guess(n)) + miss
    with working_precision(300):
        t = step(n, arb(m), arb(exact_delta(n, m)))
        assert holds_minimiser(n, -t)
        assert t.rad() < 50 * abs(miss) ** 3


@pytest.mark.parametrize("guess", [2.7, 2.8, 0.1])
def test_a_wrong_guess_fails_and_never_misleads(monkeypatch, guess):
    monkeypatch.setattr(enclosure, "first_guess", lambda n: arb(guess))
    with pytest.raises(ArithmeticError, match="too far off"):
        enclose_minimiser(8, 100)


def test_a_poor_guess_takes_more_steps(monkeypatch):
    monkeypatch.setattr(enclosure, "first_guess", lambda n: arb(2.75))
    ball = enclose_minimiser(8, 70)
    assert holds_minimiser(8, ball)
    assert ball.rad() < 2**-70


@pytest.mark.parametrize("n", [4, 6, 100, *(10**k for k in range(3, 19)), 10**8 - 2])
def test_the_first_guess_is_close(n):
    assert abs(first_guess(n) + enclose_minimiser(n, 60)) < 1e-6


def test_the_factorial_is_tight_where_arbs_is_not():
    n, bits = 600758560730434, 7781  # python-flint 0.9 loses 41 bits here.
    assert factorial(n, bits).rel_accuracy_bits() >= bits
    assert enclose_minimiser(n, bits).rad() <= arb((1, -bits))
    assert factorial(300, 50).contains(math.factorial(300))


@pytest.mark.parametrize("n", [0, 1, 7])
def test_only_even_orders_have_a_minimiser(n):
    with pytest.raises(ValueError, match="no minimiser"):
        enclose_minimiser(n, 50)

import contextlib
import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taylorcert import InputError
from taylorcert.orders import read_orders


def read(orders):
    return read_orders(orders, max_order=10**18, max_count=100)


@pytest.mark.parametrize(
    "orders",
    [
        *["2,4,6", "2..6", "1..7", "6,4,2,2", " 2, 4, 6, ", "2 4 6", "2;4;6", "2\n4\r\n6\n"],
        *["[2, 4, 6]", "2 .. 6", "2...6", "2…6", "２，４，６", "+2,2^2,6e0", "2..4,6"],
        *[[2, 4, 6], range(2, 8, 2), np.array([2, 4, 6]), {6, 2, 4}],
    ],
)
def test_forms_that_people_write(orders):
    assert read(orders) == [2, 4, 6]


@pytest.mark.parametrize(
    "order", ["1e6", "10^6", "10**6", "1_000_000", 10**6, np.int32(10**6), np.array(10**6)]
)
def test_forms_of_one_order(order):
    assert read(order) == [10**6]


@pytest.mark.parametrize(
    ("orders", "cause"),
    [
        ("", "no orders"),
        ([], "no orders"),
        ("0", "not positive"),
        ("-2", "not positive"),
        ("−2", "not positive"),
        ("-2^2", "not positive"),
        ("8..2", "backwards"),
        ("3..3", "no even order"),
        ("2..", "cannot read"),
        ("2-8", "cannot read"),
        ("2..8..2", "cannot read"),
        ("2.5", "cannot read"),
        ("[2..8)", "cannot read"),
        ("2,4,...,64", "cannot read"),
        ("4 8 ... 64", "ambiguous"),
        ("10²", "power"),
        ("1,000", "ambiguous"),
        ("2\u202f500", "ambiguous"),
        ("1e19", "limit"),
        ("99^99", "limit"),
        ("2..1e18", "too many"),
        pytest.param("9" * 5000, "cannot read", id="long text"),
        pytest.param(10**5000, "limit", id="long integer"),
        (itertools.repeat(2), "too many"),
        (8.0, "integer"),
        (True, "integer"),
        (None, "integer"),
        (["8"], "integer"),
        (b"8", "bytes"),
    ],
)
def test_refusals_name_the_cause(orders, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(orders)
    assert len(str(caught.value)) < 160


@settings(max_examples=300)
@given(st.text("0123456789.,; e^*_+-[]\n٣²") | st.text())
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(InputError):
        orders = read(text)
        assert orders == read(",".join(map(str, orders)))
        assert 1 <= orders[0] <= orders[-1] <= 10**18

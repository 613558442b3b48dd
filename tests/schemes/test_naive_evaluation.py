"""The known failures of naive code, and the page that lists them."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from taylorcert.exact.floats import BFLOAT16, FLOAT16, FLOAT32

script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "naive_evaluation.py"))


def test_float32_horner_is_negative_at_order_32():
    horner = script["taylor_evaluator"](32, FLOAT32, "horner")
    assert horner(np.float32([float.fromhex("-0x1.48df2ap+3")]))[0] < 0


@pytest.mark.parametrize(
    ("order", "fmt", "scheme", "cell"),
    [
        (2, FLOAT16, "power-sum", "| 256 |"),
        (4, FLOAT16, "power-sum", "| 16 |"),
        (8, FLOAT16, "power-sum", "| 4 |"),
        (10, BFLOAT16, "torch loop", "0 at -3.265625"),
    ],
)
def test_a_known_row_is_on_the_page(order, fmt, scheme, cell):
    row = script["row"](order, fmt, scheme)
    assert cell in row
    assert row in script["PAGE"].read_text("utf-8")

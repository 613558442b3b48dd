import runpy
from pathlib import Path

import numpy as np

import taylorcert as tc

SCRIPTS = Path(__file__).parents[2] / "scripts"


def test_the_float32_sweep_notices_a_step_down_within_and_between_chunks():
    sweep = runpy.run_path(SCRIPTS / "sweep_monotone.py")["sweep"]
    chunks = np.float32([[-4, -3], [-2, -1], [0, 1]])
    assert sweep(lambda x: tc.taylor_exp(x, monotone=True), chunks) == (6, 0, 0.5)
    assert sweep(tc.taylor_exp, chunks) == (6, 3, 0.5)


def test_the_digits_example_learns():
    example = runpy.run_path(SCRIPTS / "train_digits.py")
    assert min(example["accuracies"](example["LOSSES"]["order 4, monotone"], seed=0, epochs=5)) > 90

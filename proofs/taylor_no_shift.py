"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `taylor_no_shift` in src/taylorcert/theorems/library/softmax.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
Theorem taylor-no-shift.
    taylor_softmax_2([5, 1, 0]) = [37, 5, 2]/44
    taylor_softmax_2([5, 1, 0] − 5) = [2, 10, 17]/29
    for even n ≥ 2: f_n(x_n*)/(f_n(x_n* + 1) + f_n(x_n*)) < f_n(x_n* − 1)/(f_n(x_n* − 1) +
        f_n(x_n*))

Proof. An exact witness at order 2. At any even order, take two logits: the minimiser, and 1 more.
Shifting both down by 1 raises the probability of the first.

 1. taylor_softmax_2([5, 1, 0]) = [37, 5, 2]/44
        [exact arithmetic]
 2. taylor_softmax_2([5, 1, 0] − 5) = [2, 10, 17]/29
        [exact arithmetic]
 3. for even n ≥ 0: f_n(x) > 0
        [theorem: positivity]
 4. for even n ≥ 2: if x ≠ x_n* then f_n(x) > f_n(x_n*)
        [theorem: unique-minimum]
 5. for even n ≥ 2: f_n(x_n*)/(f_n(x_n* + 1) + f_n(x_n*)) < f_n(x_n* − 1)/(f_n(x_n* − 1) +
        f_n(x_n*))
        [SymPy, from 3, 4]
"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("taylor-no-shift", PROOF))

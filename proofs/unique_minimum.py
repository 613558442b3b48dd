"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `unique_minimum` in src/taylorcert/theorems/library/shape.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
Theorem unique-minimum.
    for even n ≥ 2: f_n′(x_n*) = 0
    for even n ≥ 2: if x < x_n* then f_n′(x) < 0
    for even n ≥ 2: if x > x_n* then f_n′(x) > 0
    for even n ≥ 2: if x ≠ x_n* then f_n(x) > f_n(x_n*)

Proof. The second derivative is the positive polynomial of two orders less, so the first derivative
rises and changes sign only once.

 1. f_0(x) = 1
        [definition]
 2. for n ≥ 1: f_n(x) = f_{n−1}(x) + x^n/n!
        [definition]
 3. for even n ≥ 2: f_n(x) → +∞ as x → −∞
        [rule: leading term, from 1, 2]
 4. for even n ≥ 2: f_n(x) → +∞ as x → +∞
        [rule: leading term, from 1, 2]
 5. for even n ≥ 2: f_n(x) ≥ f_n(x_n*)
        [rule: extreme value theorem, from 3, 4]
 6. for even n ≥ 2: f_n′(x_n*) = 0
        [rule: Fermat's theorem, from 5]
 7. for n ≥ 1: f_n′(x) = f_{n−1}(x)
        [theorem: derivative]
 8. for even n ≥ 0: f_n(x) > 0
        [theorem: positivity]
 9. for odd n ≥ 1: f_n′(x) > 0
        [SymPy, from 7, 8]
10. for odd n ≥ 1: if x < t then f_n(t) > f_n(x)
        [rule: mean value theorem, from 9]
11. for even n ≥ 2: if x < x_n* then f_n′(x) < 0
        [SymPy, from 6, 7, 10]
12. for even n ≥ 2: if x > x_n* then f_n′(x) > 0
        [SymPy, from 6, 7, 10]
13. for even n ≥ 2: if x < x_n* then f_n(x_n*) < f_n(x)
        [rule: mean value theorem, from 11]
14. for even n ≥ 2: if x ≠ x_n* and x < x_n* then f_n(x) > f_n(x_n*)
        [SymPy, from 13]
15. for even n ≥ 2: if x_n* < x then f_n(x) > f_n(x_n*)
        [rule: mean value theorem, from 12]
16. for even n ≥ 2: if x ≠ x_n* and x ≥ x_n* then f_n(x) > f_n(x_n*)
        [SymPy, from 15]
17. for even n ≥ 2: if x ≠ x_n* then f_n(x) > f_n(x_n*)
        [rule: cases, from 14, 16]
"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("unique-minimum", PROOF))

"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `odd_root` in src/taylorcert/theorems/library/shape.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
Theorem odd-root.
    for odd n ≥ 1: f_n(r_n) = 0
    for odd n ≥ 1: if x < r_n then f_n(x) < 0
    for odd n ≥ 1: if x > r_n then f_n(x) > 0
    for odd n ≥ 1: if x_i < r_n and Σ_k f_n(x_k) > 0 then p_i < 0

Proof. The derivative has even order and is positive, so the polynomial crosses 0 exactly once.

 1. f_0(x) = 1
        [definition]
 2. for n ≥ 1: f_n(x) = f_{n−1}(x) + x^n/n!
        [definition]
 3. for odd n ≥ 1: f_n(x) → −∞ as x → −∞
        [rule: leading term, from 1, 2]
 4. for odd n ≥ 1: f_n(x) → +∞ as x → +∞
        [rule: leading term, from 1, 2]
 5. for odd n ≥ 1: f_n(r_n) = 0
        [rule: intermediate value theorem, from 3, 4]
 6. for n ≥ 1: f_n′(x) = f_{n−1}(x)
        [theorem: derivative]
 7. for even n ≥ 0: f_n(x) > 0
        [theorem: positivity]
 8. for odd n ≥ 1: f_n′(x) > 0
        [SymPy, from 6, 7]
 9. for odd n ≥ 1: if x < t then f_n(t) > f_n(x)
        [rule: mean value theorem, from 8]
10. for odd n ≥ 1: if x < r_n then f_n(x) < 0
        [SymPy, from 5, 9]
11. for odd n ≥ 1: if x > r_n then f_n(x) > 0
        [SymPy, from 5, 9]
12. for n ≥ 0: if Σ_k f_n(x_k) ≠ 0 then p_i = f_n(x_i)/(Σ_k f_n(x_k))
        [definition]
13. for odd n ≥ 1: if x_i < r_n and Σ_k f_n(x_k) > 0 then p_i < 0
        [SymPy, from 10, 12]
"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("odd-root", PROOF))

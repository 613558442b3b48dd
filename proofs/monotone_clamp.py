"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `monotone_clamp` in src/taylorcert/theorems/library/shape.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
Theorem monotone-clamp.
    for even n ≥ 2: f̃_n(x) > 0
    for even n ≥ 2: if x ≤ t then f̃_n(x) ≤ f̃_n(t)
    for even n ≥ 2: f̃_n(x) is C¹ in x

Proof. The clamped form is constant up to the minimiser and rises after it, and both pieces are flat
where they meet.

 1. for even n ≥ 2: f̃_n(x) = f_n(max(x, x_n*))
        [definition]
 2. for even n ≥ 0: f_n(x) > 0
        [theorem: positivity]
 3. for even n ≥ 2: f̃_n(x) > 0
        [SymPy, from 1, 2]
 4. for even n ≥ 2: if x ≤ x_n* then f̃_n(x) = f_n(x_n*)
        [SymPy, from 1]
 5. f_0(x) = 1
        [definition]
 6. for n ≥ 1: f_n(x) = f_{n−1}(x) + x^n/n!
        [definition]
 7. for even n ≥ 2: f_n(x) → +∞ as x → −∞
        [rule: leading term, from 5, 6]
 8. for even n ≥ 2: f_n(x) → +∞ as x → +∞
        [rule: leading term, from 5, 6]
 9. for even n ≥ 2: f_n(x) ≥ f_n(x_n*)
        [rule: extreme value theorem, from 7, 8]
10. for even n ≥ 2: if x ≤ t and x < x_n* then f̃_n(x) ≤ f̃_n(t)
        [SymPy, from 1, 4, 9]
11. for even n ≥ 2: if x ≥ x_n* then f̃_n(x) = f_n(x)
        [SymPy, from 1]
12. for even n ≥ 2: if x > x_n* then f_n′(x) > 0
        [theorem: unique-minimum]
13. for even n ≥ 2: if x ≥ x_n* and s > x then f_n′(s) > 0
        [SymPy, from 12]
14. for even n ≥ 2: if x ≤ t and x ≥ x_n* then f_n(t) ≥ f_n(x)
        [rule: mean value theorem, from 13]
15. for even n ≥ 2: if x ≤ t and x ≥ x_n* then f̃_n(x) ≤ f̃_n(t)
        [SymPy, from 11, 14]
16. for even n ≥ 2: if x ≤ t then f̃_n(x) ≤ f̃_n(t)
        [rule: cases, from 10, 15]
17. for even n ≥ 2: f_n′(x_n*) = 0
        [theorem: unique-minimum]
18. for even n ≥ 2: f̃_n(x) is C¹ in x
        [rule: gluing, from 4, 11, 17]
"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("monotone-clamp", PROOF))

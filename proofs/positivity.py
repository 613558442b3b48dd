"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `positivity` in src/taylorcert/theorems/library/shape.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
Theorem positivity.
    for even n ≥ 0: f_n(x) > 0

Proof. The polynomial rises at both ends, so it is least at a critical point. That point is not 0,
so the value there, an even power over a factorial, is positive.

 1. f_0(x) = 1
        [definition]
 2. f_0(x) > 0
        [SymPy, from 1]
 3. for n ≥ 1: f_n(x) = f_{n−1}(x) + x^n/n!
        [definition]
 4. for even n ≥ 2: f_n(x) → +∞ as x → −∞
        [rule: leading term, from 1, 3]
 5. for even n ≥ 2: f_n(x) → +∞ as x → +∞
        [rule: leading term, from 1, 3]
 6. for even n ≥ 2: f_n(x) ≥ f_n(x_n*)
        [rule: extreme value theorem, from 4, 5]
 7. for even n ≥ 2: f_n′(x_n*) = 0
        [rule: Fermat's theorem, from 6]
 8. for n ≥ 1: f_n′(x) = f_{n−1}(x)
        [theorem: derivative]
 9. for n ≥ 0: if f_n(0) = 1 then f_{n+1}(0) = 1
        [SymPy, from 3]
10. for n ≥ 0: f_n(0) = 1
        [rule: induction, from 1, 9]
11. for even n ≥ 2: if x = 0 then f_n′(x) ≠ 0
        [SymPy, from 8, 10]
12. for even n ≥ 2: if f_n′(x) = 0 then x ≠ 0
        [rule: contraposition, from 11]
13. for n ≥ 0: if f_n′(x) = 0 then f_n(x) = x^n/n!
        [theorem: critical-point]
14. for even n ≥ 2: f_n(x_n*) > 0
        [SymPy, from 7, 12, 13]
15. for even n ≥ 2: f_n(x) > 0
        [SymPy, from 6, 14]
16. for even n ≥ 0: f_n(x) > 0
        [rule: induction, from 2, 15]
"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("positivity", PROOF))

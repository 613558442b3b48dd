"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `critical_point` in src/taylorcert/theorems/library/identities.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
Theorem critical-point.
    for n ≥ 0: f_n(x) − f_n′(x) = x^n/n!
    for n ≥ 0: if f_n′(x) = 0 then f_n(x) = x^n/n!

Proof. The derivative is the same polynomial without its last term.

 1. f_0(x) = 1
        [definition]
 2. f_0′(x) = 0
        [rule: differentiation, from 1]
 3. f_0(x) − f_0′(x) = 1
        [SymPy, from 1, 2]
 4. for n ≥ 1: f_n′(x) = f_{n−1}(x)
        [theorem: derivative]
 5. for n ≥ 1: f_n(x) = f_{n−1}(x) + x^n/n!
        [definition]
 6. for n ≥ 1: f_n(x) − f_n′(x) = x^n/n!
        [SymPy, from 4, 5]
 7. for n ≥ 0: f_n(x) − f_n′(x) = x^n/n!
        [rule: induction, from 3, 6]
 8. for n ≥ 0: if f_n′(x) = 0 then f_n(x) = x^n/n!
        [SymPy, from 7]
"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("critical-point", PROOF))

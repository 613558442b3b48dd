"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `derivative` in src/taylorcert/theorems/library/identities.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
Theorem derivative.
    for n ≥ 1: f_n′(x) = f_{n−1}(x)

Proof. Differentiate the recurrence, and use induction.

 1. f_0(x) = 1
        [definition]
 2. f_0′(x) = 0
        [rule: differentiation, from 1]
 3. for n ≥ 1: f_n(x) = f_{n−1}(x) + x^n/n!
        [definition]
 4. for n ≥ 1: f_n′(x) = f_{n−1}′(x) + n·x^(n − 1)/n!
        [rule: differentiation, from 3]
 5. f_1′(x) = f_0(x)
        [SymPy, from 1, 2, 4]
 6. for n ≥ 1: if f_n′(x) = f_{n−1}(x) then f_{n+1}′(x) = f_n(x)
        [SymPy, with 0 as a case apart, from 3, 4]
 7. for n ≥ 1: f_n′(x) = f_{n−1}(x)
        [rule: induction, from 5, 6]
"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("derivative", PROOF))

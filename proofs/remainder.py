"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `remainder` in src/taylorcert/theorems/library/identities.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
Theorem remainder.
    for n ≥ 0: d(f_n(x)·e^(−x))/dx = −x^n·e^(−x)/n!
    for even n ≥ 0: if x < 0 then f_n(x) > e^x
    for even n ≥ 0: if x > 0 then f_n(x) < e^x

Proof. At even orders the ratio of the polynomial to the exponential falls, and it is 1 at 0.

 1. for n ≥ 0: f_n(x) − f_n′(x) = x^n/n!
        [theorem: critical-point]
 2. for n ≥ 0: d(f_n(x)·e^(−x))/dx = −x^n·e^(−x)/n!
        [SymPy, with 0 as a case apart, from 1]
 3. f_0(x) = 1
        [definition]
 4. for n ≥ 1: f_n(x) = f_{n−1}(x) + x^n/n!
        [definition]
 5. for n ≥ 0: if f_n(0) = 1 then f_{n+1}(0) = 1
        [SymPy, from 4]
 6. for n ≥ 0: f_n(0) = 1
        [rule: induction, from 3, 5]
 7. for even n ≥ 0: if x < 0 then d(f_n(x)·e^(−x))/dx < 0
        [SymPy, from 2]
 8. for even n ≥ 0: if x < 0 then f_n(0) < f_n(x)·e^(−x)
        [rule: mean value theorem, from 7]
 9. for even n ≥ 0: if x < 0 then f_n(x) > e^x
        [SymPy, from 6, 8]
10. for even n ≥ 0: if x > 0 then d(f_n(x)·e^(−x))/dx < 0
        [SymPy, from 2]
11. for even n ≥ 0: if 0 < x then f_n(x)·e^(−x) < f_n(0)
        [rule: mean value theorem, from 10]
12. for even n ≥ 0: if x > 0 then f_n(x) < e^x
        [SymPy, from 6, 11]
"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("remainder", PROOF))

"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `minimiser_bounds` in src/taylorcert/theorems/library/shape.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
Theorem minimiser-bounds.
    for even n ≥ 2: x_n* > −n
    for even n ≥ 2: x_n* ≤ −1
    for even n ≥ 2: x_{n+2}* < x_n*

Proof. Two more orders add a pair of terms to the derivative, and the sign of that pair is plain.
The sign of the derivative at a point tells on which side the minimiser lies.

 1. for n ≥ 1: f_n′(x) = f_{n−1}(x)
        [theorem: derivative]
 2. for n ≥ 1: f_n(x) = f_{n−1}(x) + x^n/n!
        [definition]
 3. f_0(x) = 1
        [definition]
 4. f_2′(x) = x + 1
        [SymPy, from 1, 2, 3]
 5. for even n ≥ 2: f_n′(x_n*) = 0
        [theorem: unique-minimum]
 6. x_2* = −1
        [SymPy, from 4, 5]
 7. x_2* > −2
        [SymPy, from 6]
 8. for even n ≥ 2: if x < x_n* then f_n′(x) < 0
        [theorem: unique-minimum]
 9. for even n ≥ 2: f_{n+2}′(x) = f_n′(x) + x^n·(n + x + 1)/(n + 1)!
        [SymPy, with 0 as a case apart, from 1, 2]
10. for even n ≥ 2: if x_n* > −n then f_{n+2}′(−n − 2) < 0
        [SymPy, from 8, 9]
11. for even n ≥ 0: f_n(x) > 0
        [theorem: positivity]
12. for odd n ≥ 1: f_n′(x) > 0
        [SymPy, from 1, 11]
13. for odd n ≥ 1: if x ≤ t then f_n(t) ≥ f_n(x)
        [rule: mean value theorem, from 12]
14. for even n ≥ 2: if x ≥ x_n* then f_n′(x) ≥ 0
        [SymPy, from 1, 5, 13]
15. for even n ≥ 2: if f_n′(x) < 0 then x < x_n*
        [rule: contraposition, from 14]
16. for even n ≥ 2: if x_n* > −n then x_{n+2}* > −n − 2
        [SymPy, from 10, 15]
17. for even n ≥ 2: x_n* > −n
        [rule: induction, from 7, 16]
18. x_2* ≤ −1
        [SymPy, from 6]
19. for even n ≥ 2: if (x_n*)^n > 0 then f_{n+2}′(x_n*) > 0
        [SymPy, from 5, 9, 17]
20. for even n ≥ 2: if x ≤ x_n* then f_n′(x) ≤ 0
        [SymPy, from 1, 5, 13]
21. for even n ≥ 2: if f_n′(x) > 0 then x > x_n*
        [rule: contraposition, from 20]
22. for even n ≥ 2: if x_n* ≤ −1 then x_{n+2}* < x_n*
        [SymPy, from 19, 21]
23. for even n ≥ 2: if x_n* ≤ −1 then x_{n+2}* ≤ −1
        [SymPy, from 22]
24. for even n ≥ 2: x_n* ≤ −1
        [rule: induction, from 18, 23]
25. for even n ≥ 2: x_{n+2}* < x_n*
        [SymPy, from 22, 24]
"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("minimiser-bounds", PROOF))

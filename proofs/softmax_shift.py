"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `softmax_shift` in src/taylorcert/theorems/library/softmax.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
Theorem softmax-shift.
    e^(x_i − c)/(Σ_k e^(x_k − c)) = e^(x_i)/(Σ_k e^(x_k))
    e^(x_i − x_max) > 0
    e^(x_i − x_max) ≤ 1
    Σ_k e^(x_k − x_max) ≥ 1
    Σ_k e^(x_k − x_max) ≤ K

Proof. A shift multiplies every weight by one factor, which cancels. After a shift by the largest
logit no exponent is positive, and one is 0.

 1. e^(x_i) > 0
        [SymPy]
 2. Σ_k e^(x_k) > 0
        [rule: termwise sum, from 1]
 3. e^(x_i − c) = e^(−c)·e^(x_i)
        [SymPy]
 4. Σ_k e^(x_k − c) = (Σ_k e^(x_k))·e^(−c)
        [rule: termwise sum, from 3]
 5. e^(x_i − c)/(Σ_k e^(x_k − c)) = e^(x_i)/(Σ_k e^(x_k))
        [SymPy, from 2, 4]
 6. e^(x_i − x_max) > 0
        [SymPy]
 7. x_i ≤ x_max
        [definition]
 8. d(e^x)/dx > 0
        [SymPy]
 9. if x ≤ 0 then 1 ≥ e^x
        [rule: mean value theorem, from 8]
10. if x ≤ 0 then e^x ≤ 1
        [SymPy, from 9]
11. e^(x_i − x_max) ≤ 1
        [SymPy, from 7, 10]
12. Σ_k e^(x_k − x_max) ≥ e^(x_i − x_max)
        [rule: one term of a sum, from 6]
13. Σ_k e^(x_k − x_max) ≥ 1
        [SymPy, from 12]
14. Σ_k e^(x_k − x_max) ≤ K
        [rule: termwise sum, from 11]
"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("softmax-shift", PROOF))

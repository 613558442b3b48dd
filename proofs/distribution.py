"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `distribution` in src/taylorcert/theorems/library/softmax.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
Theorem distribution.
    for even n ≥ 2: p_i > 0
    for even n ≥ 2: Σ_k p_k = 1
    for even n ≥ 2: p̃_i > 0
    for even n ≥ 2: Σ_k p̃_k = 1
    for even n ≥ 2: if x_i ≤ x_j then p̃_i ≤ p̃_j

Proof. Positive weights over their sum. Clamped weights keep the order of the logits.

 1. for even n ≥ 0: f_n(x) > 0
        [theorem: positivity]
 2. for even n ≥ 2: Σ_k f_n(x_k) > 0
        [rule: termwise sum, from 1]
 3. for n ≥ 0: if Σ_k f_n(x_k) ≠ 0 then p_i = f_n(x_i)/(Σ_k f_n(x_k))
        [definition]
 4. for even n ≥ 2: p_i = f_n(x_i)/(Σ_k f_n(x_k))
        [SymPy, from 2, 3]
 5. for even n ≥ 2: p_i > 0
        [SymPy, from 1, 2, 4]
 6. for even n ≥ 2: Σ_k p_k = 1
        [rule: termwise sum, from 4]
 7. for even n ≥ 2: f̃_n(x) > 0
        [theorem: monotone-clamp]
 8. for even n ≥ 2: Σ_k f̃_n(x_k) > 0
        [rule: termwise sum, from 7]
 9. for even n ≥ 2: if Σ_k f̃_n(x_k) ≠ 0 then p̃_i = f̃_n(x_i)/(Σ_k f̃_n(x_k))
        [definition]
10. for even n ≥ 2: p̃_i = f̃_n(x_i)/(Σ_k f̃_n(x_k))
        [SymPy, from 8, 9]
11. for even n ≥ 2: p̃_i > 0
        [SymPy, from 7, 8, 10]
12. for even n ≥ 2: Σ_k p̃_k = 1
        [rule: termwise sum, from 10]
13. for even n ≥ 2: if x ≤ t then f̃_n(x) ≤ f̃_n(t)
        [theorem: monotone-clamp]
14. for even n ≥ 2: if x_i ≤ x_j then p̃_i ≤ p̃_j
        [SymPy, from 8, 10, 13]
"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("distribution", PROOF))

"""Run this to check every step below. It exits with 0 if they all hold as written, or else with 1.

The text is rendered from `gradient` in src/taylorcert/theorems/library/softmax.py.
To write it again: python scripts/update_docs.py
"""

from taylorcert.theorems.scripts import check_as_written

PROOF = """
Theorem gradient.
    for even n ≥ 2: ∂(−log(p_y))/∂x_j = f_{n−1}(x_j)/(Σ_k f_n(x_k)) − f_{n−1}(x_y)·[j = y]/f_n(x_y)

Proof. Differentiate the logarithm of the quotient, then lower the order of each derivative.

 1. for even n ≥ 0: f_n(x) > 0
        [theorem: positivity]
 2. for even n ≥ 2: Σ_k f_n(x_k) > 0
        [rule: termwise sum, from 1]
 3. for n ≥ 0: if Σ_k f_n(x_k) ≠ 0 then p_i = f_n(x_i)/(Σ_k f_n(x_k))
        [definition]
 4. for even n ≥ 2: p_i = f_n(x_i)/(Σ_k f_n(x_k))
        [SymPy, from 2, 3]
 5. for even n ≥ 2: −log(p_y) = −log(f_n(x_y)/(Σ_k f_n(x_k)))
        [SymPy, from 1, 2, 4]
 6. for even n ≥ 2: ∂(−log(p_y))/∂x_j = −(f_n′(x_y)·[j = y]/(Σ_k f_n(x_k)) − f_n′(x_j)·f_n(x_y)/(Σ_k
        f_n(x_k))^2)·(Σ_k f_n(x_k))/f_n(x_y)
        [rule: chain rule, from 5]
 7. for n ≥ 1: f_n′(x) = f_{n−1}(x)
        [theorem: derivative]
 8. for even n ≥ 2: ∂(−log(p_y))/∂x_j = f_{n−1}(x_j)/(Σ_k f_n(x_k)) − f_{n−1}(x_y)·[j = y]/f_n(x_y)
        [SymPy, from 1, 2, 4, 6, 7]
"""

if __name__ == "__main__":
    raise SystemExit(check_as_written("gradient", PROOF))

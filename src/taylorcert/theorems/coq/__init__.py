"""The theorems' statements in Coq, where proofs/coq proves them a second time."""

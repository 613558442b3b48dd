"""The theorems about f_n, the small logic that checks their proofs, and checks of single orders."""

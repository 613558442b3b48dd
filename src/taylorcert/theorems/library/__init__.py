"""The theorems and their proofs. Nothing here is trusted: every step is checked as it is made."""

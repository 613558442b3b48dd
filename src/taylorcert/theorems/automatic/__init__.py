"""The search for proofs about every order. It is not trusted: it only makes checked steps."""

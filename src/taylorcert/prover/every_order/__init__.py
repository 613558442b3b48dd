"""Proofs that cover every order."""

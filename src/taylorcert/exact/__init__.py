"""Exact arithmetic on the standard library alone."""

"""Polynomials, numbers and intervals from text, exactly. Nothing is executed."""

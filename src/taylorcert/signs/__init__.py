"""Roots, signs and extrema of polynomials in x and e^x."""

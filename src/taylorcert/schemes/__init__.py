"""Ways to evaluate a polynomial in floats."""

"""The computation `float-error`: bounds on the rounding errors of the float code."""

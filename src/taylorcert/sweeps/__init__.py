"""A function on every float of a format, against a rigorous reference."""

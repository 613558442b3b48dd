"""Ball arithmetic: its precision, real numbers and intervals."""

"""Source code that ships: C and Python, printed from recorded evaluations."""

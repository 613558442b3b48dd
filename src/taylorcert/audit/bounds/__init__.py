"""A polynomial over the reals: its roots, its shape and its error."""

"""A page to cite: the theorems with their checked steps, the table and the figures."""

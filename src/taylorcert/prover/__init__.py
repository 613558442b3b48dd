"""`prove`: a user's claim gets a proof or a counterexample."""

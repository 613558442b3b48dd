"""Finding a user's function and calling it safely, in any framework."""

"""The trusted code: what statements mean, and the checks that every step must pass."""

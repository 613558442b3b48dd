"""The best polynomial with float coefficients. The search is not trusted: the audit proves it."""

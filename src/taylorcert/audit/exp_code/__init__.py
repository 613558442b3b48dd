"""`audit exp`."""

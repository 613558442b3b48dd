"""`audit poly`."""

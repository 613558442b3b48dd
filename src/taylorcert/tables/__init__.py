"""Tables of certified minima, and one small writer for each format."""

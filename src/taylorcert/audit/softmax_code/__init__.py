"""`audit softmax`."""

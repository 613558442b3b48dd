"""The float code. It reads generated constants, and never imports SymPy or Arb."""

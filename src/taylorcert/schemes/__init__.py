"""One description of an evaluation in floats, which can be emulated, bounded and printed."""

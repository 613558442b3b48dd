"""The named rules: the mathematics that is trusted because algebra cannot do it."""

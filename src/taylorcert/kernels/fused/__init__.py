"""The fused CPU kernels, compiled by numba. They serve NumPy arrays and eager CPU tensors."""

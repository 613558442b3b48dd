"""The fused CPU kernels, compiled with LLVM. They serve NumPy arrays and CPU tensors."""

"""The kernels in array operations, for every framework, device and transformation."""

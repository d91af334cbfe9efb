"""The kernels of the two wall rules."""

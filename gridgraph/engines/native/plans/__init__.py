"""What is worked out from a machine for the kernels, and kept on that machine."""

"""The kernels that deal with all the best routes at once."""

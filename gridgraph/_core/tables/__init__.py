"""The kernels that read any machine on any shape of grid, weights included."""

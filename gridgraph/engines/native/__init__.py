"""The native engine: the list of kernels, and an adapter for each."""

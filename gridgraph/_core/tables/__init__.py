"""The kernels that read any rule's table."""
